/** The read-only data that every model needs. It can be posted to a worker. */
export interface ModelAssets {
  kernel: WebAssembly.Module;
  /** The contents of the files in dictionaries/. */
  pretrained: string;
  preloaded: string;
  validation: string;
  languages: string;
}

/** `read` gets a path inside the built add-on. */
export async function loadAssets(read: (path: string) => Promise<Uint8Array>): Promise<ModelAssets> {
  const readDictionary = async (name: string) => new TextDecoder().decode(await read(`dictionaries/${name}`));
  const [kernel, pretrained, preloaded, validation, languages] = await Promise.all([
    read("kernel.wasm").then((bytes) => WebAssembly.compile(bytes as BufferSource)),
    readDictionary("pretrained.txt"),
    readDictionary("preloaded.json"),
    readDictionary("validation.json"),
    readDictionary("languages.txt"),
  ]);
  return { kernel, pretrained, preloaded, validation, languages };
}

/** Memoizes `create` by the identity of its `assets`. */
export function memoizeByAssets<Value>(create: (assets: ModelAssets) => Value): (assets: ModelAssets) => Value {
  const cache = new WeakMap<ModelAssets, Value>();
  return (assets) => {
    if (!cache.has(assets)) cache.set(assets, create(assets));
    return cache.get(assets) as Value;
  };
}

/** Splits each line of a dictionary file at its first space. */
export function parseEntries(dictionary: string): [head: string, rest: string][] {
  return dictionary
    .split("\n")
    .filter(Boolean)
    .map((line) => [line.slice(0, line.indexOf(" ")), line.slice(line.indexOf(" "))]);
}
