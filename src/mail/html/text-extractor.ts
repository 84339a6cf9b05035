import type { HtmlElement, HtmlExtraction, HtmlNode, HtmlParser, Link, VisibleContent } from "../extract.ts";
import { MAX_LINK_COUNT } from "../limits.ts";
import { SignalCollector } from "../signals.ts";
import { getActiveContentType } from "./active-content.ts";
import {
  type ComputedStyle,
  getHiddenReason,
  type HiddenReason,
  INITIAL_STYLE,
  StyleResolver,
} from "./computed-style.ts";
import { INERT_TAG_PREFIX } from "./input-limits.ts";
import { StructureCollector } from "./structure.ts";

const createTagSet = (list: string) => new Set(list.split(" "));
const BLOCK_TAGS = createTagSet(
  "address article aside blockquote br center dd div dl dt footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table td text th tr ul",
);
const HEADING_TAGS = createTagSet("h1 h2 h3 h4 h5 h6");
const UNRENDERED_TAGS = createTagSet("style script template title iframe select noembed noframes");
const TEXT_NODE = 3;
const [RIGHT_TO_LEFT_OVERRIDE, POP_DIRECTIONAL_FORMATTING] = ["\u202e", "\u202c"];
const MAX_PREHEADER_LENGTH = 300;

/** A stack frame of the tree traversal: an open element. */
interface Frame {
  element: HtmlElement;
  tag: string;
  parentStyle: ComputedStyle;
  /** The length of `visibleChunks` when the element was entered. */
  firstChunkIndex: number;
}

/** `html` must be the output of `limitHtmlSize`. */
export function extractVisibleText(html: string, parseHtml: HtmlParser): HtmlExtraction {
  const tree = parseHtml(html);
  const styleSheets = Array.from(tree.getElementsByTagName("style"), (sheet) => {
    const [css, media] = [sheet.firstChild?.nodeValue ?? "", sheet.getAttribute("media")];
    return media ? `@media ${media}{${css}}` : css;
  });
  const signals = new SignalCollector();
  return {
    content: new VisibleTextWalker(new StyleResolver(html, styleSheets), signals).walk(tree.firstChild),
    signals: signals.toArray(),
  };
}

class VisibleTextWalker {
  private readonly structure = new StructureCollector();
  private readonly visibleChunks: string[] = [];
  private readonly headings: string[] = [];
  private readonly links: Link[] = [];
  private readonly hiddenText: string[] = [];
  private readonly hiddenReasons = new Set<HiddenReason>();
  private preheader = "";
  private hasText = false;
  private imageCount = 0;
  /** Whether a comment or hidden text lies between the previous visible text and the next. */
  private followsHiddenNode = false;
  private splitWordCount = 0;

  constructor(
    private readonly styleResolver: StyleResolver,
    private readonly signals: SignalCollector,
  ) {}

  /** Iterative, because the nesting depth can exceed the call stack. */
  walk(root: HtmlNode | null): VisibleContent {
    const frames: Frame[] = [];
    let style = INITIAL_STYLE;
    let node = root;
    for (;;) {
      if (!node) {
        const frame = frames.pop();
        if (!frame) return this.buildContent();
        this.leaveElement(frame, style);
        style = frame.parentStyle;
        node = frame.element.nextSibling;
        continue;
      }
      const name = node.localName;
      if (!name) {
        if (node.nodeType === TEXT_NODE) this.addText(node.nodeValue as string, style);
        else this.followsHiddenNode = true;
      } else {
        const element = node as HtmlElement;
        const tag = name.startsWith(INERT_TAG_PREFIX) ? name.slice(INERT_TAG_PREFIX.length) : name;
        const activeContentType = getActiveContentType(element, tag);
        if (activeContentType) this.signals.add("active-content", activeContentType);
        if (!UNRENDERED_TAGS.has(tag)) {
          frames.push({ element, tag, parentStyle: style, firstChunkIndex: this.visibleChunks.length });
          const parentStyle = style;
          style = this.styleResolver.computeStyle(element, tag, style);
          if (!style.subtreeHiddenReason) this.enterElement(element, tag, style.isReversed && !parentStyle.isReversed);
          node = element.firstChild;
          continue;
        }
        if (tag === "title") this.headings.push(element.firstChild?.nodeValue ?? "");
      }
      node = node.nextSibling;
    }
  }

