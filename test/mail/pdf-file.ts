import { deflateSync } from "node:zlib";

/** Returns a PDF, as a binary string, with one page for each content stream. It has no cross-reference table. */
export function createPdf(contentStreams: string[], { linkTarget = "", catalogEntries = "" } = {}): string {
  const annotations = linkTarget && `/Annots[<</Subtype/Link/Rect[0 0 99 99]/A<</S/URI/URI(${linkTarget})>>>>]`;
  const font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>";
  const kids = contentStreams.map((_, index) => `${3 + 2 * index} 0 R`).join(" ");
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalogEntries}>>`,
    `<</Type/Pages/Kids[${kids}]/Count ${contentStreams.length}>>`,
    ...contentStreams.flatMap((stream, index) => {
      const data = deflateSync(stream).toString("latin1");
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents ${4 + 2 * index} 0 R/Resources<</Font<</F1${font}>>>>${annotations}>>`,
        `<</Length ${data.length}/Filter/FlateDecode>>\nstream\n${data}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return `%PDF-1.4\n${body}trailer<</Root 1 0 R>>\n%%EOF\n`;
}

export const createTextStream = (text: string) => `BT /F1 12 Tf 50 700 Td (${text}) Tj ET`;
