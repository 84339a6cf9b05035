/** The cell separators of typed lists and of tables that spreadsheets export. */
const SEPARATORS = ",;\t|、";

/** Returns a function that splits a line at each of `separators` outside quotes. The quotes are kept. */
export function createRowSplitter(separators = SEPARATORS): (line: string) => string[] {
  const cell = new RegExp(`[${separators}]((?:"[^"]{0,1000}"|[^${separators}])*)`, "g");
  return (line) => [...`${separators[0]}${line}`.matchAll(cell)].map(([, text = ""]) => text);
}

/** Returns the separators in `headings`. Splitting rows at only these keeps other punctuation from shifting columns. */
export function findSeparators(headings: string): string {
  return [...SEPARATORS].filter((separator) => headings.includes(separator)).join("");
}
