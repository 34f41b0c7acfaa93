import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "build/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["site/build.js", "tests/**"], languageOptions: { globals: globals.node } },
];
