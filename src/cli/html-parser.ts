import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from "parse5";
import type { HtmlElement, HtmlExtractor, HtmlNode, HtmlParser } from "../mail/extract.ts";
import { extractVisibleText } from "../mail/html/text-extractor.ts";

type ChildNode = DefaultTreeAdapterTypes.ChildNode;
const [ELEMENT_NODE, TEXT_NODE, COMMENT_NODE] = [1, 3, 8];

/** A DOM view of `siblings[index]`. One class for all node types keeps the traversal monomorphic. */
class NodeView {
  private constructor(
    private readonly siblings: readonly ChildNode[],
    private readonly index: number,
    private readonly node: Partial<DefaultTreeAdapterTypes.Element & Pick<DefaultTreeAdapterTypes.TextNode, "value">>,
  ) {}

  static create(siblings: readonly ChildNode[] | undefined, index = 0): HtmlElement | null {
    const node = siblings?.[index];
    return node ? (new NodeView(siblings, index, node) as HtmlElement) : null;
  }

  get localName(): string | undefined {
    return this.node.tagName;
  }

  get nodeType(): number {
    return this.node.tagName ? ELEMENT_NODE : this.node.value === undefined ? COMMENT_NODE : TEXT_NODE;
  }

  get nodeValue(): string | undefined {
    return this.node.value;
  }

  get firstChild(): HtmlNode | null {
    return NodeView.create(this.node.childNodes);
  }

  get nextSibling(): HtmlNode | null {
    return NodeView.create(this.siblings, this.index + 1);
  }

  getAttribute(name: string): string | null {
    return this.node.attrs?.find((attribute) => attribute.name === name)?.value ?? null;
  }
}

/** Builds the same tree as Thunderbird's `DOMParser`, including for malformed HTML. */
const parseHtml: HtmlParser = (html) => {
  const styleElements: ChildNode[] = [];
  const createElement: typeof defaultTreeAdapter.createElement = (tagName, namespace, attributes) => {
    const element = defaultTreeAdapter.createElement(tagName, namespace, attributes);
    if (tagName === "style") styleElements.push(element);
    return element;
  };
  const { childNodes } = parse(html, {
    treeAdapter: { ...defaultTreeAdapter, createElement },
    scriptingEnabled: false,
  });
  return {
    firstChild: NodeView.create(childNodes),
    getElementsByTagName: () => styleElements.flatMap((element) => NodeView.create([element]) ?? []),
  };
};

export const extractHtml: HtmlExtractor = (html) => extractVisibleText(html, parseHtml);
