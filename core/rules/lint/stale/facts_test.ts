import { assert, assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lintBox, lintFiles } from "../../../../tools/testing/lint.ts";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";

const KINDS = /^(?:missing-(?:script|name|agent)|stale-)/;
const ours = ({ findings }) => findings.filter(({ kind }) => KINDS.test(kind));
const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
const agent = (name) => `---\nname: ${name}\ndescription: Reviews.\n---\nReview.\n`;

const PROJECT = {
  "package.json":
    '{"name": "shop", "version": "2.1.0", "scripts": {"build": ""}, "dependencies": {"react": "^19.0.0"}}',
  "web/package.json": '{"name": "@shop/web", "scripts": {"dev": ""}}',
  "deno.json": '{"tasks": {"ok": ""}}',
  "go.mod": "module shop\n\ngo 1.24\n",
  Makefile: "setup:\n\techo\ntest: setup\n",
  justfile: "check:\n  echo\n",
  "src/form.ts": "export class Form { required(k: string) {} }",
  "src/cart.ts":
    "export function addItem() {}\nexport function dropItem() {}\n// --format json yaml\nconst max_rows = 1;",
  ".claude/agents/ui-reviewer.md": agent("ui-reviewer"),
};

/** Each text is one rule file, so that one repository serves a whole table. */
async function lintEach(texts) {
  const files = texts.map((text, at) => [`.claude/rules/${at}.md`, `${text}\n`.replaceAll("\n", "\r\n")]);
  const findings = ours(await lintFiles({ ...PROJECT, ...Object.fromEntries(files) }));
  return texts.map((text, at) => [text, findings.filter(({ file }) => file.endsWith(`/${at}.md`))]);
}

