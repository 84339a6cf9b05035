// Extracts what an invitation (RFC 5545) displays.
import { MAX_CALENDAR_LENGTH } from "../limits.ts";

/** A component in jCal form (RFC 7265). */
type Component = [name: string, properties: Property[], children: Component[]];
type Property = [name: string, parameters: Record<string, unknown>, type: string, value: unknown];

interface CalendarText {
  plainText: string;
  html: string;
}

const DISPLAYED_COMPONENTS = new Set(["vevent", "vtodo", "vjournal"]);
const DISPLAYED_PROPERTIES = new Set(["summary", "location", "description", "x-alt-desc", "comment", "url", "attach"]);
const HTML_MARKUP = /<(?:a|b|br|div|html|p|span)[\s/>]/i;

/** Text that cannot be parsed is returned as it is, because Thunderbird's parser may be more lenient. */
export async function extractCalendarText(source: string): Promise<CalendarText> {
  if (source.length > MAX_CALENDAR_LENGTH) return unfoldSource(source);
  // Imported on demand, so that starting the parser does not evaluate it.
  const { default: ICAL } = await import("ical.js");
  let values: string[];
  try {
    const parsed = ICAL.parse(source.trim()) as Component | Component[];
    const roots = (typeof parsed[0] === "string" ? [parsed] : parsed) as Component[];
    values = [...new Set(roots.flatMap((root) => [root, ...root[2]]).flatMap(listDisplayedValues))];
  } catch {
    return unfoldSource(source);
  }
  return {
    plainText: values.filter((value) => !HTML_MARKUP.test(value)).join("\n"),
    html: values.filter((value) => HTML_MARKUP.test(value)).join("<br>"),
  };
}

function unfoldSource(source: string): CalendarText {
  return { plainText: source.replace(/\n[ \t]/g, ""), html: "" };
}

function listDisplayedValues([name, properties]: Component): string[] {
  if (!DISPLAYED_COMPONENTS.has(name)) return [];
  return properties
    .filter(([property, , type]) => DISPLAYED_PROPERTIES.has(property) && type !== "binary")
    .map(([, , type, value]) => (type === "unknown" ? unescapeText(String(value)) : String(value)));
}

/** ical.js leaves the value of a non-standard property escaped. */
function unescapeText(value: string): string {
  return value.replace(/\\n/gi, "\n").replace(/\\([,;\\])/g, "$1");
}
