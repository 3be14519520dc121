import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { readLedger } from "../../core/rules/ledger/ledger.ts";
import { placeRules, readRuleFiles } from "../../core/rules/files/rule_files.ts";
import { openRoot } from "../../core/base/store/root.ts";
import { CLAUDE } from "../testing/client.ts";
import { Sandbox } from "../testing/sandbox.ts";

/** Merges two branches that each made 0001 and its rule. The later one is checked out, so its lines come first. */
async function merge(box, { flags = [], later = [] } = {}) {
  const commit = () => box.git("add", ".").then(() => box.git("commit", "-m", "Change"));
  box.write({ "CLAUDE.md": "# Rules\r\n" });
  await box.git("init", "-b", "main");
  await commit();
  for (const tag of ["emoji", "slang"]) {
    await box.git("checkout", "-b", tag, "main");
    await box.ok("log", `no ${tag}`, "--tag", tag, "--consequence", `${tag}!`);
    await box.ok("case", "0001", "--prompt", "Write.", "--forbid", tag, "--title", tag);
    await box.ok("integrate", "0001", "--route", "important", "--rule", `No ${tag}.`, ...flags);
    if (tag === "slang" && later.length > 0) await box.ok(...later);
    await commit();
    // The ledger's times are in whole seconds.
    if (tag === "emoji") await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  await box.exec(["git", "merge", "--no-edit", "emoji"]);
}

const keepBoth = (box) => box.write({ "CLAUDE.md": box.read("CLAUDE.md").replace(/^[<=>]{7}.*\r?\n/gm, "") });
const fix = (box, ...flags) => box.run("doctor", "--fix", "--claude", CLAUDE, ...flags);

function placed(box) {
  const root = openRoot(box.dir);
  const { own } = placeRules(readLedger(root), readRuleFiles(root, ["CLAUDE.md"]));
  return own.map(({ rule, block }) => `${rule.id} ${rule.cases} ${block.cases} ${block.text}`).sort();
}
const BOTH = ["R0001 0001 0001 No emoji.", "R0002 0002 0002 No slang."];

describe("doctor --fix", () => {
  it("renumbers the later correction with its case, rule and marker, and only appends to the ledger", async () => {
    using box = new Sandbox();
    await merge(box);
    assertStringIncludes((await fix(box)).stderr, "CLAUDE.md has a merge conflict");
    keepBoth(box);
    assertStringIncludes((await box.run("tag", "0001", "x")).stderr, "trimwrit doctor --fix");
    const [rules, ledger] = [box.read("CLAUDE.md"), box.read(".trimwrit/ledger.jsonl")];
    assertEquals([(await fix(box, "--dry-run")).code, box.read("CLAUDE.md")], [1, rules]);

    const { code, stdout } = await fix(box);
    assertEquals(code, 0, stdout);
    assertMatch(stdout, /evals\/0001-slang moves to evals\/0002-slang[^]*\+<!-- trimwrit: R0002 case 0002/);
    assertEquals(box.read("CLAUDE.md"), rules.replace("R0001 case 0001", "R0002 case 0002"));
    assertEquals(box.read(".trimwrit/ledger.jsonl").slice(0, ledger.length), ledger);
    assertStringIncludes(box.read("evals/0002-slang/prompt.md"), "0002-slang");
    assertEquals(placed(box), BOTH);
    assertEquals(
      readLedger(openRoot(box.dir)).corrections.map((one) => [one.id, one.tag, one.case, one.promoted].join(" ")),
      ["0001 emoji 0001 R0001", "0002 slang 0002 R0002"],
    );
    assertStringIncludes((await fix(box)).stdout, "nothing to renumber");
    assertStringIncludes(await box.ok("log", "a third"), "0003");
  });

  it("gives a suffix to a rule whose id was typed", async () => {
    using box = new Sandbox();
    await merge(box, { flags: ["--rule-id", "STYLE"] });
    keepBoth(box);
    assertEquals((await fix(box)).code, 0);
    assertEquals(placed(box), ["STYLE 0001 0001 No emoji.", "STYLEb 0002 0002 No slang."]);
  });

  it("moves a deferred rule's file, and its trigger line follows", async () => {
    using box = new Sandbox();
    await merge(box, { later: ["rule", "defer", "R0001", "--trigger", "you write prose"] });
    keepBoth(box);
    assertEquals((await fix(box)).code, 0);
    assertStringIncludes(box.read("CLAUDE.md"), "on-demand/R0002.md");
    assertEquals(placed(box), BOTH);
  });

  it("lets a removed rule come back under its new id", async () => {
    using box = new Sandbox();
    await merge(box, { later: ["rule", "retire", "R0001", "--reason", "Not needed."] });
    assertEquals((await fix(box)).code, 0);
    await box.ok("rule", "restore", "R0002");
    assertEquals(placed(box), BOTH);
  });
});
