import { CategoryClassifier } from "../../classifier/category-classifier.ts";
import { JunkClassifier } from "../../classifier/junk-classifier.ts";
import type { JunkLabel } from "../../classifier/types.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { ModelCache, type ModelCacheDependencies, type ModelOperations } from "./model-cache.ts";

const JUNK_OPERATIONS: ModelOperations<JunkClassifier> = {
  createEmpty: (assets) => new JunkClassifier(assets),
  restore: (assets, bytes) => JunkClassifier.restore(assets, bytes),
  learn(classifier, message, label) {
    classifier.learn(message, label as JunkLabel);
    return true;
  },
  serialize: (classifier) => classifier.serialize(),
};

/** A category set has no classifier until two of its labels have examples. */
const CATEGORY_OPERATIONS: ModelOperations<CategoryClassifier | undefined> = {
  createEmpty: () => undefined,
  restore: (assets, bytes) => CategoryClassifier.restore(assets, bytes),
  learn(classifier, message, label) {
    if (!classifier?.labels.includes(label)) return false;
    classifier.learn(message, label);
    return true;
  },
  serialize: (classifier) => classifier?.serialize(),
};

/** The model caches that are in use. Model maintenance covers only these. */
export class ModelRegistry {
  readonly junkCache: ModelCache<JunkClassifier>;
  private readonly categoryCaches = new Map<string, ModelCache<CategoryClassifier | undefined>>();

  constructor(private readonly services: ModelCacheDependencies) {
    this.junkCache = new ModelCache(JUNK_LABEL_SET_ID, JUNK_OPERATIONS, services);
  }

  ensureCategoryCache(labelSetId: string): ModelCache<CategoryClassifier | undefined> {
    const cache = this.categoryCaches.get(labelSetId) ?? new ModelCache(labelSetId, CATEGORY_OPERATIONS, this.services);
    this.categoryCaches.set(labelSetId, cache);
    return cache;
  }

  removeCategoryCache(labelSetId: string): void {
    this.categoryCaches.delete(labelSetId);
  }

  listCaches(): ModelCache<unknown>[] {
    return [this.junkCache, ...this.categoryCaches.values()];
  }

  invalidateAll(): void {
    for (const cache of this.listCaches()) cache.invalidate();
  }
}
