import { groupBy } from "../../lib/collections.ts";
import { getCategoryTag } from "../../policy/categories.ts";
import type { FolderRef } from "../../policy/message-state/types.ts";
import type { Category } from "../../policy/settings.ts";
import { findSortingSet } from "../../policy/sorting.ts";
import type { Dependencies } from "../services.ts";
import type { ParsedCopy } from "./message-loader.ts";
import type { VerdictResult } from "./verdict-service.ts";

export interface Route {
  tags: string[];
  destination?: FolderRef;
}

/** Finds the category tags and the folder of ham. It has no side effects. */
export class CategoryRouter {
  constructor(
    private readonly services: Dependencies<
      "mailClient" | "settingsService" | "folderService" | "verdictService" | "folderPredictor"
    >,
  ) {}

  /** Returns a route for each of `results` that is ham. A category's folder takes precedence over a sorting set's. */
  async computeRoutes(results: readonly VerdictResult[]): Promise<Map<ParsedCopy, Route>> {
    const hamResults = results.filter(({ decision }) => decision.verdict === "ham");
    const predictions = await this.services.verdictService.predictCategories(hamResults.map(({ copy }) => copy));
    const routes = new Map<ParsedCopy, Route>();
    const unrouted: ParsedCopy[] = [];
    for (const [index, { copy, mayMoveToCategory }] of hamResults.entries()) {
      const categories = predictions[index]?.flatMap(({ category }) => category ?? []) ?? [];
      const destination = mayMoveToCategory ? await this.findCategoryFolder(categories, copy) : undefined;
      routes.set(copy, { tags: categories.map(getCategoryTag), destination });
      // Mail in any other folder has been filed already, by the user or by a filter.
      if (mayMoveToCategory && !destination && copy.state.folder.kind === "inbox") unrouted.push(copy);
    }
    await this.addSortingDestinations(unrouted, routes);
    return routes;
  }

  /** Returns the folder of the first of `categories` that may move `copy`. */
  private async findCategoryFolder(categories: readonly Category[], copy: ParsedCopy): Promise<FolderRef | undefined> {
    for (const { moveToFolderId, movesAcrossAccounts } of categories) {
      const folder = moveToFolderId && (await this.services.mailClient.getFolder(moveToFolderId));
      if (!folder || (folder.accountId !== copy.state.accountId && !movesAcrossAccounts)) continue;
      const folderRef = await this.services.folderService.resolveFolderRef(folder);
      if (folderRef.kind === "other" || folderRef.kind === "archive") return folderRef;
    }
    return undefined;
  }

  private async addSortingDestinations(copies: readonly ParsedCopy[], routes: Map<ParsedCopy, Route>): Promise<void> {
    const { settingsService, folderService, folderPredictor } = this.services;
    const settings = await settingsService.getSettings();
    for (const [accountId, group] of groupBy(copies, ({ state }) => state.accountId)) {
      const set = findSortingSet(settings, accountId);
      if (!set) continue;
      const folders = await folderPredictor.findAutomaticFolders(
        set,
        group.map(({ message }) => message),
      );
      const getFolderRef = await folderService.resolveFolderRefs(folders.filter((folder) => folder !== undefined));
      for (const [index, copy] of group.entries()) {
        const folder = folders[index];
        if (folder) (routes.get(copy) as Route).destination = getFolderRef(folder);
      }
    }
  }
}
