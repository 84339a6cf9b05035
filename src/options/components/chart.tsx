import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";

export interface ChartProps {
  /** The text alternative for screen readers. */
  description: string;
  x: { label?: string; values: number[]; format(value: number): string; isInteger?: boolean };
  y: { label?: string; format(value: number): string; isInteger?: boolean };
  /** `color` names a custom property of the theme. */
  series: { label: string; color: "spam" | "amber" | "accent"; values: number[] }[];
  type: "bars" | "line" | "steps";
}

const HEIGHT_PX = 220;
const INTEGER_TICK_STEPS = [1, 10, 100, 1_000, 10_000].flatMap((power) => [power, 2 * power, 5 * power]);
const DASH_PATTERNS = [[], [6, 4]];

function createPlotOptions({ x, y, series, type }: ChartProps, host: HTMLElement): uPlot.Options {
  // A canvas cannot resolve the theme's light-dark() colours, but an element can.
  const resolveColor = (name: string) => {
    host.style.outlineColor = `var(--${name})`;
    return getComputedStyle(host).outlineColor;
  };
  const font = `12px ${getComputedStyle(host).fontFamily}`;
  const createAxis = ({ label, format, isInteger }: ChartProps["y"]): uPlot.Axis => ({
    label,
    font,
    labelFont: font,
    stroke: resolveColor("text-muted"),
    grid: { stroke: resolveColor("border"), width: 1 },
    ticks: { show: false },
    incrs: isInteger ? INTEGER_TICK_STEPS : undefined,
    values: (_, ticks) => ticks.map(format),
  });
  const margin = type === "bars" ? 0.6 : 0;
  const createBarPaths = (seriesIndex: number) => {
    const width = 0.8 / series.length;
    const getStarts = () => x.values.map((value) => value - 0.4 + seriesIndex * width);
    return uPlot.paths.bars?.({
      disp: { x0: { unit: 1, values: getStarts }, size: { unit: 1, values: () => [width] } },
    });
  };
  return {
    width: host.clientWidth,
    height: HEIGHT_PX,
    padding: [10, 20, 0, 0],
    cursor: { show: false },
    legend: { show: false },
    scales: {
      x: { time: false, range: (_, min, max) => [min - margin, max + margin] },
      y: { range: (_, __, max) => [0, Math.max(y.isInteger ? 4 : 0.02, max * 1.05)] },
    },
    axes: [
      {
        ...createAxis(x),
        space: 70,
        size: 30,
        grid: { show: type !== "bars", stroke: resolveColor("border"), width: 1 },
      },
      createAxis(y),
    ],
    series: [
      {},
      ...series.map(({ color }, seriesIndex): uPlot.Series => {
        if (type === "bars")
          return { fill: resolveColor(color), width: 0, points: { show: false }, paths: createBarPaths(seriesIndex) };
        const paths = type === "steps" ? uPlot.paths.stepped?.({ align: 1 }) : uPlot.paths.linear?.();
        return {
          stroke: resolveColor(color),
          width: 2,
          dash: DASH_PATTERNS[seriesIndex],
          points: { show: type === "line" },
          paths,
        };
      }),
    ],
  };
}

export function Chart(props: ChartProps) {
  const host = useRef<HTMLDivElement>(null);
  const data: uPlot.AlignedData = [props.x.values, ...props.series.map(({ values }) => values)];
  // The dependency is serialized, so that the chart is redrawn only when its values change.
  useLayoutEffect(() => {
    const element = host.current as HTMLElement;
    let plot: uPlot | undefined;
    const draw = () => {
      plot?.destroy();
      plot = new uPlot(createPlotOptions(props, element), data, element);
    };
    const resizeObserver = new ResizeObserver(draw);
    const darkModeQuery = matchMedia("(prefers-color-scheme: dark)");
    resizeObserver.observe(element);
    darkModeQuery.addEventListener("change", draw);
    return () => {
      resizeObserver.disconnect();
      darkModeQuery.removeEventListener("change", draw);
      plot?.destroy();
    };
  }, [JSON.stringify(data)]);
  return (
    <figure>
      <div ref={host} class="chart" style={{ height: `${HEIGHT_PX}px` }} role="img" aria-label={props.description} />
      {props.series.length > 1 && (
        <figcaption class="row">
          {props.series.map(({ label, color }) => (
            <span key={label} class="legend-item" style={{ "--series-color": `var(--${color})` }}>
              {label}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}
