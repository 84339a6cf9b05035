import type { VisibleContent } from "../extract.ts";

/** OpenPGP ASCII armor (RFC 9580, section 6.2). An unterminated block matches to the end, so that the scan is linear. */
const ARMOR = /-----BEGIN PGP MESSAGE-----([\s\S]*?)(-----END PGP MESSAGE-----|$)/g;
const BASE64 = String.raw`[A-Za-z\d+/]`;
/** Line breaks are spaces in rendered HTML, and are followed by ">" in a quotation. */
const LINE_BREAK = String.raw`[\s>]`;
const LAST_LINE_AND_CHECKSUM = `(?:${BASE64}{1,39}={0,2}${LINE_BREAK}+)?(?:=${BASE64}{4}${LINE_BREAK}*)?$`;
/** A Base64 line that is too long to be a word, or a body that is a single Base64 token. */
const CIPHERTEXT = new RegExp(
  `(?<!${BASE64})${BASE64}{40}${BASE64}*=*${LINE_BREAK}*(?:${LAST_LINE_AND_CHECKSUM})?|^\\s*${BASE64}+=*\\s*$`,
  "g",
);
/** Allows for armor headers, file names or a short signature. */
const MAX_FOOTER_LENGTH = 100;
/** A URL, an email address or a phone number. */
const CONTACT_DETAILS = /https?:|www\.|\w@\w|\d(?:[ ().-]{0,2}\d){6}/i;

/** Removes the ciphertext and delimiters of each terminated armor block. Any other text inside a block remains. */
export function removeCiphertext(text: string): string {
  return text.replace(ARMOR, (block, body: string, endLine: string) => {
    const plaintext = endLine ? body.replace(CIPHERTEXT, "") : body;
    return plaintext.length < body.length ? plaintext : block;
  });
}

/**
 * Whether the visible content that remains beside ciphertext is at most a footer. A message with more is scored,
 * because otherwise any spam could bypass the filter by including ciphertext.
 */
export function isFooterOnly({ text, links, imageCount }: VisibleContent): boolean {
  return text.trim().length <= MAX_FOOTER_LENGTH && links.length + imageCount === 0 && !CONTACT_DETAILS.test(text);
}
