import type { CategoryClassifier } from "../../classifier/category-classifier.ts";
import type { LabelQuality } from "../../classifier/training/filing-quality.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { SortingSet } from "../../policy/settings.ts";
import type { Folder } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import { loadFolderTree } from "./sorting-folders.ts";

/** Predicts which of the user's folders a message belongs in. A set's model is loaded only when it is needed. */
export class FolderPredictor {
  constructor(
    private readonly services: Dependencies<
      "mailClient" | "exampleStore" | "settingsService" | "jobRunner" | "modelRegistry" | "modelMaintenance"
    >,
  ) {}

  async getQualities(set: SortingSet): Promise<LabelQuality[]> {
    return (await this.getModel(set))?.filingQuality ?? [];
  }

  /** Returns for each message the folders that `set` offers, the likeliest first. */
  async rankFolders(set: SortingSet, messages: readonly MessageExtract[]): Promise<Folder[][]> {
    const [model, folders] = await Promise.all([this.getModel(set), this.getOfferedFolders(set)]);
    return messages.map(
      (message) => model?.predict(message).ranking.flatMap(({ label }) => folders.get(label) ?? []) ?? [],
    );
  }

  /** Returns for each message the folder that it may be moved to without the user, if any. */
  async findAutomaticFolders(set: SortingSet, messages: readonly MessageExtract[]): Promise<(Folder | undefined)[]> {
    const automaticLabels = new Set(set.folders.flatMap(({ label, mode }) => (mode === "move" ? label : [])));
    const model = automaticLabels.size > 0 ? await this.getModel(set) : undefined;
    if (!model) return [];
    const labels = messages.map((message) => {
      const { ranking, confidence, isAboveThreshold } = model.predict(message);
      const label = ranking[0]?.label ?? "";
      const threshold = model.filingQuality.find((quality) => quality.label === label)?.confidenceThreshold;
      const isConfident = isAboveThreshold && threshold !== undefined && confidence >= threshold;
      return isConfident && automaticLabels.has(label) ? label : undefined;
    });
    if (!labels.some(Boolean)) return [];
    const [folders, examples] = await Promise.all([
      this.getOfferedFolders(set),
      this.services.exampleStore.getExamples(set.id, messages),
    ]);
    return labels.map((label, index) => {
      const example = examples[index];
      const contradictsUser = example?.isUserLabel && example.label !== label;
      return label === undefined || contradictsUser ? undefined : folders.get(label);
    });
  }

  private async getModel({ id }: SortingSet): Promise<CategoryClassifier | undefined> {
    const { modelRegistry, modelMaintenance, jobRunner } = this.services;
    const { model, isCorrupt, isStale } = await modelRegistry.ensureCategoryCache(id).getModel();
    if ((isCorrupt || isStale) && !jobRunner.lastError) modelMaintenance.schedule();
    return model;
  }

  /** By label. Omits the folders that no longer exist, or have left the set's accounts. */
  async getOfferedFolders(set: SortingSet): Promise<Map<string, Folder>> {
    const destinations = (await loadFolderTree(this.services)).listDestinations(set);
    const foldersById = new Map(destinations.map((folder) => [folder.id, folder]));
    return new Map(
      set.folders.flatMap(({ label, folderId, mode }) => {
        const folder = foldersById.get(folderId);
        return folder && mode !== "off" ? [[label, folder] as const] : [];
      }),
    );
  }
}
