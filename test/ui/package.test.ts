import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import english from "../../_locales/en/messages.json";
import manifest from "../../manifest.json";
import packageJson from "../../package.json";
import { collectSourceFiles } from "../../tools/build/source-archive.ts";
import { listFilesRecursively } from "../../tools/build/zip.ts";

const sources = listFilesRecursively("src")
  .filter((path) => !path.startsWith("cli/"))
  .map((path) => readFileSync(`src/${path}`, "utf8"))
  .join("\n");
const getPlaceholders = (messages) =>
  Object.fromEntries(
    Object.entries(messages).map(([key, { message }]) => [key, (message.match(/\{\w+\}/g) ?? []).sort()]),
  );

it.each(readdirSync("_locales"))(
  "the %s messages have the same keys and placeholders as the English ones",
  (locale) => {
    expect(getPlaceholders(JSON.parse(readFileSync(`_locales/${locale}/messages.json`, "utf8")))).toEqual(
      getPlaceholders(english),
    );
  },
);

it("every message key is used", () => {
  const referencingText = sources + JSON.stringify(manifest);
  expect(Object.keys(english).filter((key) => !new RegExp(`(\\b|_)${key}(\\b|_)`).test(referencingText))).toEqual([]);
});

it("the add-on has no permission to access the network, or to delete or send mail", () => {
  expect(manifest.content_security_policy.extension_pages).toMatch(/^default-src 'self';[^:*]*$/);
  expect(manifest.host_permissions).toBeUndefined();
  expect(manifest.permissions.filter((name) => /delete|compose|send|:|urls/i.test(name))).toEqual([]);
  expect(sources).not.toMatch(/innerHTML|dangerouslySet/);
});

it("the docs explain each permission", () => {
  const docs = readFileSync("docs/privacy.md", "utf8");
  expect(manifest.permissions.filter((name) => !docs.includes(`\`${name}\``))).toEqual([]);
});

it("the add-on and the npm package have one version, and the package installs no dependency", () => {
  expect(manifest.version).toBe(packageJson.version);
  expect(packageJson.dependencies).toBeUndefined();
});

it("the source archive has no archive, test or install hook, and states exact tool versions", () => {
  const files = collectSourceFiles("addon.xpi");
  expect(Object.keys(files)).toEqual(expect.arrayContaining(["tools/build/build.ts", "package-lock.json"]));
  expect(Object.keys(files).filter((path) => /^(test|bench)\/|\.test\.|\.(zip|gz)$|npmrc/.test(path))).toEqual([]);
  expect(Object.keys(JSON.parse(files["package.json"]).scripts)).toEqual(["build", "package"]);
  expect(String(files["README.md"])).toMatch(/Node \d+\.\d+\.\d+ and npm \d+\.\d+\.\d+/);
});
