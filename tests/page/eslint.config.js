// Run from the repository's root: `eslint -c tests/page/eslint.config.js crates playground/site tests/page`.
import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

export default [
  { files: ["**/*.js"], ...js.configs.recommended },
  { files: ["crates/**/*.js", "playground/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.css"], language: "css/css", ...css.configs.recommended },
  // Its colours are declared in the player's sheet.
  { files: ["playground/**/*.css"], rules: { "css/no-invalid-properties": ["error", { allowUnknownVariables: true }] } },
];
