// esbuild injects these exports for the globals `browser` and `messenger`, so that every call uses the polyfill.
export { default as browser, default as messenger } from "webextension-polyfill";
