// Run from client/editors, so that it covers the Node example too.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const sinks = ["showInformationMessage", "showWarningMessage", "showErrorMessage", "showQuickPick", "withProgress"];

export default defineConfig(
  { ignores: ["vscode/out"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { console: "readonly", process: "readonly" } },
    rules: { "max-len": ["error", 120], eqeqeq: "error" },
  },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }] },
  },
  {
    files: ["**/*.ts"],
    ignores: ["vscode/src/ui.ts"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...sinks.map((property) => ({ property, message: "Use ui.ts, which makes names plain text." })),
      ],
    },
  },
);
