import type { CopiedText, HamSenders } from "../../classifier/types.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { IdentityIndex } from "../../mail/identity/identity-index.ts";

/** The part of the junk model that warnings read. */
export interface WarningModel {
  readonly hamSenders: HamSenders;
  findCopiedTexts(message: MessageExtract): CopiedText[];
}

/** All that is known apart from the message. The command line has only `model`. */
export interface WarningContext {
  model: WarningModel;
  contacts?: IdentityIndex;
  ownIdentities?: IdentityIndex;
  /** The From address is a contact's, a correspondent's or the user's, or is on the allow list. */
  isFamiliarAddress?: boolean;
  /** A function, because it hashes every reference and is rarely needed. */
  isReplyToOwnMessage?(): boolean;
  /** The results of `getConfirmationKey` for the warnings that the user has dismissed. */
  confirmationKeys?: readonly string[];
}