  private addText(text: string, style: ComputedStyle): void {
    if (!/\S/.test(text)) {
      if (!style.subtreeHiddenReason) this.visibleChunks.push(" ");
      return;
    }
    const hiddenReason = getHiddenReason(style);
    if (hiddenReason) {
      this.addHiddenText(text, hiddenReason);
      return;
    }
    if (this.followsHiddenNode && /^\w/.test(text) && /\w/.test(this.visibleChunks.at(-1)?.at(-1) ?? ""))
      this.splitWordCount++;
    this.followsHiddenNode = false;
    this.hasText = true;
    this.visibleChunks.push(text.replaceAll("\n", " "));
  }

  private addHiddenText(text: string, hiddenReason: HiddenReason): void {
    // Newsletters pad their preheader with spaces and joiners.
    const trimmed = text.replace(/[\u034f\s\xad\u200b-\u200f\u2800]+/g, " ").trim();
    if (!trimmed) return;
    this.followsHiddenNode = true;
    if (!this.hasText && this.preheader.length + trimmed.length <= MAX_PREHEADER_LENGTH)
      this.preheader += `${trimmed} `;
    else {
      this.hiddenText.push(trimmed);
      this.hiddenReasons.add(hiddenReason);
    }
  }

  private enterElement(element: HtmlElement, tag: string, startsOverride: boolean): void {
    if (BLOCK_TAGS.has(tag)) this.visibleChunks.push("\n");
    if (startsOverride) this.visibleChunks.push(RIGHT_TO_LEFT_OVERRIDE);
    this.structure.enterElement(element, tag);
    if (tag === "img") this.addImage(element);
  }

  /** Thunderbird blocks remote images, and displays their alt text. */
  private addImage(image: HtmlElement): void {
    if (Number.parseInt(image.getAttribute("width") ?? "", 10) <= 2) return;
    this.imageCount++;
    const altText = image.getAttribute("alt");
    if (altText) this.visibleChunks.push(` ${altText.slice(0, 200).replaceAll("\n", " ")} `);
  }

  private leaveElement({ element, tag, parentStyle, firstChunkIndex }: Frame, style: ComputedStyle): void {
    if (style.subtreeHiddenReason) return;
    if (style.isReversed && !parentStyle.isReversed) this.visibleChunks.push(POP_DIRECTIONAL_FORMATTING);
    this.structure.leaveElement(tag);
    if (tag === "a" || tag === "area" || tag === "form") {
      const target =
        this.links.length < MAX_LINK_COUNT &&
        (element.getAttribute(tag === "form" ? "action" : "href") ?? element.getAttribute("xlink:href"));
      if (target) this.links.push({ target, text: tag === "a" ? this.getTextFrom(firstChunkIndex) : "" });
    }
    if (!BLOCK_TAGS.has(tag)) return;
    if (HEADING_TAGS.has(tag) && this.headings.length < 50) this.headings.push(this.getTextFrom(firstChunkIndex));
    this.visibleChunks.push("\n");
  }

  private getTextFrom(chunkIndex: number): string {
    return this.visibleChunks
      .slice(chunkIndex, chunkIndex + 100)
      .join("")
      .slice(0, 2_000)
      .replaceAll("\n", " ");
  }

  private buildContent(): VisibleContent {
    const hiddenText = this.hiddenText.join(" ");
    if (this.preheader) this.signals.add("preview-line");
    if (hiddenText) this.signals.addBucketed("hidden-text", hiddenText.length);
    for (const hiddenReason of this.hiddenReasons) this.signals.add("hidden-by", hiddenReason);
    if (this.splitWordCount > 1) this.signals.add("split-words");
    // A blank result implies an unsupported CSS rule that makes the text visible, so the hidden text is used.
    const isBlank = !this.hasText && this.imageCount === 0 && this.links.length === 0;
    return {
      text: isBlank ? this.preheader + hiddenText : this.visibleChunks.join(""),
      headings: this.headings.join("\n"),
      links: this.links,
      imageCount: this.imageCount,
      layout: this.structure.serialize(),
    };
  }
}
