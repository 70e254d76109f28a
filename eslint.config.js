import js from "@eslint/js";
import globals from "globals";

const browserFiles = [
  "editor/web/**",
  "editor/browser/**",
  "integrations/**",
  "js/src/browser/**",
  "**/*.browser.js",
];

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  {
    rules: {
      curly: "error",
      eqeqeq: "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { ignores: browserFiles, languageOptions: { globals: globals.node } },
  { files: browserFiles, languageOptions: { globals: globals.browser } },
  { files: ["editor/browser/**"], languageOptions: { globals: { ...globals.worker, ASSETS: "readonly" } } },
  // These run in Node, and hand functions to a page.
  {
    files: ["tests/editor/**", "tests/vite/**", "tests/npm/**", "bench/*.js"],
    languageOptions: { globals: globals.browser },
  },
];
