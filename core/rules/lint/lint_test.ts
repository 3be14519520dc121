import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lintLines as lint } from "../../../tools/testing/lint.ts";

const PROJECT = {
  "src/app.ts": "",
  "docs/empty.md": "",
  "docs/style.md": "- Indent the code with tabs.",
  "web/src/page.ts": "",
  "web/package.json": '{"scripts": {"dev": ""}}',
  "package.json": '{"scripts": {"build": ""}}',
  ".gitignore": "*.gen.ts\n",
  "hook.sh": "",
  ".claude/notes.txt": "",
};

describe("rule files", () => {
  const WRONG = {
    "dead-import": ["See @docs/gone.md.", "@./gone", "@docs/", "@docs/empty.md", "@src/gone.ts"],
    "missing-path": ["Errors are in `src/errors.ts:12`.", "Read [the guide](docs/guide.md#top).", "See `src/old/`."],
    "missing-script": ["Run `npm run lint`.", "Run `yarn test:unit`.", "Run `npm run build && npm test`."],
    vague: ["Follow best practices.", "- **Write clean, maintainable code**", "Be careful with the database."],
    enforced: ["Never use em dashes.", "- Don't use long dashes"],
  };
  for (const [kind, texts] of Object.entries(WRONG)) {
    for (const text of texts) {
      it(`finds ${kind}: ${text}`, async () => {
        assertEquals(await lint({ ...PROJECT, "CLAUDE.md": `---\r\na: b\r\n---\r\n# Rules\r\n\r\n${text}\r\n` }), [
          `6 ${kind}`,
        ]);
      });
    }
  }

  const SOUND = [
    "Ask @alice about @types/node, @solana/web3.js and a@b.md, or `@gone.md`. @~/mine.md @CLAUDE.local.md",
    "See `src/page.ts`, `src/app.js`, `lib/a.ts`, `src/api.gen.ts`, `src/*.ts`, `src/foo.ts` and `docs/update`.",
    "Create `src/plan.md` first.",
    "- Each decision is in `docs/0001-title.md`.\n- Tests mirror the source: `src/cart.ts` has `src/cart_test.ts`.",
    "- Reports go in `docs/reports/`.\n- Put migrations under `src/migrations/`.\n- It is served at `docs/api.html`.",
    "Plans are in `docs/SESSION_ID/plan.md`, and hooks in `.claude/settings.json`.",
    "Run `npm run dev`, `yarn tsc`, `pnpm install`, `npm run <name>` and `deno task ok`.",
    "Never run `npm run deploy`.",
    "```sh\ncd ../other\nnpm run start\n```",
    "Write clean code: no function over 40 lines.",
    "Be careful with `rm`.",
    "Never use em dashes or emoji.",
    "Never read `.env` files.",
    "Never force-push to main.",
    "Do not edit credentials.",
    "Do not leave conflict markers.",
    "# A\n\n- Run the tests first.\n\n# B\n\n- Run the tests first.",
    "- Always delete with `branch -d`.\n- Always delete with `branch -D`.",
  ];
  for (const text of SOUND) {
    it(`passes ${JSON.stringify(text)}`, async () => assertEquals(await lint({ ...PROJECT, "CLAUDE.md": text }), []));
  }

  it("finds a script in a shell block", async () => {
    assertEquals(await lint({ ...PROJECT, "CLAUDE.md": "```sh\nnpm run build\npnpm run gone # x\n```" }), [
      "3 missing-script",
    ]);
  });
  it("finds a rule that another loaded file has", async () => {
    assertEquals(await lint({ ...PROJECT, "CLAUDE.md": "@docs/style.md\n\nIndent the code with **tabs**" }), [
      "1 duplicate",
    ]);
  });
  it("does not hold the user's rules to one project's files and gates", async () => {
    assertEquals(await lint({ ...PROJECT, "~/.claude/CLAUDE.md": "Never use em dashes.\n\nSee `src/gone.ts`." }), []);
  });
  it("names a file that is not text", async () => {
    assertEquals(await lint({ "CLAUDE.md": new Uint8Array([0xff, 0xfe, 0x41]) }), ["1 unreadable"]);
  });
});

