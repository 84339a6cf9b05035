import type { SignalCollector } from "../signals.ts";
import type { MimePart } from "./part-scanner.ts";

const DOUBLE_EXTENSION = /\.(?:pdf|docx?|xlsx?|jpe?g|png|txt)[ _]*\.(?!pdf|docx?|xlsx?|jpe?g|png|txt|asc|sig)\w+$/;

/** Files that run code when opened. Disk images are included, because they are sent to carry a program past scanners. */
const PROGRAM_EXTENSIONS = new Set(
  `apk appimage application appx bat chm cmd com command cpl dll dmg exe hta img iso jar jnlp js jse lnk msc msi msix
  msp pif ps1 reg scf scr vb vbe vbs vhd vhdx wsf wsh xll`.split(/\s+/),
);
const PROGRAM_TYPE =
  /^application\/(?:x-(?:ms-?dos-program|dosexec|executable|msi)|vnd\.microsoft\.portable-executable|hta)$/;
/** The Base64 of the first bytes of a Windows or ELF executable. */
const PROGRAM_MAGIC = /^\s{0,8}(?:TV(?:qQ|pQ|p4)A|f0VMR[g-v])/;
const FORMAT_PATTERNS: readonly [format: DocumentFormat, type: RegExp, extension: RegExp][] = [
  ["html", /^(?:text\/html|application\/xhtml\+xml)$/, /^(?:[sx]?html?|xht)$/],
  ["svg", /^image\/svg/, /^svg$/],
  ["calendar", /^(?:text\/(?:x-v)?calendar|application\/ics)$/, /^(?:ics|vcs|ical)$/],
  ["pdf", /^application\/(?:x-)?pdf$/, /^pdf$/],
];

export type DocumentFormat = "text" | "html" | "svg" | "calendar" | "pdf";

/** Windows ignores the dots and spaces that end a file name. */
function getExtension(name: string): string {
  return /\.([a-z\d]{1,11})[. ]*$/i.exec(name)?.[1]?.toLowerCase() ?? "";
}

/** The extension takes precedence over the media type, because it selects the program that opens a saved file. */
export function getDocumentFormat({ type }: MimePart, name: string): DocumentFormat | undefined {
  const extension = getExtension(name);
  return (FORMAT_PATTERNS.find((format) => format[2].test(extension)) ??
    FORMAT_PATTERNS.find((format) => format[1].test(type)))?.[0];
}

function isProgram({ type, body }: MimePart, extension: string): boolean {
  if (PROGRAM_MAGIC.test(body)) return true;
  if (!extension) return PROGRAM_TYPE.test(type);
  // A text, message or picture may be named after a domain, or "photo.img".
  const isAmbiguous = (extension === "com" || extension === "img") && /^(?:text|message|image)\//.test(type);
  return PROGRAM_EXTENSIONS.has(extension) && !isAmbiguous;
}

export function addAttachmentSignals(part: MimePart, name: string, signals: SignalCollector): void {
  signals.add("attachment-type", part.type);
  const extension = getExtension(name);
  if (extension) signals.add("attachment", extension);
  if (isProgram(part, extension)) signals.add("attachment-program", extension);
  if (DOUBLE_EXTENSION.test(name.toLowerCase())) signals.add("attachment-double-extension");
}
