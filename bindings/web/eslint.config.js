import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
  // These hand functions to the browser.
  { files: ["tests/{page,visits,puzzles.test}.js", "tools/measure.js"], languageOptions: { globals: globals.browser } },
];
