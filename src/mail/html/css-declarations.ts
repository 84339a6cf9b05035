// Parses the CSS declarations that determine whether text is visible. An unsupported value never hides text.
import { type Color, parseColor, UNKNOWN_COLOR } from "./color.ts";

/** The declarations of a rule or style attribute. An undeclared property is absent. */
export interface DeclaredStyle {
  display?: string;
  isTransparent?: boolean;
  /** `left` and `top` move only a positioned element. */
  isPositioned?: boolean;
  isLeftOffScreen?: boolean;
  isTopOffScreen?: boolean;
  isMarginLeftOffScreen?: boolean;
  isMarginTopOffScreen?: boolean;
  isIndentOffScreen?: boolean;
  /** A collapsed box hides its content only if the overflow is clipped, and nothing else gives it a size. */
  isWidthCollapsed?: boolean;
  isHeightCollapsed?: boolean;
  isMaxWidthCollapsed?: boolean;
  isMaxHeightCollapsed?: boolean;
  isClipped?: boolean;
  hasMinSize?: boolean;
  isInvisible?: boolean;
  /** Pixels, or a multiple of the parent's size. */
  fontSize?: { value: number; isRelative: boolean };
  isReversed?: boolean;
  color?: Color;
  backgroundColor?: Color;
  hasBackgroundImage?: boolean;
  /** A shadow, outline or fill makes text legible whatever its color. */
  hasTextEffect?: boolean;
  /** An animation, a transform or an escaped property name, any of which may undo the other declarations. */
  hasUnknownEffect?: boolean;
}

export interface DeclarationBlock {
  normal: DeclaredStyle;
  important?: DeclaredStyle;
}

export const DEFAULT_FONT_PIXELS = 16;
const DEFAULT_FONT_SIZE = { value: DEFAULT_FONT_PIXELS, isRelative: false };
const DECLARATION =
  /(?:^|;)\s*(display|visibility|opacity|font-size|font|color|background(?:-color|-image)?|(?:max-|min-)?(?:height|width)|overflow(?:-y)?|unicode-bidi|text-indent|position|(?:margin-)?(?:left|top)|text-shadow|-webkit-text-(?:fill-color|stroke)|animation(?:-name)?|transform|scale|zoom|all)\s*:([^;!]*)(!\s*important)?/g;
/** Comments, strings and URLs, whose content could be mistaken for a declaration or a brace. */
const OPAQUE_TOKEN = /\/\*[\s\S]*?(?:\*\/|$)|"[^"\n]*"?|'[^'\n]*'?|url\([^)"']+/g;
const ESCAPED_PROPERTY = /(?:^|;)[^:;\\]*\\/;
const LENGTH = /^([+-]?[\d.]+)([a-z%]*)/;
const PIXELS_PER_UNIT = new Map(
  Object.entries({ "": 1, px: 1, pt: 1.33, em: 16, rem: 16, "%": 0.16, mm: 3.8, cm: 38, in: 96 }),
);
const MAX_COLLAPSED_PIXELS = 2;
const OFF_SCREEN_PIXELS = -900;
const OFFSET_PROPERTIES = {
  left: "isLeftOffScreen",
  top: "isTopOffScreen",
  "margin-left": "isMarginLeftOffScreen",
  "margin-top": "isMarginTopOffScreen",
  "text-indent": "isIndentOffScreen",
} as const;
const SIZE_PROPERTIES = {
  width: "isWidthCollapsed",
  height: "isHeightCollapsed",
  "max-width": "isMaxWidthCollapsed",
  "max-height": "isMaxHeightCollapsed",
} as const;

export function removeOpaqueTokens(css: string): string {
  return css.replace(OPAQUE_TOKEN, "");
}

/** Returns NaN for an unsupported unit or a function. */
export function parsePixels(value: string): number {
  const match = LENGTH.exec(value);
  const amount = Number(match?.[1]);
  return amount === 0 ? 0 : amount * (PIXELS_PER_UNIT.get(match?.[2] ?? "") ?? Number.NaN);
}

