// One line of progress on standard error, if that is a terminal.
const REDRAW_INTERVAL_MS = 100;
const ERASE_LINE = "\r\x1b[K";

const isTerminal = process.stderr.isTTY && process.env.TERM !== "dumb";
let drawnAt: number | undefined;

/** Shows "Reading: 5 messages", or with `total`, "Learning: 5 of 20 messages". */
export function showProgress(activity: string, done: number, total?: number): void {
  if (!isTerminal || performance.now() - (drawnAt ?? -Infinity) < REDRAW_INTERVAL_MS) return;
  drawnAt = performance.now();
  const unit = (total ?? done) === 1 ? "message" : "messages";
  process.stderr.write(`${ERASE_LINE}${activity}: ${done}${total === undefined ? "" : ` of ${total}`} ${unit}`);
}

/** Call it before any other output to the terminal. */
export function clearProgress(): void {
  if (drawnAt !== undefined) process.stderr.write(ERASE_LINE);
  drawnAt = undefined;
}
