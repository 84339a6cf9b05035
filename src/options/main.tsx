import type { FunctionComponent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type TranslationKey, translate } from "../i18n/translate.ts";
import { sendRequest } from "../protocol/client.ts";
import { QueryBoundary } from "../ui/components/notices.tsx";
import { useQuery } from "../ui/hooks/use-query.ts";
import { mount } from "../ui/mount.ts";
import type { SectionProps } from "./section.ts";
import { Accounts } from "./sections/accounts.tsx";
import { Categories } from "./sections/categories.tsx";
import { CrossValidation } from "./sections/cross-validation.tsx";
import { Data } from "./sections/data.tsx";
import { Dictionaries } from "./sections/dictionaries.tsx";
import { Lists } from "./sections/lists.tsx";
import { Overview } from "./sections/overview.tsx";
import { Review } from "./sections/review.tsx";
import { Sorting } from "./sections/sorting.tsx";
import { Training } from "./sections/training.tsx";
import "./options.css";

const SECTIONS: Record<string, [title: TranslationKey, FunctionComponent<SectionProps>]> = {
  overview: ["overviewTitle", Overview],
  review: ["reviewTitle", Review],
  sorting: ["sortingTitle", Sorting],
  training: ["trainingTitle", Training],
  test: ["testTitle", CrossValidation],
  dictionaries: ["dictionariesTitle", Dictionaries],
  categories: ["categoriesTitle", Categories],
  lists: ["listsTitle", Lists],
  accounts: ["accountsTitle", Accounts],
  data: ["dataTitle", Data],
};

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const handleHashChange = () => setHash(location.hash);
    addEventListener("hashchange", handleHashChange);
    return () => removeEventListener("hashchange", handleHashChange);
  }, []);
  return hash;
}

function Options() {
  const hash = useHash();
  const [requestedName = "", queryString] = hash.slice(1).split("?");
  const name = Object.hasOwn(SECTIONS, requestedName) ? requestedName : "overview";
  const [title, Section] = SECTIONS[name] as (typeof SECTIONS)[string];
  const settingsQuery = useQuery(() => Promise.all([sendRequest("getSettings"), sendRequest("listFolders")]), [hash]);
  const headingRef = useRef<HTMLHeadingElement>(null);
  // Moves a screen reader's focus to the title of the new section.
  useEffect(() => headingRef.current?.focus(), [name]);

  // The context menus also edit the lists, so the patch is computed from freshly loaded settings.
  const updateSettings: SectionProps["updateSettings"] = async (getPatch) => {
    await sendRequest("updateSettings", getPatch(await sendRequest("getSettings")));
    await settingsQuery.reload();
    return undefined;
  };
  return (
    <>
      <nav aria-label={translate("extensionName")}>
        <p class="brand">
          <img src="icons/icon.svg" alt="" width="28" height="28" />
          {translate("extensionName")}
        </p>
        {Object.entries(SECTIONS).map(([route, [label]]) => (
          <a key={route} href={`#${route}`} aria-current={route === name ? "page" : undefined}>
            {translate(label)}
          </a>
        ))}
      </nav>
      <main>
        <h1 ref={headingRef} tabIndex={-1}>
          {translate(title)}
        </h1>
        <QueryBoundary query={settingsQuery}>
          {([settings, folders]) => (
            <Section
              key={hash}
              {...{ settings, folders, updateSettings }}
              searchParams={new URLSearchParams(queryString)}
            />
          )}
        </QueryBoundary>
      </main>
    </>
  );
}

mount(<Options />);
