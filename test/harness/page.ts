import axe from "axe-core";
import type { PageName } from "../../tools/thunderbird-driver/page-script.ts";
import { waitUntil } from "../../tools/thunderbird-driver/wait-until.ts";
import type { Addon } from "./addon.ts";

/** The routes of the options page. */
export const OPTIONS_SECTIONS = [
  "overview",
  "review",
  "sorting",
  "training",
  "test",
  "dictionaries",
  "categories",
  "lists",
  "accounts",
  "data",
];

/** Runs in the page. Clicks the control whose accessible name is or starts with `name`, or sets it to `value`. */
function operateControl(name: string, value?: string | { file: string }): boolean {
  const getAccessibleName = (element: Element) =>
    (element.ariaLabel ?? (element as HTMLInputElement).labels?.[0]?.textContent ?? element.textContent).trim();
  const scope = document.querySelector("dialog[open]") ?? document;
  const controls = [...scope.querySelectorAll<HTMLInputElement>("button, a, input, select, textarea, summary")].filter(
    (element) => !element.disabled && (element.name === name || getAccessibleName(element).startsWith(name)),
  );
  const control = controls.find((element) => getAccessibleName(element) === name) ?? controls[0];
  if (!control) return false;
  control.focus();
  if (value === undefined) {
    control.click();
  } else if (typeof value === "object") {
    const input = control.nextElementSibling as HTMLInputElement;
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(value.file), (byte) => byte.charCodeAt(0))], "upload"));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change"));
  } else {
    const option = [...control.querySelectorAll("option")].find(({ text: getText }) => getText.includes(value));
    if (control.localName === "select" && !option) return false;
    control.value = option?.value ?? value;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
  return true;
}

/** Drives one of the add-on's pages through its controls. */
export class Page {
  constructor(
    private readonly addon: Addon,
    private readonly pageName: PageName,
  ) {}

  getText(selector = "body"): Promise<string> {
    const collectText = (query: string) =>
      [...document.querySelectorAll(query)].map(({ textContent }) => textContent).join("\n");
    return this.addon.run(this.pageName, collectText, selector);
  }

  async click(name: string): Promise<void> {
    await waitUntil(`"${name}" on ${this.pageName}`, () => this.addon.run(this.pageName, operateControl, name));
  }

  /** Sets the value of a text field, or selects the option whose text contains `value`. */
  async enter(name: string, value: string): Promise<void> {
    await waitUntil(`"${name}" on ${this.pageName}`, () => this.addon.run(this.pageName, operateControl, name, value));
  }

  async chooseFile(name: string, bytes: Uint8Array | string): Promise<void> {
    const file = Buffer.from(bytes).toString("base64");
    await waitUntil(`"${name}" on ${this.pageName}`, () =>
      this.addon.run(this.pageName, operateControl, name, { file }),
    );
  }

  /** Goes to a section of the options page, and waits until it has loaded. */
  async showSection(section: string): Promise<void> {
    await this.addon.run(this.pageName, (hash) => void location.assign(hash), `#${section}`);
    const isShown = (hash: string) =>
      document.querySelector("[aria-current]")?.getAttribute("href") === hash &&
      document.querySelector(".card") !== null &&
      !document.querySelector(".loading, progress");
    await waitUntil(`the section ${section}`, () => this.addon.run(this.pageName, isShown, `#${section}`));
  }

  /** Returns the accessibility violations that axe-core rates as serious or critical. By default, all rules run. */
  findSeriousViolations(ruleIds?: string[]): Promise<unknown> {
    const code = `async () => {
      if (!window.axe) { ${axe.source} }
      const { violations } = await window.axe.run(document, ${JSON.stringify({ preload: false, runOnly: ruleIds })});
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => id + ": " + html));
    }`;
    return this.addon.run(this.pageName, code);
  }
}