describe("settings", () => {
  const inSettings = (value, options) => lint({ ...PROJECT, ".claude/settings.json": JSON.stringify(value) }, options);
  const hook = (event, matcher, handler = {}) => ({
    hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: "true", ...handler }] }] },
  });
  const running = (command) => hook("Stop", undefined, { command });
  const WRONG = {
    "dead-hook": [
      hook("PreToolUs"),
      ...["bash", "Edit|Writ", "Bash(git *)", "*Edit", "mcp__github"].map((matcher) => hook("PreToolUse", matcher)),
      ...["Write(*.py)", "Edit:*.ts"].map((matcher) => hook("PostToolUse", matcher)),
      hook("SessionStart", "Startup"),
      hook("Stop", "", { timeout: "5" }),
      hook("Stop", "", { type: "prompt" }),
      { hooks: [] },
      hook("Stop", "", { if: "Bash(git *)" }),
      hook("Stop", "", { command: "$HOME/a", args: [] }),
      { hooks: { Stop: [{ type: "command", command: "true" }] } },
      ...['"$CLAUDE_PROJECT_DIR"/gone.sh', "./hook.sh", "sh gone.sh", "no-such-program x"].map(running),
    ],
    "dead-permission": [
      ...["Write(src/**)", "Glob(a)", "bash(ls)", "Bash(ls", "Bash()", "WebFetch(**)", "mcp__a__b(x)", 1]
        .map((rule) => ({ deny: [rule] })),
      ...["git status", "ls", "*", "mcp__a__b(*)", "Read(src:*)", "Bash(:*)", "Read(/etc/hosts)"]
        .map((rule) => ({ allow: [rule] })),
      { allow: ["Read", "Read"] },
      { deny: ["Bash(git:*)"], allow: ["Bash(git status)"] },
      { ask: ["Edit(src/**)"], allow: ["Edit(src/**)"] },
      { deny: ["Bash(git\u00a0push)"] },
    ].map((permissions) => ({ permissions })),
  };
  for (const [kind, values] of Object.entries(WRONG)) {
    for (const value of values) {
      it(`finds ${kind}: ${JSON.stringify(value)}`, async () => assertEquals(await inSettings(value), [`1 ${kind}`]));
    }
  }

  const SOUND = [
    ...["*", "", "Edit, Write", "Bash|bash", "mcp__a__.*", "NewTool", "Edit(or)?", "Edit(.*)", "Bash:*"].map((one) =>
      hook("PreToolUse", one)
    ),
    hook("Stop", "Bash"),
    ...['sh "$CLAUDE_PROJECT_DIR"/hook.sh', "test -x ./a && ./a", "$TOOL/a", "A=1 true", "sh -c true", "exit 0"].map(
      running,
    ),
    ...[
      { deny: ["Write", "Edit(.env)", "WebFetch(domain:a.com)", "mcp__a", "*", "Edit(/tmp/**)"] },
      { ask: ["Edit"], allow: ["Edit(src/**)"] },
      { deny: ["Bash(touch:*)"], ask: ["Bash(touch ran)"] },
      { deny: ["Bash(npm run test:*)", "Bash(git push:*)"], allow: ["Bash(npm run test:unit)", "Bash(git:*)"] },
    ].map((permissions) => ({ permissions })),
  ];
  for (const value of SOUND) {
    it(`passes ${JSON.stringify(value)}`, async () => assertEquals(await inSettings(value), []));
  }

  it("looks for no program outside the project in CI", async () => {
    assertEquals(await inSettings(running("no-such-program"), { ci: true }), []);
  });
  it("gives the line of an entry, and of a syntax error", async () => {
    const text = JSON.stringify({ env: {}, permissions: { allow: [], deny: ["Read(a)", "Write(a)"] } }, null, 2);
    assertEquals(await lint({ ".claude/settings.json": text }), ["7 dead-permission"]);
    assertEquals(await lint({ ".claude/settings.json": '{\n"a": 1,\n}' }), ["3 unreadable"]);
    assertEquals(await lint({ ".claude/settings.json": '{\n"statusLine":\n{},\n"model": null}' }), [
      ...["3 unreadable", "3 unreadable", "4 unreadable"],
    ]);
  });
});
