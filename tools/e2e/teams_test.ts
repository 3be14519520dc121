import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../core/base/errors.ts";
import { readLedger } from "../../core/rules/ledger/ledger.ts";
import { placeRules, readRuleFiles } from "../../core/rules/files/rule_files.ts";
import { openRoot } from "../../core/base/store/root.ts";
import { Sandbox } from "../testing/sandbox.ts";

async function commit(box, clone) {
  await box.git("-C", clone, "add", ".");
  await box.git("-C", clone, "commit", "-m", "Change");
}

/** Makes the clones `a` and `b`, after `prepare` has run in `a`. */
async function twoClones(box, prepare) {
  box.write({ "a/CLAUDE.md": "# Rules\n" });
  await box.git("init", "-b", "main", "a");
  await prepare?.();
  await commit(box, "a");
  await box.git("clone", "a", "b");
}

const words = (tag) => `No ${tag}.\n\nNot even a little ${tag}.`;
const log = (box, clone, tag) => box.ok("--root", clone, "log", `no ${tag}`, "--tag", tag, "--consequence", `${tag}!`);

async function addRule(box, clone, id, tag, target) {
  await box.ok("--root", clone, "case", id, "--prompt", "Write.", "--forbid", tag);
  await box.ok("--root", clone, "integrate", id, "--route", "important", "--rule", words(tag), "--target", target);
  await commit(box, clone);
}

const pull = (box) => box.exec(["git", "-C", "a", "pull", "--no-rebase", "--no-edit", "../b", "main"]);

function placed(box, targets) {
  const root = openRoot(box.path("a"));
  const { own } = placeRules(readLedger(root), readRuleFiles(root, targets));
  return own.map(({ rule, block }) => [rule.id, rule.tag, block.cases.join(), block.text]);
}

describe("two clones that each add a rule", () => {
  it("merge with no conflict", async () => {
    using box = new Sandbox();
    await twoClones(box, async () => {
      for (const tag of ["emoji", "slang"]) await log(box, "a", tag);
    });
    await addRule(box, "a", "0001", "emoji", "CLAUDE.md");
    await addRule(box, "b", "0002", "slang", "AGENTS.md");
    assertEquals((await pull(box)).code, 0);
    assertEquals(placed(box, ["CLAUDE.md", "AGENTS.md"]), [
      ["R0001", "emoji", "0001", words("emoji")],
      ["R0002", "slang", "0002", words("slang")],
    ]);
    assertEquals(await box.ok("--root", "a", "pending"), "nothing pending\n");
    assertEquals(await box.git("-C", "a", "status", "--porcelain"), "");
  });

  it("are refused where they took the same id, until one rule is given another", async () => {
    using box = new Sandbox();
    await twoClones(box);
    for (const [clone, tag] of [["a", "emoji"], ["b", "slang"]]) {
      await log(box, clone, tag);
      await addRule(box, clone, "0001", tag, "CLAUDE.md");
    }
    await pull(box);
    assertEquals(await box.git("-C", "a", "diff", "--name-only", "--diff-filter=U"), "CLAUDE.md\n");
    // Keeping both sides, as an editor's button does.
    box.write({ "a/CLAUDE.md": box.read("a/CLAUDE.md").replace(/^[<=>]{7}.*\n/gm, "") });

    const run = (...args) => box.run("--root", "a", ...args);
    const { corrections: [ours, theirs], rules } = readLedger(openRoot(box.path("a")));
    assertEquals(rules.map(({ corrections }) => corrections), [[ours.uid], [theirs.uid]]);
    assertStringIncludes((await run("show")).stdout, `uid=${theirs.uid}`);
    for (const args of [["tag", "0001", "x"], ["rule", "pin", "R0001"], ["integrate", ours.uid, "--rule", "x"]]) {
      const { code, stderr } = await run(...args);
      assertEquals(code, 2);
      assertStringIncludes(stderr, "ambiguous");
    }
    assertThrows(() => placed(box, ["CLAUDE.md"]), Refusal, "R0001 is ambiguous");

    await run("integrate", theirs.uid, "--rule-id", "R0001b", "--case", "0001-no-slang", "--rule", words("slang"));
    assertThrows(() => placed(box, ["CLAUDE.md"]), Refusal, "case 0001 is ambiguous");
    await run("integrate", ours.uid, "--case", "0001-no-emoji", "--rule", words("emoji"));
    assertEquals(placed(box, ["CLAUDE.md"]), [
      ["R0001", "emoji", "0001-no-emoji", words("emoji")],
      ["R0001b", "slang", "0001-no-slang", words("slang")],
    ]);
    assertEquals(readLedger(openRoot(box.path("a"))).rules.map(({ uid }) => uid), rules.map(({ uid }) => uid));
    assertEquals(box.read("a/CLAUDE.md").match(/Not even/g).length, 2);
    assertStringIncludes(await log(box, "a", "third"), "0002");
  });
});
