import { MAX_HEADER_BYTES, MAX_HEADER_REPEAT_COUNT } from "../limits.ts";

/** The unfolded raw values of the selected headers, topmost first, by lower-case name. */
export class HeaderMap {
  private readonly values = new Map<string, string[]>();
  private readonly offsets = new Map<string, number[]>();
  /** Whether a value exceeded MAX_HEADER_BYTES. */
  isTruncated = false;

  constructor(block: string, selector: HeaderSelector) {
    let { names, pattern } = selector;
    pattern.lastIndex = 0;
    const lines = `\n${block}`;
    for (let match = pattern.exec(lines); match; match = pattern.exec(lines)) {
      const name = (match[1] as string).toLowerCase();
      const start = pattern.lastIndex;
      const values = this.values.get(name) ?? [];
      this.values.set(name, values);
      if (this.offsets.get(name)?.push(start) === undefined) this.offsets.set(name, [start]);
      if (values.push(this.readValue(lines, start)) < MAX_HEADER_REPEAT_COUNT) continue;
      // Drop `name` from the pattern, so that repeating one header neither takes time nor hides the others.
      ({ names, pattern } = createHeaderSelector(names.filter((other) => other !== name)));
      if (names.length === 0) break;
      pattern.lastIndex = start;
    }
  }

  private readValue(lines: string, start: number): string {
    const candidate = lines.slice(start, start + MAX_HEADER_BYTES);
    const end = candidate.search(/\n(?![ \t])/);
    if (end < 0 && candidate.length === MAX_HEADER_BYTES) this.isTruncated = true;
    return (end < 0 ? candidate : candidate.slice(0, end))
      .replace(/[\t\r\n][ \t\r\n]*| [ \t\r\n]+/g, " ")
      .replace(/^ | $/g, "");
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  /** Returns the topmost value, or "" if there is none. */
  get(name: string): string {
    return this.values.get(name)?.[0] ?? "";
  }

  getAll(name: string): readonly string[] {
    return this.values.get(name) ?? [];
  }

  /** Returns the offset in the header block of each value of `getAll(name)`. */
  getOffsets(name: string): readonly number[] {
    return this.offsets.get(name) ?? [];
  }
}

export interface HeaderSelector {
  names: readonly string[];
  pattern: RegExp;
}

export function createHeaderSelector(names: readonly string[]): HeaderSelector {
  return { names, pattern: new RegExp(`\\n(${names.join("|")})[ \\t]*:`, "gi") };
}

/** Returns a function that reads the parameter `name` from a header such as Content-Type. */
export function createParameterGetter(name: string): (header: string) => string {
  const pattern = new RegExp(`(?:^|[; ])${name} ?= ?(?:"([^"]*)|([^; ]*))`, "i");
  return (header) => {
    const match = pattern.exec(header);
    return match?.[1] ?? match?.[2] ?? "";
  };
}
