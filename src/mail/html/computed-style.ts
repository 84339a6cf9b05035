import type { HtmlElement } from "../extract.ts";
import { BLACK, type Color, hasLowContrast, parseColor, TRANSPARENT, UNKNOWN_COLOR, WHITE } from "./color.ts";
import {
  DEFAULT_FONT_PIXELS,
  type DeclarationBlock,
  type DeclaredStyle,
  parseDeclarations,
  removeOpaqueTokens,
} from "./css-declarations.ts";
import { indexRules, type Rule, type RuleIndex } from "./style-sheet.ts";

export type HiddenReason = "display" | "size" | "colour" | "position";

/** The computed style of an element's own text nodes. */
export interface ComputedStyle {
  /** Set when the whole subtree is hidden, whatever the styles of its descendants. */
  subtreeHiddenReason: HiddenReason | undefined;
  isInvisible: boolean;
  fontPixels: number;
  /** Whether a bidirectional override displays the text from right to left. */
  isReversed: boolean;
  color: Color;
  background: Color;
}

export const INITIAL_STYLE: ComputedStyle = {
  subtreeHiddenReason: undefined,
  isInvisible: false,
  fontPixels: DEFAULT_FONT_PIXELS,
  isReversed: false,
  color: BLACK,
  background: WHITE,
};
const DEFAULT_LINK_COLOR = 0x0000ee;
const BACKGROUND_TAGS = new Set(["body", "table", "tr", "td", "th"]);
const PRESENTATIONAL_TAGS = new Set(["a", "bdo", "body", "font", "textarea"]);
/** The size of an inline box follows its content, whatever its `width` and `height`. */
const INLINE_TAGS = new Set(["a", "b", "em", "font", "i", "span", "strong", "u"]);
const MIN_LEGIBLE_PIXELS = 3;
const MAX_CLASS_COUNT = 32;
/** For the whole document, because elements times rules is quadratic. */
const MAX_APPLIED_RULE_COUNT = 200_000;

export function getHiddenReason(computed: ComputedStyle): HiddenReason | undefined {
  if (computed.subtreeHiddenReason) return computed.subtreeHiddenReason;
  if (computed.isInvisible) return "display";
  if (computed.fontPixels < MIN_LEGIBLE_PIXELS) return "size";
  return hasLowContrast(computed.color, computed.background) ? "colour" : undefined;
}

/** Computes the styles of one document's elements. */
export class StyleResolver {
  private readonly rules: RuleIndex;
  /** Mail repeats a few styles hundreds of times. */
  private readonly sheetCache = new Map<string, DeclarationBlock | null>();
  private readonly cascadeCache = new Map<DeclarationBlock | null, Map<string, DeclaredStyle | null>>();
  private remainingRuleCount = MAX_APPLIED_RULE_COUNT;

  /** DOM access is slow, so attributes that the document never uses are not queried. */
  private readonly usedAttributes: Record<"hidden" | "background" | "class" | "id", boolean>;

