import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";

/** Returns the paths of the modules in `bundleName`, from the comment that esbuild writes above each. */
function listModules(bundleName) {
  return readFileSync(`dist/addon/${bundleName}`, "utf8").match(/(?<=^ *\/\/ )(?:src|node_modules)\/\S+$/gm) ?? [];
}

const allModules = readdirSync("dist/addon")
  .filter((name) => name.endsWith(".js"))
  .flatMap(listModules);

it.each([
  ["background.js", "src/evaluation/baselines/"],
  ["background.js", "src/evaluation/feature-ranking/"],
  ["background.js", "node_modules/fflate/"],
  ["options.js", "src/evaluation/baselines/"],
  ["options.js", "node_modules/email-providers/"],
])("%s does not contain %s, which another bundle does", (bundleName, directory) => {
  const isInDirectory = (path) => path.startsWith(directory);
  expect(listModules(bundleName).filter(isInDirectory)).toEqual([]);
  expect(allModules.some(isInDirectory)).toBe(true);
});
