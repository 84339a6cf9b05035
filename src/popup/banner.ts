import type { JunkLabel } from "../classifier/types.ts";
import { type TranslationKey, translate } from "../i18n/translate.ts";
import { formatReason } from "../i18n/verdict-text.ts";
import { formatWarning } from "../i18n/warning-text.ts";
import { getErrorMessage } from "../lib/errors.ts";
import { sendRequest } from "../protocol/client.ts";

// The banner is inserted into the sender's document. A closed shadow root isolates it from the message's style sheets,
// and the !important :host rules override any of the message's rules that match the host element.
const STYLE = `
  :host { all: initial !important; display: block !important; position: relative !important; z-index: 2147483647 !important; }
  aside {
    color-scheme: light dark; display: flex; flex-wrap: wrap; gap: 6px 8px; align-items: center;
    margin-bottom: 8px; padding: 6px 10px; border: 1px solid; border-radius: 6px;
    font: message-box; font-size: 13px; color: light-dark(#18181b, #f4f4f5);
  }
  .spam { background: light-dark(#fee2e2, #532123); border-color: light-dark(#fca5a5, #991b1b); }
  .unsure { background: light-dark(#fef3c7, #423606); border-color: light-dark(#fcd34d, #854d0e); }
  .ham { background: light-dark(#dcfce7, #173d27); border-color: light-dark(#86efac, #166534); }
  .warning { background: light-dark(#fff1f2, #4c0519); border: 2px solid light-dark(#be123c, #fb7185); }
  .warning p > * { display: block; }
  p { flex: 1 1 16em; margin: 0; overflow-wrap: anywhere; }
  button {
    padding: 4px 12px; border: 1px solid light-dark(#0004, #fff5); border-radius: 4px;
    font: inherit; color: inherit; background: light-dark(#fff9, #fff2);
  }
  button:hover { background: light-dark(#fff, #fff3); }
  @media print { aside { display: none; } }
`;

function createElement<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (Node | string)[]) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

async function showBanner(): Promise<void> {
  const displayed = await sendRequest("getDisplayedVerdict");
  if (!displayed || displayed.hasJunkFlag || displayed.verdict === "ham" || displayed.reason.kind === "user") return;
  const { messageId, verdict, warnings } = displayed;
  const headlineKey = warnings ? "warningTitle" : verdict === "spam" ? "bannerSpam" : "bannerUnsure";
  const sentences = warnings?.map(formatWarning) ?? [formatReason(displayed)];
  const statusText = createElement(
    "p",
    createElement("strong", translate(headlineKey)),
    ...sentences.map((sentence) => createElement("span", " ", sentence)),
  );
  statusText.role = warnings ? "alert" : "status";

  const createButton = (label: JunkLabel, titleKey: TranslationKey, successKey: TranslationKey) => {
    const button = createElement("button", translate(titleKey));
    button.addEventListener("click", async () => {
      try {
        const { missingCount } = await (warnings && label === "ham"
          ? sendRequest("confirmSender", { messageId })
          : sendRequest("correctMessages", { label, messageIds: [messageId] }));
        statusText.textContent = translate(missingCount ? "messageNotFound" : successKey);
        if (!missingCount) banner.className = label;
      } catch (error) {
        statusText.textContent = translate("failed", { cause: getErrorMessage(error) });
      }
    });
    return button;
  };

  const banner = createElement(
    "aside",
    statusText,
    createButton("spam", "markSpam", "learnedAsSpam"),
    warnings
      ? createButton("ham", "confirmSender", "senderConfirmed")
      : createButton("ham", "markGood", "learnedAsGood"),
  );
  banner.className = warnings ? "warning" : verdict;
  banner.lang = translate("languageTag");
  banner.ariaLabel = translate("extensionName");
  const host = createElement("div");
  host.attachShadow({ mode: "closed" }).append(createElement("style", STYLE), banner);
  document.body.prepend(host);
}

void showBanner();
