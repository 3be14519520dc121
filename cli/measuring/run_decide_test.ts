import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { readText } from "../../core/base/store/files.ts";
import { MODEL, rowsOf } from "../../tools/testing/harness.ts";
import { lab, rule } from "../trimming/testdata/lab.ts";

const DECIDE = ["run", "--model", MODEL, "--decide", "--ablate", "rule", "--batch", "3", "--margin", "0.8"];
const PRUNE = ["prune", "--results", "--model", MODEL];
const NESTED = "src/CLAUDE.md";

async function addCase(p, id, tag, forbidden) {
  await p.command("log", tag, "--tag", tag, "--consequence", "a complaint");
  const proof = ["--must-match", forbidden, "--must-not-match", "fine"];
  await p.command("case", id, "--prompt", `Job ${id}: write a line.`, "--forbid", forbidden, ...proof);
  p.box.write({ [`evals/${id}-${tag}/trimwrit.json`]: '{ "workspace": "repository" }' });
}

async function addRule(p, id, tag, forbidden = "skip omega", target = "CLAUDE.md") {
  await addCase(p, id, tag, forbidden);
  const text = `Please ${tag} people plainly.`;
  await p.command("integrate", id, "--route", "important", "--rule", text, "--target", target);
}

/** The model reads the subfolder's file too, and either file can tell it. */
async function withSubfolder(text, nested) {
  const p = await lab(text);
  p.box.write({ [NESTED]: nested, "src/notes.js": "" });
  p.knows = (rules, { cwd }) => /plainly/.test(rules + readText(`${cwd}/${NESTED}`)) ? ["omega"] : [];
  return p;
}

describe("run --decide, on cases that run in the repository", () => {
  for (const [what, needs, going] of [["both inert rules", /^/, 2], ["one of two that cover", /plainly/, 1]]) {
    it(`confirms ${what} in the copy`, async () => {
      using p = await lab("# Notes\n");
      p.knows = (rules) => needs.test(rules) ? ["omega"] : [];
      await addRule(p, "0001", "greet");
      await addRule(p, "0002", "thank");
      const { confirmation, unmeasured, cases } = await p.json(...DECIDE);
      assertEquals(cases.map(({ summary }) => summary.conditions.workspace.mode), ["sandboxed", "sandboxed"]);
      assertEquals([confirmation.confirmed.length, unmeasured], [going, { with: 0, without: 0 }]);
      assertEquals((await p.json(...PRUNE)).removable, confirmation.confirmed);
    });
  }

  it("never deletes both a rule and its cover in a subfolder, at once or in turn", async () => {
    using p = await withSubfolder("# Notes\n", "# Source\n");
    await addRule(p, "0001", "greet");
    await addRule(p, "0002", "thank", "never said", NESTED);
    const targets = ["--target", `CLAUDE.md,${NESTED}`];
    for (const removed of [["R0002"], []]) {
      await p.json(...DECIDE, ...targets);
      assertEquals((await p.json(...PRUNE, ...targets, "--apply")).removed, removed);
    }
    assertStringIncludes(p.box.read("CLAUDE.md"), "Please greet people plainly.");
  });

  it("asks for a new confirmation after an edit of a subfolder's file", async () => {
    using p = await withSubfolder("# Notes\n", "Speak plainly.\n");
    await addRule(p, "0001", "greet");
    assertEquals((await p.json(...DECIDE)).confirmation.confirmed, ["R0001"]);
    p.box.write({ [NESTED]: "# Source\n" });
    assertEquals((await p.json(...PRUNE)).removable, []);
  });

  it("is left the confirming runs that trim could not make", async () => {
    using p = await withSubfolder(`# Notes\n\n${rule("beta")}`, "Speak plainly.\n");
    const id = await p.idOf("beta");
    await addCase(p, "0001", "greet", "skip omega");
    Deno.renameSync(p.box.path("evals/0001-greet"), p.box.path(`evals/${id}-greet`));
    await p.trim("--budget", "0");
    const decide = ["run", "--model", MODEL, "--decide", "--ablate", "rule"];
    assertEquals((await p.json(...decide)).confirmation.confirmed, [id]);

    p.box.write({ [NESTED]: "Always speak plainly.\n" });
    assertEquals((await p.trim()).removable, []);
    assertEquals(rowsOf(p.box, "evals/results/history.jsonl").filter(({ unmeasured }) => unmeasured.without), []);
    assertEquals((await p.json(...decide)).confirmation.confirmed, [id]);
  });
});
