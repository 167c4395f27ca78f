import js from "@eslint/js";
import globals from "globals";

const SUPPLIED_BY_THE_BUNDLER = [
  ...["PAGE_WASM", "SMALL_ENGINE_WASM", "FULL_ENGINE_WASM", "API_WASM", "STYLES", "SMALL_WORKER", "FULL_WORKER"],
  ...["SITE_ASSETS", "SITE_VERSION"],
];

export default [
  { ignores: ["dist", "**/target", "test-results"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["www/**/*.js"],
    languageOptions: {
      globals: {
        ...globals.browser,
        ...globals.worker,
        ...Object.fromEntries(SUPPLIED_BY_THE_BUNDLER.map((name) => [name, "readonly"])),
      },
    },
  },
  // Tests and benchmarks run in Node and hand functions to a browser.
  { ignores: ["www/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