/** `css` must be in lower case, without opaque tokens. Returns undefined if no declaration affects visibility. */
export function parseDeclarations(css: string): DeclarationBlock | undefined {
  if (css.includes("\\") && ESCAPED_PROPERTY.test(css)) return { normal: { hasUnknownEffect: true } };
  let block: DeclarationBlock | undefined;
  DECLARATION.lastIndex = 0;
  for (let match = DECLARATION.exec(css); match; match = DECLARATION.exec(css)) {
    block ??= { normal: {} };
    if (match[3]) block.important ??= {};
    const style = (match[3] && block.important) || block.normal;
    setProperty(style, match[1] as string, (match[2] as string).trim(), css);
  }
  return block;
}

function setProperty(style: DeclaredStyle, name: string, value: string, css: string): void {
  switch (name) {
    case "color":
      style.color = value === "inherit" ? undefined : parseColor(value);
      break;
    case "font-size":
    case "font":
      style.fontSize = parseFontSize(value);
      break;
    case "width":
    case "height":
    case "max-width":
    case "max-height":
      style[SIZE_PROPERTIES[name]] =
        Number.parseFloat(value) <= MAX_COLLAPSED_PIXELS && parsePixels(value) <= MAX_COLLAPSED_PIXELS;
      break;
    case "display":
      style.display = value;
      break;
    case "background":
    case "background-color":
      style.backgroundColor = parseColor(value);
      break;
    case "background-image":
      style.hasBackgroundImage = value !== "none";
      break;
    case "left":
    case "top":
    case "margin-left":
    case "margin-top":
    case "text-indent":
      style[OFFSET_PROPERTIES[name]] = value.startsWith("-") && parsePixels(value) < OFF_SCREEN_PIXELS;
      break;
    case "min-width":
    case "min-height":
      style.hasMinSize ||= !(parsePixels(value) <= MAX_COLLAPSED_PIXELS);
      break;
    case "visibility":
      style.isInvisible = value === "hidden" || value === "collapse";
      break;
    case "opacity":
      style.isTransparent = Number.parseFloat(value) < 0.05;
      break;
    case "overflow":
    case "overflow-y":
      style.isClipped = value === "hidden" || value === "clip";
      break;
    case "position":
      style.isPositioned = value !== "static";
      break;
    case "unicode-bidi":
      style.isReversed = value.endsWith("override") && /direction\s*:\s*rtl/.test(css);
      break;
    case "text-shadow":
    case "-webkit-text-fill-color":
    case "-webkit-text-stroke":
      if (value !== "none") style.hasTextEffect = true;
      break;
    default:
      if (value !== "none" && value !== "1") style.hasUnknownEffect = true;
  }
}

function parseFontSize(value: string): DeclaredStyle["fontSize"] {
  if (value === "inherit") return undefined;
  const pixels = parsePixels(value);
  if (!(pixels >= 0)) return DEFAULT_FONT_SIZE;
  const isRelative = /^[\d.]+(?:em|%)/.test(value);
  return { value: isRelative ? pixels / DEFAULT_FONT_PIXELS : pixels, isRelative };
}

/** For a rule that may or may not apply: keeps what could make text visible, and drops what could hide it. */
export function keepRevealingProperties(style: DeclaredStyle): DeclaredStyle {
  const { display, fontSize, color, backgroundColor, ...flags } = style;
  const revealing: DeclaredStyle = Object.fromEntries(
    // A flag named "is..." hides text when true, and one named "has..." reveals it.
    Object.entries(flags).filter(([name, value]) => value === name.startsWith("has")),
  );
  if (display !== undefined && display !== "none") revealing.display = display;
  if (fontSize?.value) revealing.fontSize = DEFAULT_FONT_SIZE;
  if ("color" in style) revealing.color = UNKNOWN_COLOR;
  if (backgroundColor !== undefined) revealing.backgroundColor = UNKNOWN_COLOR;
  return revealing;
}
