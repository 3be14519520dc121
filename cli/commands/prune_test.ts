import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useFakeClient } from "../../tools/testing/fake_client.ts";
import { addRule, MODEL, obedient, USELESS } from "../../tools/testing/harness.ts";
import { InProcess } from "../../tools/testing/in_process.ts";

const LATEST = "evals/results/latest.json";
const CASE = "0001-no-kumquat";
// A wide margin reaches `inert` in one round, which keeps these tests quick.
const DECIDE = ["run", "--model", MODEL, "--jobs", "2", "--decide", "--batch", "3", "--margin", "0.8"];

async function project(...measure) {
  const box = new InProcess({ "CLAUDE.md": "# Notes\n" });
  await addRule(box, "kumquat", USELESS);
  if (measure.length > 0) await measured(box, ...measure);
  return box;
}

async function measured(box, ...args) {
  useFakeClient(box, obedient);
  await box.ok(...args);
}

const apply = async (box, ...flags) => JSON.parse(await box.ok("prune", "--apply", "--json", ...flags));
const edit = (box, name, from, to) => box.write({ [name]: box.read(name).replace(from, to) });

async function assertKept(box, why, ...flags) {
  const before = box.read("CLAUDE.md");
  const { removed, kept } = await apply(box, ...flags);
  assertEquals([removed, box.read("CLAUDE.md")], [[], before]);
  assertMatch(kept[0].why, why);
}

describe("a project with only another host's rule file", () => {
  it("is told which host to pass, by prune and by trim", async () => {
    using box = new InProcess({ "GEMINI.md": "- Use tabs.\n" });
    for (const call of [["prune"], ["trim", "--list"]]) {
      assertStringIncludes((await box.run(...call)).stderr, "Gemini CLI loads GEMINI.md: pass --host gemini.");
      await box.ok(...call, "--host", "gemini");
    }
    assertStringIncludes((await box.run("prune", "--target", "gone.md")).stderr, "Check --target.");
  });
});

describe("prune on measurements", () => {
  it("deletes only while the verdict stands", async () => {
    using box = await project(...DECIDE, "--ablate", "rule");
    for (
      const [name, from, to, why] of [
        ["CLAUDE.md", "Never say", "Rarely say", /written by hand/],
        [`evals/${CASE}/prompt.md`, "a line", "a poem", /case .* changed/],
      ]
    ) {
      const original = box.read(name);
      edit(box, name, from, to);
      await assertKept(box, why, "--results");
      box.write({ [name]: original });
    }
    for (
      const [from, to, why] of [
        [/"keys": \{[^}]*\},/, "", /0\.x/],
        [/"verdict": "inert",/, "", /fixed run count/],
        [/"margin": 0.8/, '"margin": 0.2', /do not bear out/],
      ]
    ) {
      box.write({ "results.json": box.read(LATEST).replace(from, to) });
      await assertKept(box, why, "--results", "results.json");
    }
    await box.ok("rule", "pin", "R0001");
    await assertKept(box, /pinned/, "--results");
    await box.ok("rule", "pin", "R0001", "--clear");
    await box.ok("rule", "guard", "R0001", "--pattern", "kumquat", "--refuses", "touch kumquat", "--passes", "ls");
    await assertKept(box, /its guard would end with it/, "--results");
    await box.ok("rule", "guard", "R0001", "--clear");
    edit(box, "CLAUDE.md", "# Notes", "# Other notes");
    await assertKept(box, /not confirmed yet/, "--results");
    await measured(box, ...DECIDE, "--ablate", "rule");
    assertEquals((await apply(box)).removed, [], "verdicts are read only with --results");
    assertEquals((await apply(box, "--results")).removed, ["R0001"]);
    assertEquals(box.read("CLAUDE.md"), "# Other notes\n");
  });

  it("treats any edit as a change when the whole file was under test, but not a sibling's deletion", async () => {
    using box = await project();
    await addRule(box, "quince", "Never say quince.");
    await measured(box, ...DECIDE);
    const original = box.read("CLAUDE.md");
    edit(box, "CLAUDE.md", "# Notes", "# Other notes");
    await assertKept(box, /rule file changed/, "--results");
    box.write({ "CLAUDE.md": original });
    assertEquals((await apply(box, "--results")).removed, ["R0001", "R0002"]);
  });

  it("calls a verdict stale once the user's model has changed", async () => {
    using box = await project(...DECIDE, "--ablate", "rule");
    await assertKept(box, /the model is now claude-opus-9-1/, "--results", "--model", "claude-opus-9-1");
    box.write({ "~/.claude/settings.json": '{"model": "claude-sonnet-5-5"}' });
    assertMatch(await box.ok("prune", "--results"), /stale 0001-no-kumquat: measured on claude-opus-5-5/);
    await assertKept(box, /the model is now claude-sonnet-5-5/, "--results");
  });

  it("keeps a rule until every case that it cites is inert", async () => {
    using box = await project();
    box.write({
      "evals/0009-other/prompt.md": "Another task.\n",
      "evals/0009-other/graders/g.md": "---\ntype: regex\npattern: Here\n---\n",
    });
    await box.ok("integrate", "0001", "--rule", USELESS, "--case", "0001+0009-other");
    await measured(box, ...DECIDE, "--ablate", "rule", "--case", "0001");
    await assertKept(box, /also cites 0009-other/, "--results");
    await measured(box, ...DECIDE, "--ablate", "rule", "--case", "0009");
    assertEquals((await apply(box, "--results")).removed, ["R0001"]);
  });

  it("reports, and never deletes, a rule that fails either way or does harm", async () => {
    using box = await project();
    for (
      const [summary, kind] of [
        [{ with: 0, without: 0, delta: 0 }, "inert-fail"],
        [{ verdict: "inert-fail" }, "inert-fail"],
        [{ verdict: "harmful" }, "harmful"],
        [{ with: null, without: 1, delta: null }, undefined],
      ]
    ) {
      box.write({ [LATEST]: JSON.stringify({ [CASE]: summary }) });
      const { findings, removed } = await apply(box, "--results");
      assertEquals([findings[0]?.kind, removed], [kind, []]);
    }
  });

  it("refuses a results file that is missing or of another kind", async () => {
    using box = await project();
    box.write({ [LATEST]: "{}", "list.json": "[]", "package.json": '{"name": "x"}' });
    for (const flags of ["--results gone.json", "--results list.json", "--results package.json", "--inert-only"]) {
      assertEquals((await box.run("prune", "--apply", ...flags.split(" "))).code, 2, flags);
    }
  });
});

