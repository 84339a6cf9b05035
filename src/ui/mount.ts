import { type ComponentChild, render } from "preact";
import { translate } from "../i18n/translate.ts";
import "./theme.css";

export function mount(page: ComponentChild): void {
  document.documentElement.lang = translate("languageTag");
  document.title = translate("extensionName");
  render(page, document.body);
}
