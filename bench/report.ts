/** Formats `value` to three significant digits, or as an integer from 100 up. */
export function formatNumber(value: number, unit = ""): string {
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return `${value.toLocaleString("en", digits)} ${unit}`.trim();
}

export const formatPercent = (ratio: number): string => `${formatNumber(100 * ratio)}%`;

export const formatTableRow = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;

export function formatTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [headings, headings.map(() => "---"), ...rows].map(formatTableRow).join("\n");
}

export const MISSING_CORPUS_NOTICE = "Not run: its corpus is not in ../shared/corpora.";

/** Returns the `names` that the command line requests, or `defaultNames`. The argument `a` also selects `a:b`. */
export function selectParts(names: readonly string[], defaultNames = names): readonly string[] {
  const requested = process.argv.slice(2);
  const isSelectedBy = (name: string, argument: string) => `${name}:`.startsWith(`${argument}:`);
  const unknown = requested.find((argument) => !names.some((name) => isSelectedBy(name, argument)));
  if (unknown) {
    console.error(`Unknown part "${unknown}". Expected one of ${names.join(", ")}.`);
    process.exit(2);
  }
  if (requested.length === 0) return defaultNames;
  return names.filter((name) => requested.some((argument) => isSelectedBy(name, argument)));
}

/** Prints the parts named on the command line, or all of them. A part returns undefined if its corpus is missing. */
export async function printParts(parts: Record<string, () => Promise<string | undefined>>): Promise<void> {
  for (const name of selectParts(Object.keys(parts)))
    console.log(`\n## ${name}\n\n${(await parts[name]?.()) ?? MISSING_CORPUS_NOTICE}`);
}

/** Like `Promise.all(items.map(transform))`, with one call at a time. */
export async function mapSequentially<Item, Result>(
  items: readonly Item[],
  transform: (item: Item) => Promise<Result>,
) {
  const results: Result[] = [];
  for (const item of items) results.push(await transform(item));
  return results;
}
