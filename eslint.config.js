import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build*/"] },
    js.configs.recommended,
    { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
    { files: ["tools/viewer/*.js", "tools/adapters/browser_page.mjs"], languageOptions: { globals: globals.browser } },
];
