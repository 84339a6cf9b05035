// Indexes the rules of a style sheet. A rule whose selector or condition is unsupported can only reveal text.
import {
  type DeclarationBlock,
  keepRevealingProperties,
  parseDeclarations,
  parsePixels,
  removeOpaqueTokens,
} from "./css-declarations.ts";

export interface Rule extends DeclarationBlock {
  /** Specificity, and then source order. */
  priority: number;
}

/** Rules by lower-case key: "*", "tag", ".class", "#id", "tag.class" or "tag#id". */
export type RuleIndex = Map<string, Rule[]>;

type Applicability = "always" | "unknown" | "never";

const SIMPLE_SELECTOR = /^(?:\*|[a-z\d]*(?:[.#][\w-]+)?)$/;
/** Selectors for the markup of webmail clients, and for what is not the element's own text. */
const INAPPLICABLE_SELECTOR = /\[(?:x-apple|data-ogs|owa)|::?(?:before|after|selection|placeholder|-webkit-)/;
/** The widths in pixels between which a message pane on a desktop lies. */
const PANE_WIDTH = { min: 800, max: 4_000 };
const MAX_RULE_COUNT = 5_000;
const MAX_SELECTOR_LENGTH = 500;
const SPECIFICITY = { tag: 1, class: 10, id: 100, unknown: 1_000 };

export function indexRules(sheet: string): RuleIndex {
  const index: RuleIndex = new Map();
  const tokens = removeOpaqueTokens(sheet.toLowerCase().replace(/<!--|-->/g, "")).split(/([{}])/, MAX_RULE_COUNT * 4);
  const openBlocks: { selectors: string; applicability: Applicability }[] = [];
  for (let position = 0; position < tokens.length; position += 2) {
    const text = tokens[position] as string;
    const opensBlock = tokens[position + 1] === "{";
    const parent = openBlocks[openBlocks.length - 1];
    const preludeStart = opensBlock ? text.lastIndexOf(";") + 1 : text.length;
    if (preludeStart > 0 && parent?.selectors && parent.applicability !== "never") {
      const block = parseDeclarations(text.slice(0, preludeStart));
      if (block) addRule(index, parent.selectors, parent.applicability === "always", block, position);
    }
    if (!opensBlock) {
      openBlocks.pop();
      continue;
    }
    if (parent?.applicability === "never") {
      openBlocks.push(parent);
      continue;
    }
    const prelude = text.slice(preludeStart).trim();
    const isAtRule = prelude.startsWith("@");
    // A nested rule depends on its parent's selector too.
    const own = isAtRule ? evaluateAtRule(prelude) : parent?.selectors ? "unknown" : "always";
    const inherited = parent?.applicability ?? "always";
    openBlocks.push({
      selectors: isAtRule ? (parent?.selectors ?? "") : prelude,
      applicability: inherited === "always" || own === "never" ? own : inherited,
    });
  }
  return index;
}

function evaluateAtRule(prelude: string): Applicability {
  if (!prelude.startsWith("@media")) return /^@(?:[\w-]*keyframes|font-face|page)/.test(prelude) ? "never" : "unknown";
  const results = prelude.slice("@media".length).split(",").map(evaluateMediaQuery);
  return results.includes("always") ? "always" : results.includes("unknown") ? "unknown" : "never";
}

function evaluateMediaQuery(query: string): Applicability {
  if (/\b(?:not|or)\b/.test(query)) return "unknown";
  if (/print|speech/.test(query)) return "never";
  const [, bound, length = ""] = /\((min|max)-(?:device-)?width\s*:\s*([^)]{1,20})\)/.exec(query) ?? [];
  const pixels = parsePixels(length);
  if (bound === "max" && pixels < PANE_WIDTH.min) return "never";
  const isWidthMet = bound === "max" ? pixels >= PANE_WIDTH.max : pixels <= PANE_WIDTH.min;
  const remainder = (isWidthMet ? query.replace(/\([^()]*\)/, "") : query).replace(/\b(?:only|screen|all|and)\b/g, "");
  return remainder.trim() ? "unknown" : "always";
}

function addRule(
  index: RuleIndex,
  selectors: string,
  isCertain: boolean,
  block: DeclarationBlock,
  order: number,
): void {
  let revealing: DeclarationBlock | undefined;
  const add = (key: string, { normal, important }: DeclarationBlock, specificity: number) => {
    const rule = { normal, important, priority: specificity * MAX_RULE_COUNT * 4 + order };
    if (index.get(key)?.push(rule) === undefined) index.set(key, [rule]);
  };
  for (const untrimmed of selectors.split(",")) {
    const selector = untrimmed.trim();
    const isSimple = SIMPLE_SELECTOR.test(selector);
    if (isSimple && isCertain) add(selector, block, getSpecificity(selector));
    else if (!INAPPLICABLE_SELECTOR.test(selector)) {
      revealing ??= {
        normal: keepRevealingProperties(block.normal),
        important: block.important && keepRevealingProperties(block.important),
      };
      add(isSimple ? selector : getSubjectKey(selector), revealing, SPECIFICITY.unknown);
    }
  }
}

function getSpecificity(simpleSelector: string): number {
  const qualifier = simpleSelector.includes("#")
    ? SPECIFICITY.id
    : simpleSelector.includes(".")
      ? SPECIFICITY.class
      : 0;
  return qualifier + (/^[a-z]/.test(simpleSelector) ? SPECIFICITY.tag : 0);
}

/** Returns a key that every element which `selector` matches has: a part of its last compound selector. */
function getSubjectKey(selector: string): string {
  if (selector.length > MAX_SELECTOR_LENGTH || /[\\|]/.test(selector)) return "*";
  const flattened = selector.replace(/\[[^\]]*\]|\([^()]*\)/g, "");
  if (/[()]/.test(flattened)) return "*";
  const compound = flattened.split(/[\s>+~]/).at(-1) as string;
  return /[.#][\w-]+(?![^.#:])/.exec(compound)?.[0] ?? /^[a-z\d]+(?![^.#:])/.exec(compound)?.[0] ?? "*";
}
