import type { CopiedText, HamSenders } from "../../classifier/types.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import { getBrand, getSenderId, isMailboxId } from "../../mail/identity/sender-id.ts";
import {
  getNameWords,
  isRoleWord,
  isUnspacedName,
  MIN_DISTINCT_LENGTH,
  splitWords,
} from "../../mail/identity/skeleton.ts";
import { isBrandName } from "./borrowed-names.ts";
import { isQuoting, leadsOnlyTo } from "./relations.ts";

/** The ratio of a message's text that must be copied, by what else points to the sender of the original. */
export const MIN_COPIED_RATIOS = { withName: 0.3, withMention: 0.5, alone: 0.9 };
/** This much counts as `withMention` whatever the ratio, so that padding does not hide a copy. */
const LONG_COPY_BYTES = 1_200;
/** Shorter texts, such as "Your code is", are alike by chance. */
const MIN_UNATTRIBUTED_COPY_BYTES = 300;

/** Returns a function that tells whether the subject or the text has a name, given as a skeleton without spaces. */
function createMentionTest({ subject, text }: MessageExtract): (key: string) => boolean {
  const words = splitWords(`${subject} ${text}`);
  const letters = words.join("");
  return (key) =>
    !isRoleWord(key) && (key.length >= MIN_DISTINCT_LENGTH || isUnspacedName(key) ? letters : words).includes(key);
}

/** A template that many shops use names its own sender, whereas a copy still names the sender of the original. */
export function isImitatedText(message: MessageExtract, copy: CopiedText, hamSenders: HamSenders): boolean {
  const { senderId, ratio, byteCount } = copy;
  const isSubstantial = ratio >= MIN_COPIED_RATIOS.withMention || byteCount >= LONG_COPY_BYTES;
  if (!isSubstantial && ratio < MIN_COPIED_RATIOS.withName) return false;
  const nameWords = getNameWords(message.from.name);
  if (hamSenders.identities.findByName(nameWords).map(getSenderId).includes(senderId)) return true;
  if (!isSubstantial || isQuoting(message) || leadsOnlyTo(message, senderId, hamSenders)) return false;

  const nameKey = nameWords.join("");
  const originalKeys = [getBrand(senderId), getNameWords(copy.name).join("")].filter(Boolean);
  if (originalKeys.some((key) => nameKey.includes(key))) return true;
  const isMentioned = createMentionTest(message);
  const actual = getSenderId(message.from.address);
  if (nameKey && isMentioned(nameKey) && (isMailboxId(actual) || isBrandName(nameWords, actual))) return false;
  if (originalKeys.some(isMentioned)) return true;
  const isVerbatim = ratio >= MIN_COPIED_RATIOS.alone && byteCount >= MIN_UNATTRIBUTED_COPY_BYTES;
  return isVerbatim && !isBrandName(nameWords, actual) && !isMentioned(nameKey || getBrand(actual));
}
