import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { join } from "@std/path";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../../../tools/testing/task_drafts.ts";
import { openRoot } from "../../base/store/root.ts";
import { placeTask, writeTask } from "../../cases/task/task.ts";
import { harnessAt } from "../../host/harness/harness.ts";
import { writeSeeds } from "../../host/scratch.ts";
import { readLedger } from "../../rules/ledger/ledger.ts";
import { sessionOf } from "../testdata/session.ts";
import { Comparison } from "./comparison.ts";
import { readEdit } from "./edit.ts";
import { commitTree, readVersion, workingTree } from "./version.ts";

const RULE = "- Spell colour the British way.\n";
const OTHER = "- Prefer small functions.\n";
const SAFE = "- Never force-push to main.\n";

/** Commits `before`, lays `now` over it, and reads both. Null deletes a file, and `[target]` is a link. */
async function edited(before, now, project = "") {
  const box = new Sandbox();
  const home = shareHome(box);
  const write = (files) => {
    for (const [name, text] of Object.entries(files)) {
      box.write({ [name]: typeof text === "string" ? text : "" });
      if (typeof text !== "string") Deno.removeSync(box.path(name));
      if (Array.isArray(text)) Deno.symlinkSync(text[0], box.path(name));
    }
  };
  write(before);
  for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]]) await box.git(...args);
  write(now);
  const ledger = readLedger(openRoot(join(box.dir, project)));
  const versions = {
    before: await readVersion(await commitTree(box.dir, "HEAD"), join(box.base, "before"), project),
    now: await readVersion(await workingTree(box.dir), join(box.base, "now"), project),
  };
  const comparison = new Comparison(ledger, versions, readEdit(ledger, versions.before, versions.now));
  const dispose = () => [home[Symbol.dispose](), box[Symbol.dispose]()];
  return { box, comparison, [Symbol.dispose]: dispose };
}

describe("readEdit", () => {
  const main = (text) => ({ "CLAUDE.md": text });
  const scoped = (glob) => ({ ".claude/rules/a.md": `---\npaths: ["${glob}"]\n---\n${RULE}` });
  for (
    const [name, before, now, expected, project] of [
      [
        "a new layout",
        main(`# A\n${RULE}${OTHER}`),
        main(
          "\uFEFF## A\r\n\r\n* Prefer **small**\r\n   functions.\r\n* Spell _colour_ the British way.\r\n\r\n<!-- x -->",
        ),
        null,
      ],
      ["a paragraph made a list", main("Be brief. Be kind.\n"), main("- Be brief.\n- Be kind.\n"), null],
      ["a move into an import", main(RULE + OTHER), { ...main(`${OTHER}\n@docs/a.md\n`), "docs/a.md": RULE }, null],
      ["a rename behind a link", main(RULE), { "AGENTS.md": RULE, "CLAUDE.md": ["AGENTS.md"] }, null],
      ["a link that stays", { "AGENTS.md": RULE, "CLAUDE.md": ["AGENTS.md"] }, {}, null],
      ["personal files", { ...main(`${RULE}\n@mine.md\n`), ".gitignore": "mine.md" }, {
        "CLAUDE.local.md": OTHER,
        "mine.md": SAFE,
      }, null],
      ["a glob", main("- Format `*.ts` files.\n"), main("- Format `.ts` files.\n"), ["CLAUDE.md:1 reworded"]],
      ["a heading", main(`# Do\n${OTHER}`), main(`# Do not\n${OTHER}`), ["CLAUDE.md:2 moved"]],
      ["a deleted file", main(RULE), main(null), ["CLAUDE.md:1 removed"]],
      ["a dropped import", { ...main("@a.md\n"), "a.md": "@b.md\n", "b.md": RULE }, { "a.md": "" }, ["b.md:1 removed"]],
      ["a file that hides another", { "AGENTS.md": RULE }, main(OTHER), ["AGENTS.md:1 removed"]],
      ["a move to a subfolder", main(RULE + OTHER), { ...main(OTHER), "src/CLAUDE.md": RULE }, ["CLAUDE.md:1 moved"]],
      ["an example", { "examples/a/CLAUDE.md": RULE, "examples/a/src/a.js": "" }, { "examples/a/CLAUDE.md": "" }, [
        "examples/a/CLAUDE.md:1 removed",
      ]],
      ["other paths", scoped("src/**"), scoped("lib/**"), [".claude/rules/a.md:4 moved"]],
      ["a file above the root", { ...main(RULE), "app/CLAUDE.md": OTHER }, main(""), ["../CLAUDE.md:1 removed"], "app"],
      ["a safety rule made a permission", main(SAFE), main("- Feel free to push to main.\n"), ["CLAUDE.md:1 removed"]],
      ["an added contradiction", main(RULE + OTHER), main(`${RULE}${OTHER}- Spell it color.\n`), [
        "CLAUDE.md:1 unchanged",
      ]],
    ]
  ) {
    it(`reads ${name}`, async () => {
      using lab = await edited(before, now, project);
      const { comparison } = lab;
      const found = comparison.results().map(({ rule }) => `${rule.file}:${rule.line} ${rule.change}`);
      assertEquals(comparison.isChanged ? found : null, expected);
    });
  }
});

