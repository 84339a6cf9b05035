import { writeFileSync } from "node:fs";
import { frame, line, plot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { computeRocCurve, getFalseNegativeRate } from "../../src/evaluation/metrics/roc.ts";
import { mapSequentially } from "../report.ts";
import { hasAllCorpora, STREAMS } from "../sets.ts";
import { getScoresByFilter } from "./peers.ts";

/** Only the plot of all streams belongs in the docs. */
const OUTPUT_PATH = hasAllCorpora ? "docs/images/curves.svg" : "dist/curves.svg";
/** In percent. Both axes are logarithmic, so nothing lower can be shown. */
const MIN_PERCENT = 0.03;
const FALSE_POSITIVE_PERCENTS = Array.from({ length: 61 }, (_, step) => MIN_PERCENT * 1000 ** (step / 60));

export async function drawCurves(): Promise<string> {
  const bySet = await mapSequentially(STREAMS, async (set) =>
    [...(await getScoresByFilter(set))].flatMap(([filter, scored]) => {
      const curve = computeRocCurve(scored);
      return FALSE_POSITIVE_PERCENTS.map((lost) => ({
        set,
        filter,
        lost,
        missed: Math.max(MIN_PERCENT, 100 * getFalseNegativeRate(curve, lost / 100)),
      }));
    }),
  );
  const points = bySet.flat();
  const filters = [...new Set(points.map(({ filter }) => filter))];
  const { document } = parseHTML("<html></html>");
  const axis = { type: "log", grid: true, ticks: [0.1, 1, 10], tickFormat: String } as const;
  const colors = ["#1168c6", "#b91c1c", "#a66f00", "#52525b"];
  const svg = plot({
    document,
    width: 1000,
    height: 320,
    marginTop: 56,
    marginBottom: 40,
    style: { background: "white", color: "#18181b", fontSize: "12px" },
    fx: { domain: STREAMS, label: null },
    x: { ...axis, label: "Good mail lost, %", labelAnchor: "center" },
    y: { ...axis, label: "Spam missed, %", labelAnchor: "center", domain: [MIN_PERCENT, 100] },
    color: { domain: filters, range: colors },
    marks: [frame({ stroke: "#d4d4d8" }), line(points, { fx: "set", x: "lost", y: "missed", stroke: "filter" })],
  });
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  for (const [index, filter] of filters.entries()) {
    const legendEntry = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "text"));
    const attributes = { x: 300 + 140 * index, y: 18, fill: colors[index], "font-weight": "bold" };
    for (const [name, value] of Object.entries(attributes)) legendEntry.setAttribute(name, String(value));
    legendEntry.textContent = filter;
  }
  writeFileSync(OUTPUT_PATH, svg.outerHTML);
  return `Wrote ${OUTPUT_PATH}.`;
}
