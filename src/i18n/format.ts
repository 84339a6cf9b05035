const getLocale = () => messenger.i18n.getUILanguage();

/** Constructing an Intl formatter costs far more than using it, and a table formats hundreds of values. */
function lazy<Formatter>(create: () => Formatter): () => Formatter {
  let formatter: Formatter | undefined;
  return () => {
    formatter ??= create();
    return formatter;
  };
}

const getCountFormat = lazy(() => new Intl.NumberFormat(getLocale()));
const getPercentFormat = lazy(() => new Intl.NumberFormat(getLocale(), { style: "percent", maximumFractionDigits: 1 }));
const getSignedFormat = lazy(
  () =>
    new Intl.NumberFormat(getLocale(), {
      signDisplay: "exceptZero",
      minimumFractionDigits: 1,
      maximumFractionDigits: 1,
    }),
);
const getPreciseFormat = lazy(() => new Intl.NumberFormat(getLocale(), { maximumSignificantDigits: 3 }));
const getDayFormat = lazy(() => new Intl.DateTimeFormat(getLocale(), { month: "short", day: "numeric" }));
const getTimeFormat = lazy(() => new Intl.DateTimeFormat(getLocale(), { dateStyle: "short", timeStyle: "short" }));

export const formatCount = (count: number): string => getCountFormat().format(count);
export const formatSigned = (value: number): string => getSignedFormat().format(value);
export const formatPrecise = (value: number): string => getPreciseFormat().format(value);
export const formatDay = (time: number): string => getDayFormat().format(time);
export const formatTime = (time: number): string => getTimeFormat().format(time);

/** Formats a non-finite `ratio`, such as 0 / 0, as a dash. */
export const formatPercent = (ratio: number): string =>
  Number.isFinite(ratio) ? getPercentFormat().format(ratio) : "–";

function formatWithUnit(value: number, unit: string, maximumFractionDigits: number): string {
  return value.toLocaleString(getLocale(), { style: "unit", unit, maximumFractionDigits });
}

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? formatWithUnit(bytes / 1e3, "kilobyte", 0) : formatWithUnit(bytes / 1e6, "megabyte", 1);
}

export function formatDuration(seconds: number): string {
  return seconds < 90 ? formatWithUnit(Math.max(1, seconds), "second", 0) : formatWithUnit(seconds / 60, "minute", 0);
}

export function formatLanguage(code: string): string {
  return new Intl.DisplayNames(getLocale(), { type: "language" }).of(code) ?? code;
}