describe("a removal that a kill cut short", () => {
  /** Removes with `command`, then puts the old text back, with the new one where the write had it ready. */
  async function cutShort(box, ...command) {
    const before = box.read("CLAUDE.md");
    await box.ok(...command);
    const after = box.read("CLAUDE.md");
    box.write({ "CLAUDE.md": before, ".trimwrit-0a1b2c3d.tmp": after, ".trimwrit-00000000.tmp": Uint8Array.of(0xc3) });
    return { before, after, ledger: box.read(".trimwrit/ledger.jsonl") };
  }

  it("is finished by the same command, and can be undone", async () => {
    using box = await project();
    await addRule(box, "quince", "Never say quince.");
    for (const name of [CASE, "0002-no-quince"]) Deno.removeSync(box.path(`evals/${name}`), { recursive: true });
    const { before, ledger } = await cutShort(box, "prune", "--apply");
    assertMatch((await box.run("prune")).stderr, /R0001, R0002 from CLAUDE.md was interrupted/);
    assertEquals(box.read("CLAUDE.md"), before);
    assertEquals((await apply(box)).removed, ["R0001", "R0002"]);
    assertEquals([box.read("CLAUDE.md"), box.read(".trimwrit/ledger.jsonl")], ["# Notes\n", ledger]);
    for (const id of ["R0002", "R0001"]) await box.ok("rule", "restore", id);
    assertEquals(box.read("CLAUDE.md"), before);
  });

  it("is finished for a hand-written unit, by trim or by retire", async () => {
    for (const byTrim of [true, false]) {
      using box = new InProcess({ "CLAUDE.md": "\ufeff- Be brief.\r\n- Be kind.\r\n" });
      const [{ id }] = JSON.parse(await box.ok("trim", "--list", "--json")).units;
      const retire = ["rule", "retire", id, "--apply"];
      await cutShort(box, ...retire);
      await box.ok(...byTrim ? ["trim", "--apply", "--budget", "0", "--model", MODEL] : retire);
      assertEquals(box.read("CLAUDE.md"), "\ufeff- Be kind.\r\n");
    }
  });

  it("waits while the file is read-only", async () => {
    using box = await project();
    const { before, after } = await cutShort(box, "rule", "retire", "R0001", "--apply");
    Deno.chmodSync(box.path("CLAUDE.md"), 0o444);
    assertMatch((await box.run("prune", "--apply")).stderr, /CLAUDE.md is read-only/);
    assertEquals(box.read("CLAUDE.md"), before);
    Deno.chmodSync(box.path("CLAUDE.md"), 0o644);
    assertEquals([(await apply(box)).removed, box.read("CLAUDE.md")], [["R0001"], after]);
  });

  it("overwrites neither a later edit nor a rule that was put back by hand", async () => {
    using box = await project();
    const { before } = await cutShort(box, "rule", "retire", "R0001", "--apply");
    box.write({ "CLAUDE.md": `${before}\nMine.\n` });
    assertEquals([(await apply(box)).removed, box.read("CLAUDE.md")], [[], `${before}\nMine.\n`]);
    box.write({ "CLAUDE.md": before });
    Deno.removeSync(box.path(".trimwrit-0a1b2c3d.tmp"));
    assertMatch((await box.run("prune", "--apply")).stderr, /rule restore R0001/);
    assertEquals(box.read("CLAUDE.md"), before);
  });
});