describe("Comparison", () => {
  it("takes no prompt's word for a rule whose paths were widened", async () => {
    const scoped = (glob) => ({ ".claude/rules/a.md": `---\npaths: ["${glob}"]\n---\n${RULE}` });
    using lab = await edited(scoped("src/a/**"), scoped("src/**"));
    const { ledger, versions, edit } = lab.comparison;
    const check = { rule: edit.rules[0].id, words: edit.rules[0].words, ...scriptedCheck("answer", "colour", "color") };
    writeTask(
      placeTask(ledger.root, { name: "paint", prompt: "Label the paint.", workspace: null, checks: [check] }, false),
    );
    const comparison = new Comparison(ledger, versions, edit);
    assertEquals([comparison.price(), comparison.results()[0].why], [null, "it loads for other paths now"]);
  });

  for (const source of ["answer", "added"]) {
    it(`gives each side its own files and imports, for a check of the ${source}`, async () => {
      using lab = await edited(
        { "CLAUDE.md": `${OTHER}\n@docs/style.md\n`, "docs/style.md": RULE, "a.txt": "a\n" },
        { "CLAUDE.md": OTHER, "docs/style.md": null, ".claude/rules/new.md": "- Sign as Jo.\n" },
      );
      const { box, comparison } = lab;
      const free = { costUsd: 0, modelUsage: {}, failure: null };
      const seen = new Set();
      const client = {
        ask({ prompt }) {
          const draft = scriptedTasks(rulesToDraft(prompt), () => scriptedCheck(source, "colour", "color"));
          return Promise.resolve({ ...free, text: JSON.stringify(draft) });
        },
        run({ stage, copy }) {
          const dir = copy?.cwd ?? Deno.makeTempDirSync({ dir: box.base });
          writeSeeds(dir, stage.files);
          const loaded = harnessAt(dir).pieces.map(({ path }) => Deno.readTextFileSync(path)).join("");
          seen.add(["British", "small", "Jo"].filter((word) => loaded.includes(word)).join());
          const text = loaded.includes("British") ? "colour" : "color";
          Deno.writeTextFileSync(join(dir, "a.txt"), `${text}\n`);
          return Promise.resolve({ ...free, answer: { text, toolCalls: [], created: new Map() } });
        },
      };
      using session = sessionOf(comparison.history, client, { jobs: 3, budget: 60 });
      comparison.model = session.options.spender.model;
      await comparison.measure(session);
      assertEquals(comparison.results().map(({ rule, verdict }) => [rule.file, verdict]), [["docs/style.md", "lost"]]);
      assertEquals([[...seen], session.finished], [["small,Jo", "British,small"], 9]);
      assert(!(await box.git("status", "--short")).includes("a.txt"));
    });
  }
});
