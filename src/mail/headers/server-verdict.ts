/** The headers in which mail servers record a spam verdict, with the values that mean spam. */
const SPAM_VERDICTS = [
  "x-spam(?:-flag|-status)?:[ \\t]*(?:yes|true|high)",
  "x-pm-spam-action:[ \\t]*spam",
  "x-apple-(?:action|movetofolder):[ \\t]*junk",
  "x-yahoofilteredbulk:",
  "x-microsoft-antispam-mailbox-delivery:(?:.|\\r?\\n[ \\t]){0,200}?dest:j",
];
const SPAM_VERDICT = new RegExp(`^(?:${SPAM_VERDICTS.join("|")})`, "im");
const HEADER_END = /\n\r?\n/;
const MAX_HEADER_LENGTH = 65_536;

/** Whether a server's filter took the message for spam. A sender can forge that, so it must never move mail. */
export function hasServerSpamVerdict(raw: string): boolean {
  return SPAM_VERDICT.test(raw.slice(0, MAX_HEADER_LENGTH).split(HEADER_END, 1)[0] as string);
}
