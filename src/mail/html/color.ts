import colorNames from "color-name";

/** 0xRRGGBB, UNKNOWN_COLOR or TRANSPARENT. */
export type Color = number;
/** An image, or an unsupported notation. It never counts as hiding text. */
export const UNKNOWN_COLOR: Color = -1;
export const TRANSPARENT: Color = -2;
export const WHITE: Color = 0xffffff;
export const BLACK: Color = 0;

const NAMED_COLORS = new Map<string, Color>([
  ...Object.entries(colorNames).map(([name, [red, green, blue]]) => [name, (red << 16) | (green << 8) | blue] as const),
  ["transparent", TRANSPARENT],
  ["none", TRANSPARENT],
]);
/** Text is illegible below this sum of the RGB channels' absolute differences. */
const MIN_CONTRAST = 30;

export function parseColor(value: string): Color {
  const hex = /^#?([\da-f]{6})$|^#([\da-f]{3})$/.exec(value);
  if (hex) return Number.parseInt(hex[1] ?? (hex[2] as string).replace(/./g, "$&$&"), 16);
  const rgb = /^rgba?\( ?(\d+)[, ]+(\d+)[, ]+(\d+)(?:[, /]+([\d.]+))? ?\)$/.exec(value);
  if (!rgb) return NAMED_COLORS.get(value) ?? UNKNOWN_COLOR;
  const opacity = Number(rgb[4] ?? 1);
  if (opacity < 1) return opacity < 0.05 ? TRANSPARENT : UNKNOWN_COLOR;
  return (Number(rgb[1]) << 16) | (Number(rgb[2]) << 8) | Number(rgb[3]);
}

export function hasLowContrast(text: Color, background: Color): boolean {
  if (text < 0 || background < 0) return text === TRANSPARENT && background !== UNKNOWN_COLOR;
  const getChannelDifference = (shift: number) => Math.abs(((text >> shift) & 255) - ((background >> shift) & 255));
  return getChannelDifference(16) + getChannelDifference(8) + getChannelDifference(0) < MIN_CONTRAST;
}
