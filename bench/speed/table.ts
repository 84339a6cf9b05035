import { formatNumber, formatTable, formatTableRow, MISSING_CORPUS_NOTICE } from "../report.ts";

export interface Row {
  description: string;
  measured: string;
  /** The same measurement for the built-in filter, or by another peer that the cell names. */
  peer?: string;
}

/** A benchmark yields each row once it is measured, and none if its corpus is not available. */
export type Rows = AsyncGenerator<Row>;

export function createRow(description: string, value: number, unit = ""): Row {
  return { description, measured: formatNumber(value, unit) };
}

export function createSecondsRow(description: string, milliseconds: number): Row {
  return createRow(description, milliseconds / 1000, "s");
}

export async function printRows(title: string, rows: Rows): Promise<void> {
  console.log(`\n## ${title}\n`);
  const startedAt = performance.now();
  let rowCount = 0;
  for await (const { description, measured, peer = "" } of rows) {
    if (rowCount++ === 0) console.log(formatTable(["What", "Measured", "Peer"], []));
    console.log(formatTableRow([description, measured, peer]));
  }
  console.log(rowCount > 0 ? `\nTook ${Math.round((performance.now() - startedAt) / 1000)} s.` : MISSING_CORPUS_NOTICE);
}
