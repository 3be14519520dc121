import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lintFiles } from "../../../../tools/testing/lint.ts";

const flat = (...layers) => ({ "eslint.config.js": `export default [\n${layers.join(",\n")}];`, "src/a.ts": "" });
const rules = (values, rest = {}) => JSON.stringify({ rules: values, ...rest });
const ANY = "@typescript-eslint/no-explicit-any";
const NO_ANY = rules({ [ANY]: "error" });
const NO_MOMENT = rules({ "no-restricted-imports": ["error", { name: "moment", message: "Use dayjs." }] });
const python = (text) => ({ "pyproject.toml": text, "app/a.py": "" });

async function lint(files, text) {
  const { findings } = await lintFiles({ "CLAUDE.md": text, ...files });
  return findings.filter(({ kind }) => kind === "enforced" || kind === "against-linter");
}

/** Files, then the lines that are enforced, against the linter, and neither. */
const CASES = {
  "flat ESLint": [
    flat(NO_ANY, rules({ "no-var": 2, "no-debugger": "warn", "no-console": ["error", { allow: ["warn"] }] })),
    ["Never use `any`.", "- **No `any`** - use `unknown` instead", "Avoid `var` and `any`.", "No `console.log`."],
    ["Log with `console.log`."],
    ["No `debugger`.", "No `console.*`.", "Never use `any`; parse input with zod.", "Avoid `any` and enums."],
  ],
  "a preset": [
    {
      "eslint.config.ts": `import ts from "typescript-eslint";
        const base: unknown[] = [...ts.configs.strict];
        export default ts.config(...base, { rules: { "@typescript-eslint/ban-ts-comment": "off" } });`,
    },
    ["No non-null assertions."],
    [],
    ["Never use `@ts-ignore`.", "No floating promises."],
  ],
  "a layer that cannot be seen": [flat(NO_ANY, "...more()"), [], [], ["Never use `any`."]],
  "a computed severity": [flat(`{ rules: { "${ANY}": ci ? "error" : "off" } }`), [], [], ["Never use `any`."]],
  "a rule for other files": [flat(rules({ [ANY]: 2 }, { files: ["lib/**"] })), [], [], ["Never use `any`."]],
  "legacy ESLint": [
    { ".eslintrc.yml": "extends: eslint:recommended\nrules:\n  quotes: [error, single]\n", "a.js": "" },
    ["No `debugger` statements.", "Use single quotes."],
    ["Use double quotes."],
    ["# Commit messages\n\nUse double quotes.", "Avoid:\n\n- Double quotes\n- Long names"],
  ],
  "a banned import": [
    flat(NO_MOMENT),
    ["Never use `moment`.", "Use `dayjs` instead of `moment`."],
    ["Format dates with `moment`.", "Use `moment`, not `dayjs`.", "- **Dates:** use `moment`"],
    ["Old pages use `moment`.", "Never format dates with `moment`.", "# Don't\n\n- Use `moment`", "Use `luxon`."],
  ],
  oxlint: [{ ".oxlintrc.jsonc": `// a\n{"categories": {"correctness": "error"},}` }, ["No unused imports."], [], [
    "Do not remove unused imports.",
  ]],
  Biome: [
    {
      "biome.json": JSON.stringify({
        formatter: { indentStyle: "space", indentWidth: 4 },
        linter: { rules: { style: { useImportType: { level: "error" }, noEnum: "warn" } } },
      }),
    },
    ["Use `import type`.", "4-space indentation"],
    ["Indent with tabs."],
    ["No enums."],
  ],
  Prettier: [
    { ".prettierrc": "semi: false\nsingleQuote: true\nprintWidth: 100\n", "a.ts": "" },
    ["No semicolons, single quotes", "Max line length: 100", "Use 2 spaces, not tabs."],
    ["Always use semicolons.", "Keep lines under 120 characters."],
    [
      "Tabs: 2 spaces",
      "Semicolons: no",
      "Do not omit semicolons here.",
      "Keep lines under 80 characters.",
      "Use single quotes in SQL.",
      "# Python\n\nUse single quotes.",
    ],
  ],
  "two languages": [{ ".prettierrc": '{"useTabs": true}', "a.ts": "", "b.py": "" }, [], [], ["Use tabs."]],
  tsconfig: [
    { "tsconfig.json": '{"extends": "./base"}', "base.json": '{"compilerOptions": {"strict": true}}', "a.ts": "" },
    ["TypeScript strict mode enabled", "No implicit any."],
    [],
    ["Never use `any`.", "Strict mode is not enabled."],
  ],
  Vitest: [
    {
      "vitest.config.ts": `export default defineConfig({
        test: { coverage: { thresholds: { lines: 90, functions: 90, branches: 90, statements: 90 } } } });`,
    },
    ["Maintain at least 90% test coverage."],
    ["Coverage target: 70%"],
    ["Coverage target: 95%"],
  ],
  Ruff: [
    python(`[tool.ruff]\nline-length = 99\n[tool.ruff.lint]\nselect = ["E", "T20", "B", "TID"]\nignore = ["B006"]
      [tool.ruff.lint.flake8-tidy-imports.banned-api]\n"requests".msg = "Use httpx."`),
    ["No bare `except`.", "Never use `print()`.", "Line length 99"],
    ["Fetch pages with `requests`."],
    ["No mutable default arguments.", "No commented-out code.", "No unused imports."],
  ],
  "golangci-lint": [
    {
      "a.go": "",
      ".golangci.yml": `version: "2"\nlinters:\n  enable: [nakedret, depguard]\n  disable: [errcheck]
  settings: {depguard: {rules: {main: {deny: [{pkg: io/ioutil, desc: Use os.}]}}}}`,
    },
    ["No naked returns."],
    ["Read files with `io/ioutil`."],
    ["Check all errors."],
  ],
};