async function commit(box) {
  await box.git("add", "-A");
  await box.git("-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "change");
  return (await box.git("rev-parse", "HEAD")).slice(0, 7);
}

async function repositoryOf(files) {
  const box = new Sandbox({ ...PROJECT, ...files });
  await box.git("init", "--quiet");
  await commit(box);
  return box;
}

describe("facts of a rule file", () => {
  it("takes neither a platform's constant nor a sample of style for the project's code", async () => {
    const sample = fence("ts", 'import { sumItems } from "./cart.ts";');
    using box = await repositoryOf({
      "compose.yml": "cap_add: [SYS_PTRACE]\nenvironment: [SHOP_PORT]",
      "src/port.ts": "env.SHOP_PORT",
      "CLAUDE.md": `It needs \`SYS_PTRACE\`.\n\nIt reads \`SHOP_PORT\`.\n\n## Code style\n\n${sample}\n`,
    });
    box.write({ "compose.yml": "", "src/port.ts": "" });
    await commit(box);
    assertEquals(ours(await lintBox(box)).map(({ line }) => line), [3]);
  });

  it("reports what the repository disproves, with the evidence", async () => {
    const WRONG = {
      "Set up with `make bootstrap`.": "Makefile has no target bootstrap.",
      [fence("sh", "CI=1 make -j4 setup lint V=1 # both")]: "Makefile has no target lint.",
      "Set up:\n\n    make bootstrap": "Makefile has no target bootstrap.",
      "Run `make types` if you change one.": "Makefile has no target types.",
      "Run `just deploy now`.": "justfile has no recipe deploy.",
      "Run `deno task fmt`.": "deno.json has no task fmt.",
      "Run `pnpm --filter @shop/web run build`.": "web/package.json has no script build.",
      "Run `npm run build -w web`.": "web/package.json has no script build.",
      "Run `yarn workspace @shop/web test:unit`.": "web/package.json has no script test:unit.",
      "Run `cd web && npm run build`.": "web/package.json has no script build.",
      [`Use \`Form\`:\n\n${fence("ts", 'const sku = form.mustGet("sku");')}`]:
        "mustGet is in no source file, so the class in src/form.ts has no such member.",
      "Totals come from `sumItems()` in `src/cart.ts`.": "sumItems is in no source file, not even src/cart.ts.",
      "- `cart.ts` - Helpers (`addItem`, `sumItems`), which never throw":
        "sumItems is in no source file, not even cart.ts.",
      [fence("ts", 'import { addItem, sumItems } from "./cart";')]:
        "sumItems is in no source file, so ./cart has no such export.",
      [fence("ts", ["addItem", "dropItem", "sumItems"].map((name) => `export function ${name}(): void`).join("\n"))]:
        "sumItems is in no source file, though addItem and dropItem, listed with it, are.",
      [fence("sh", "shop list [--format <json|yaml|csv>]")]:
        "csv is in no source file, though json and yaml, listed with it, are.",
      "Hand schema changes to the **db-reviewer** agent.":
        "The project, your folder and your plugins have no agent db-reviewer, though there is ui-reviewer.",
      "Current version: 1.4.0.": "It gives the version as 1.4.0, but package.json has 2.1.0.",
      "- Built with React 18": "It says React 18, but package.json has ^19.0.0.",
      "- Language: Go 1.21": "It says Go 1.21, but go.mod has >=1.24.",
      "`src/` holds 12 TypeScript files.": "It says 12 TypeScript files, but src/ has 2.",
      [fence("", "shop/\n├── src/  # Code (9 files)\n├── web/  # 1 files\n└── Makefile")]:
        "It says 9 files, but src/ has 2.",
      "There are about 40 files in `src/`.": "It says about 40 files, but src/ has 2.",
    };
    const found = await lintEach(Object.keys(WRONG));
    assertEquals(
      found.map(([text, findings]) => [text, findings.map(({ message }) => message).join(" | ")]),
      Object.entries(WRONG),
    );
  });

  it("is silent where another reading is open", async () => {
    const found = await lintEach([
      "Run `make setup test`, `make src`, `make -f other.mk all`, `make <target>` and `just check`.",
      fence("", "make sure that it builds\njust ask first"),
      fence("sh", "git clone https://example.com/a\ncd a\nmake all"),
      "In `../site/`, run `make serve`.",
      "Run `npm run dev`, `deno task build`, `pnpm --filter './apps/*' run e2e` and `npm run e2e --if-present`.",
      "Call `useTransition()`, `doSomething()`, `MyClass` and `client.sendMail()`. Set `AWS_PROFILE`.",
      "The limit is `maxRows` in `src/cart.ts`.",
      "It was formerly `sumItems()` in `src/cart.ts`.",
      "Add `sumItems()` in `src/cart.ts`.",
      fence("ts", 'import { useId } from "react";\nfunction sumItems() {}\nsumItems();'),
      fence("sh", "other list --format <json|yaml|csv>"),
      "Use the **ui-reviewer** agent, the `general-purpose` agent, `/review` and the `kit:db-reviewer` agent.",
      "The **db-reviewer** agent comes from a plugin.",
      "Current version: 2.1.0. Built with React 19 and Go 1.25.",
      "Needs React 18+. Go 1.21 or later.",
      "Version: 1.0.0",
      "## Postgres\n\nCurrent version: 15.2.0",
      fence("sh", "./release 1.4.0"),
      "## Changelog\n\nCurrent version: 1.4.0. `src/` holds 12 files.",
      "- 2024-05-01: React 18, with 12 files in `src/`",
      "`src/` holds 2 files. There are about 3 files in `src/`, and 1+ files in `src/`.",
      "## Under `lib/`\n\n- `src/` - Code (9 files)",
      "Keep at most 10 files in `src/`.",
    ]);
    assertEquals(found.filter(([, findings]) => findings.length > 0), []);
  });

  it("gives a fix only where there is one right edit", async () => {
    const FIXES = {
      "Current version: v1.4.0": { action: "replace", line: 1, from: "1.4.0", to: "2.1.0" },
      "`src/` holds 12 files.": { action: "replace", line: 1, from: "12", to: "2" },
      "- `make documentation` - Writes the manual": { action: "cut", line: 1, end: 1 },
      "- `make documentation` - Writes the manual\n  - Takes a minute": undefined,
      "- `make tests` - Runs them": undefined,
      "- Run `make documentation` before a release": undefined,
      "Current version: 1.4.0 (May 2024)": undefined,
    };
    const found = await lintEach(Object.keys(FIXES));
    assertEquals(found.map(([text, [{ fix }]]) => [text, fix]), Object.entries(FIXES));
  });

  it("names the commit that removed a name, and is silent on a line written since, in any language", async () => {
    using box = await repositoryOf({
      "src/tax.ts": "export const TAX_RATE = 1, roundTax = 2; // DevOps",
      "CLAUDE.md": "Nimm `TAX_RATE`. Frag DevOps.\n\nRunde mit `roundTax`.\n",
    });
    box.write({ "src/tax.ts": "" });
    const hash = await commit(box);
    box.write({ "CLAUDE.md": "Nimm `TAX_RATE`. Frag DevOps.\n\nFrüher gab es `roundTax`.\n" });
    await commit(box);
    assertEquals(ours(await lintBox(box)).map(({ message }) => message), [
      `TAX_RATE is in no source file. It was in src/tax.ts until commit ${hash}.`,
    ]);
  });

  it("follows a line through a rename of its file and an edit of its far end", async () => {
    const line = "Round with `roundTax`, since the books are kept in whole cents everywhere";
    using box = await repositoryOf({ "src/tax.ts": "roundTax", "AGENTS.md": line });
    box.write({ "src/tax.ts": "", "AGENTS.md": `${line} in the shop.` });
    const hash = await commit(box);
    await box.git("mv", "AGENTS.md", "CLAUDE.md");
    await commit(box);
    assertEquals(ours(await lintBox(box)).map(({ message }) => message.slice(-8)), [`${hash}.`]);
  });

  it("names the commit that removed an agent, a skill or a command, unless the user has it", async () => {
    const paths = ["agents/sql-tuner.md", "skills/ship/SKILL.md", "commands/tidy.md", "agents/mine-now.md"];
    using box = await repositoryOf({
      ...Object.fromEntries(paths.map((path) => [`.claude/${path}`, "Text."])),
      "CLAUDE.md":
        "- `sql-tuner`: slow queries\n- Use the `ship` skill\n- Tippe `/tidy`\n- Ask mine-now\n- We ship tidy code\n",
    });
    for (const path of paths) Deno.removeSync(box.path(`.claude/${path}`));
    const hash = await commit(box);
    box.write({ "~/.claude/agents/mine-now.md": agent("mine-now") });
    assertEquals(ours(await lintBox(box)).map(({ message, fix }) => [message, fix?.action]), [
      [`The agent sql-tuner is gone: commit ${hash} removed .claude/${paths[0]}.`, "cut"],
      [`The skill ship is gone: commit ${hash} removed .claude/${paths[1]}.`, undefined],
      [`The command tidy is gone: commit ${hash} removed .claude/${paths[2]}.`, undefined],
    ]);
  });

  it("takes `pnpm x` for a script when the manifest once had it", async () => {
    const manifest = (scripts) => ({ "package.json": JSON.stringify({ scripts }, null, 2) });
    using box = await repositoryOf({
      ...manifest({ lint: "eslint .", tsc: "tsc -b", audit: "node audit.js" }),
      "CLAUDE.md": "Run `pnpm lint`, `pnpm tsc`, `pnpm audit` and `yarn vitest`.\n",
    });
    box.write(manifest({}));
    await commit(box);
    assertEquals(ours(await lintBox(box)).map(({ message }) => message), ["package.json has no script lint."]);
  });

  it("takes a bare version for the project's when the manifest once had it", async () => {
    const manifest = (version) => ({ "api/pyproject.toml": `[project]\nname = "api"\nversion = "${version}"\n` });
    using box = await repositoryOf({ ...manifest("0.3.0"), "api/CLAUDE.md": "**Version**: 0.3.0\n" });
    box.write(manifest("0.4.0"));
    await commit(box);
    assertMatch(ours(await lintBox(box))[0].message, /0\.3\.0, but api\/pyproject\.toml has 0\.4\.0/);
  });

  it("says what it could not check", async () => {
    using box = new Sandbox({
      ...PROJECT,
      "package.json": "{",
      Makefile: "include more.mk\n",
      "CLAUDE.md":
        "Run `npm run lint` and `make all`.\n\nSee `sumItems()` in `src/cart.ts`.\n\nCurrent version: 1.4.0\n",
    });
    const result = await lintBox(box);
    assertEquals(ours(result), []);
    for (const kind of ["missing-script", "missing-name", "stale-version"]) {
      assert(result.skipped.some(({ check }) => check === kind), kind);
    }
  });
});