  constructor(html: string, styleSheets: readonly string[]) {
    this.rules = indexRules(styleSheets.join("\n"));
    const selectors = [...this.rules.keys()].join();
    this.usedAttributes = {
      hidden: /[\s"'/]hidden[\s=/>]/i.test(html),
      background: /(?:bgcolor|background)\s*=/i.test(html),
      class: selectors.includes("."),
      id: selectors.includes("#"),
    };
  }

  computeStyle(element: HtmlElement, tag: string, parent: ComputedStyle): ComputedStyle {
    if (parent.subtreeHiddenReason) return parent;
    const { usedAttributes } = this;
    let computed = PRESENTATIONAL_TAGS.has(tag) ? applyTagStyle(element, tag, parent) : parent;
    if (usedAttributes.background && BACKGROUND_TAGS.has(tag)) computed = applyBackgroundAttributes(element, computed);
    if (usedAttributes.hidden && element.getAttribute("hidden") !== null)
      computed = { ...computed, subtreeHiddenReason: "display" };
    const classes = (usedAttributes.class && element.getAttribute("class")) || "";
    const id = (usedAttributes.id && element.getAttribute("id")) || "";
    const inline = element.getAttribute("style");
    const sheetBlock = this.rules.size > 0 ? this.getSheetBlock(tag, classes, id) : null;
    if (!inline && !sheetBlock) return computed;
    const declared = this.getDeclaredStyle(sheetBlock, inline ?? "");
    return declared ? applyDeclaredStyle(declared, tag, computed) : computed;
  }

  /** Returns the result of the cascade, or null if no declaration affects visibility. */
  private getDeclaredStyle(sheetBlock: DeclarationBlock | null, inline: string): DeclaredStyle | null {
    let stylesByInline = this.cascadeCache.get(sheetBlock);
    if (!stylesByInline) {
      stylesByInline = new Map();
      this.cascadeCache.set(sheetBlock, stylesByInline);
    }
    let declared = stylesByInline.get(inline);
    if (declared === undefined) {
      const inlineBlock = parseDeclarations(removeOpaqueTokens(inline.toLowerCase()));
      const block = sheetBlock && inlineBlock ? mergeBlocks([sheetBlock, inlineBlock]) : (sheetBlock ?? inlineBlock);
      declared = block?.important ? { ...block.normal, ...block.important } : (block?.normal ?? null);
      stylesByInline.set(inline, declared);
    }
    return declared;
  }

  /** Returns the merged declarations of the matching rules, or null if there are none. */
  private getSheetBlock(tag: string, classes: string, id: string): DeclarationBlock | null {
    const cacheKey = classes || id ? `${tag}\0${classes}\0${id}` : tag;
    let block = this.sheetCache.get(cacheKey);
    if (block === undefined) {
      const rules = this.findRules(tag, classes, id) ?? [{ normal: { hasUnknownEffect: true } }];
      block = rules.length > 0 ? mergeBlocks(rules) : null;
      this.sheetCache.set(cacheKey, block);
    }
    return block;
  }

  /** Returns the matching rules by ascending priority, or undefined beyond MAX_CLASS_COUNT or MAX_APPLIED_RULE_COUNT. */
  private findRules(tag: string, classes: string, id: string): Rule[] | undefined {
    const classNames = classes ? classes.toLowerCase().split(/\s+/, MAX_CLASS_COUNT + 1) : [];
    if (classNames.length > MAX_CLASS_COUNT || this.remainingRuleCount < 0) return undefined;
    const keys = ["*", tag];
    for (const name of classNames) keys.push(`.${name}`, `${tag}.${name}`);
    if (id) keys.push(`#${id.toLowerCase()}`, `${tag}#${id.toLowerCase()}`);
    let matches: Rule[] = [];
    for (const key of keys) {
      const rules = this.rules.get(key);
      if (rules) matches = matches.concat(rules);
    }
    this.remainingRuleCount -= matches.length;
    return matches.sort((a, b) => a.priority - b.priority);
  }
}

/** A later block takes precedence. */
function mergeBlocks(blocks: readonly DeclarationBlock[]): DeclarationBlock {
  const merged: DeclarationBlock = { normal: {}, important: undefined };
  for (const { normal, important } of blocks) {
    Object.assign(merged.normal, normal);
    if (important) merged.important = { ...merged.important, ...important };
  }
  return merged;
}

function applyDeclaredStyle(style: DeclaredStyle, tag: string, computed: ComputedStyle): ComputedStyle {
  if (style.hasUnknownEffect) return { ...INITIAL_STYLE, color: UNKNOWN_COLOR, background: UNKNOWN_COLOR };
  const { display, fontSize, backgroundColor = TRANSPARENT } = style;
  const overridesHiddenAttribute = display !== undefined && computed.subtreeHiddenReason === "display";
  const ownBackground = backgroundColor === TRANSPARENT ? computed.background : backgroundColor;
  return {
    subtreeHiddenReason:
      getSubtreeHiddenReason(style, tag) ?? (overridesHiddenAttribute ? undefined : computed.subtreeHiddenReason),
    isInvisible: style.isInvisible ?? computed.isInvisible,
    fontPixels: fontSize ? fontSize.value * (fontSize.isRelative ? computed.fontPixels : 1) : computed.fontPixels,
    isReversed: style.isReversed ?? computed.isReversed,
    color: style.color ?? computed.color,
    background: style.hasBackgroundImage || style.hasTextEffect ? UNKNOWN_COLOR : ownBackground,
  };
}

function getSubtreeHiddenReason(style: DeclaredStyle, tag: string): HiddenReason | undefined {
  if (style.display === "none") return "display";
  if (style.isTransparent) return "colour";
  if (style.isPositioned && (style.isLeftOffScreen || style.isTopOffScreen)) return "position";
  if (style.isMarginLeftOffScreen || style.isMarginTopOffScreen || style.isIndentOffScreen) return "position";
  if (!style.isClipped || style.hasMinSize) return undefined;
  const isCollapsed =
    style.isWidthCollapsed || style.isHeightCollapsed || style.isMaxWidthCollapsed || style.isMaxHeightCollapsed;
  const isInline = !style.isPositioned && (style.display ? style.display === "inline" : INLINE_TAGS.has(tag));
  return isCollapsed && !isInline ? "size" : undefined;
}

function applyTagStyle(element: HtmlElement, tag: string, computed: ComputedStyle): ComputedStyle {
  switch (tag) {
    case "a":
      return { ...computed, color: DEFAULT_LINK_COLOR };
    case "bdo":
      return { ...computed, isReversed: element.getAttribute("dir")?.toLowerCase() === "rtl" };
    case "body":
      return { ...computed, color: getColorAttribute(element, "text") ?? computed.color };
    case "font": {
      const fontPixels = element.getAttribute("size") === null ? computed.fontPixels : DEFAULT_FONT_PIXELS;
      return { ...computed, fontPixels, color: getColorAttribute(element, "color") ?? computed.color };
    }
    default:
      // A <textarea> displays only two short lines of its content.
      return { ...computed, subtreeHiddenReason: "size" };
  }
}

function applyBackgroundAttributes(element: HtmlElement, computed: ComputedStyle): ComputedStyle {
  const background = element.getAttribute("background") ? UNKNOWN_COLOR : getColorAttribute(element, "bgcolor");
  return background === undefined ? computed : { ...computed, background };
}

function getColorAttribute(element: HtmlElement, name: string): Color | undefined {
  const value = element.getAttribute(name);
  const color = value ? parseColor(value.trim().toLowerCase()) : undefined;
  return color === TRANSPARENT ? undefined : color;
}
