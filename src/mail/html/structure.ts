import type { HtmlElement } from "../extract.ts";
import { MAX_LAYOUT_LENGTH } from "../limits.ts";

/** The parser inserts these whether or not the source has them. */
const IMPLIED_TAGS = new Set(["html", "head", "body", "tbody"]);

/** Collects a page's structure as tokens: each element's last three tags, image sizes and URL schemes. */
export class StructureCollector {
  private readonly path: string[] = ["", ""];
  private readonly tokenCounts = new Map<string, number>();

  enterElement(element: HtmlElement, tag: string): void {
    if (IMPLIED_TAGS.has(tag)) return;
    const { path } = this;
    this.count(`${path[path.length - 2]}>${path[path.length - 1]}>${tag}`);
    path.push(tag);
    if (tag === "img") {
      this.count(
        `img:${getSizeBucket(element.getAttribute("width"))}x${getSizeBucket(element.getAttribute("height"))}`,
      );
      this.count(`img:${getScheme(element.getAttribute("src"))}`);
    } else if (tag === "a") this.count(`a:${getScheme(element.getAttribute("href"))}`);
  }

  leaveElement(tag: string): void {
    if (!IMPLIED_TAGS.has(tag)) this.path.pop();
  }

  /** Returns the tokens in order of first use, each 1 + log4(count) times, so that long tables do not dominate. */
  serialize(): string {
    let tokens = "";
    for (const [token, count] of this.tokenCounts) {
      const repeated = `${token} `.repeat(1 + Math.floor(Math.log2(count) / 2));
      if (tokens.length + repeated.length > MAX_LAYOUT_LENGTH) break;
      tokens += repeated;
    }
    return tokens.trimEnd();
  }

  private count(token: string): void {
    this.tokenCounts.set(token, (this.tokenCounts.get(token) ?? 0) + 1);
  }
}

function getSizeBucket(attribute: string | null): string {
  if (!attribute) return "any";
  if (attribute.endsWith("%")) return "share";
  const pixels = Number.parseInt(attribute, 10);
  return pixels <= 2 ? "dot" : pixels < 64 ? "icon" : pixels < 300 ? "small" : "large";
}

function getScheme(url: string | null): string {
  return /^([a-z]{1,10}):/i.exec(url ?? "")?.[1]?.toLowerCase() ?? "relative";
}
