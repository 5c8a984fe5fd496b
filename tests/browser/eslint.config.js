// eslint.config.js: the rules for all of the project's JavaScript; lint.sh runs it from the top.
"use strict";

const { configs } = require("@eslint/js");
const globals = require("globals");

const page = { ...globals.browser, irlens: "writable" };

module.exports = [
  configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" } },
  { files: ["templates/*.js"], languageOptions: { sourceType: "script", globals: page } },
  {
    files: ["tests/browser/*.js"],
    languageOptions: { sourceType: "commonjs", globals: { ...globals.browser, ...globals.node } },
  },
];