for (const [name, [files, ...groups]] of Object.entries(CASES)) {
  describe(name, () => {
    [["enforced"], ["against-linter"], []].forEach((kinds, at) => {
      for (const text of groups[at]) {
        it(`${kinds[0] ?? "passes"}: ${JSON.stringify(text)}`, async () => {
          assertEquals((await lint(files, text)).map(({ kind }) => kind), kinds);
        });
      }
    });
  });
}

describe("findings from linters", () => {
  it("cites the config's line and cuts the rule, however the config was saved", async () => {
    const config = `\ufeffexport default [\r\n\r\n${NO_ANY}];\r\n`;
    const [{ message, fix }] = await lint({ "eslint.config.js": config }, "# A\n\n- Never use `any`.\n- Ask Sam.");
    assertStringIncludes(message, "eslint.config.js:3");
    assertEquals(fix, { action: "cut", line: 3, end: 3 });
  });
  it("cuts nothing that is still needed, or that other lines lean on", async () => {
    const exempt = { ...flat(NO_ANY, rules({ [ANY]: 0 }, { files: ["**/*.test.ts"] })), "src/a.test.ts": "" };
    for (
      const [files, text] of [
        [exempt, "Never use `any`."],
        [flat(NO_ANY), "Mind these:\n\n- Ask Sam.\n- Never use `any`."],
        [flat(NO_ANY), "1. Never use `any`.\n2. Ask Sam."],
      ]
    ) assertEquals((await lint(files, text)).map(({ fix }) => fix), [undefined], text);
    assertEquals(
      await lint(flat(rules({ "no-eval": 2 })), "# Security\n\nNever use `eval`."),
      [],
      "a safety rule stays",
    );
  });
  it("holds each folder's file to the rules of that folder", async () => {
    const lifted = rules({ "no-restricted-imports": "off" }, { files: ["web/**"] });
    const files = { ...flat(NO_MOMENT, lifted), "web/a.ts": "", "web/CLAUDE.md": "Use `moment`." };
    const found = await lint({ ...files, "src/CLAUDE.md": "Format dates with `moment`." }, "# A");
    assertEquals(found.map(({ file }) => file), ["src/CLAUDE.md"]);
  });
  it("flags a banned import at the top, unless the rule is about where the ban is lifted", async () => {
    const files = {
      ...flat(NO_MOMENT, rules({ "no-restricted-imports": 0 }, { files: ["admin/**"] })),
      "admin/a.ts": "",
    };
    assertEquals((await lint(files, "Use `moment`.")).length, 1);
    assertEquals(await lint(files, "# Admin pages\n\nUse `moment`."), []);
    const scoped = (glob) => ({
      ...files,
      ".claude/rules/a.md": `---\npaths: ["${glob}"]\n---\nUse `.concat("`moment`."),
    });
    assertEquals([(await lint(scoped("admin/**"), "# A")).length, (await lint(scoped("src/**"), "# A")).length], [
      0,
      1,
    ]);
  });
  it("ranks advice that fails the linter first", async () => {
    const { findings } = await lintFiles({ ...flat(NO_MOMENT), "CLAUDE.md": "@gone.md\n\nUse `moment`." });
    assertEquals(findings.map(({ kind }) => kind), ["against-linter", "dead-import"]);
  });
  for (
    const text of [
      "export default [",
      "const a = [a]; export default a",
      `const a = [${NO_ANY}]; a.pop(); export default a`,
    ]
  ) {
    it(`says that it skipped ${text}`, async () => {
      const { findings, skipped } = await lintFiles({ "eslint.config.js": text, "CLAUDE.md": "Never use `any`." });
      assertEquals([findings, skipped.filter(({ why }) => why.includes("eslint.config.js")).length], [[], 1]);
    });
  }

  it("reads an empty tsconfig.json, as tsc does", async () => {
    const { findings, skipped } = await lintFiles({ "tsconfig.json": "\n", "CLAUDE.md": "Use strict mode." });
    assertEquals([findings, skipped], [[], []]);
  });
});