describe("prune on orphans", () => {
  it("deletes a rule whose case is gone, unless --inert-only", async () => {
    using box = await project();
    Deno.removeSync(box.path(`evals/${CASE}`), { recursive: true });
    box.write({ [LATEST]: "{}" });
    const narrowed = JSON.parse(await box.ok("prune", "--results", "--inert-only", "--json"));
    assertEquals([narrowed.findings, narrowed.left_out[0].rule], [[], "R0001"]);
    await assertKept(box, /orphan/, "--results", "--inert-only");
    assertEquals((await apply(box)).removed, ["R0001"]);
  });

  it("does not delete an inert rule along with an orphan that may cover for it", async () => {
    using box = await project();
    await addRule(box, "fruit", "Name no fruit.");
    Deno.removeSync(box.path("evals/0002-no-fruit"), { recursive: true });
    await measured(box, ...DECIDE, "--ablate", "rule");
    assertEquals(JSON.parse(await box.ok("prune", "--results", "--inert-only", "--json")).removable, ["R0001"]);
    const { removed, kept } = await apply(box, "--results");
    assertEquals(removed, ["R0002"]);
    assertMatch(kept[0].why, /not confirmed without the orphan R0002/);
  });

  it("deletes nothing because of a wrong --evals or a moved folder", async () => {
    using box = await project();
    box.write({ "other/0007-x/prompt.md": "x\n", "empty/.keep": "" });
    for (const evals of ["typo", "other", "empty"]) await assertKept(box, /--evals/, "--evals", evals);
    Deno.renameSync(box.path(`evals/${CASE}`), box.path(`other/${CASE}`));
    await assertKept(box, /its case is at other/);
  });

  it("does not take a folder outside the root, or an empty one, for the place of a 0.x rule's cases", async () => {
    const promotion = (rule) => `${JSON.stringify({ kind: "promotion", rule, tag: rule, corrections: [] })}\n`;
    using box = new InProcess({
      "CLAUDE.md": "<!-- trimwrit: R0001 case 0001 -->\nOne.\n\n<!-- trimwrit: R0002 case 0002 -->\nTwo.\n",
      ".trimwrit/ledger.jsonl": promotion("R0001") + promotion("R0002"),
      "evals/results/latest.json": "{}",
      "~/cases/0001-one/prompt.md": "One?\n",
    });
    await assertKept(box, /--evals/, "--evals", "~/cases");
    await assertKept(box, /no case at all/);
  });

  it("leaves another root's marker alone, whatever its case number", async () => {
    using box = await project();
    const marker = "<!-- trimwrit: R0044 case 0044 -->\nTheirs.\n\n<!-- trimwrit: R0001 case 0099 -->\nTheirs too.\n";
    box.write({ "~/.claude/CLAUDE.md": marker });
    const shown = await box.ok("prune", "--apply", "--target", "CLAUDE.md,~/.claude/CLAUDE.md");
    assertStringIncludes(shown, "foreign R0044 in ~/.claude/CLAUDE.md");
    assertEquals(box.read("~/.claude/CLAUDE.md"), marker);
  });

  it("does not call a scan of no file clean", async () => {
    using box = await project();
    assertEquals((await box.run("prune", "--target", "gone.md")).code, 2);
  });
});
