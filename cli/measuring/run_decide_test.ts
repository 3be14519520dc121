import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { MODEL } from "../../tools/testing/harness.ts";
import { lab } from "../trimming/testdata/lab.ts";

const DECIDE = ["run", "--model", MODEL, "--decide", "--ablate", "rule", "--batch", "3", "--margin", "0.8"];

describe("run --decide, on cases that run in the repository", () => {
  for (const [what, needs, going] of [["both inert rules", /^/, 2], ["one of two that cover", /plainly/, 1]]) {
    it(`confirms ${what} in the copy`, async () => {
      using p = await lab("# Notes\n");
      p.knows = (rules) => needs.test(rules) ? ["omega"] : [];
      for (const [id, tag] of [["0001", "greet"], ["0002", "thank"]]) {
        await p.command("log", tag, "--tag", tag, "--consequence", "a complaint");
        const proof = ["--must-match", "skip omega", "--must-not-match", "fine"];
        await p.command("case", id, "--prompt", `Job ${id}: write a line.`, "--forbid", "skip omega", ...proof);
        await p.command("integrate", id, "--route", "important", "--rule", `Please ${tag} people plainly.`);
        p.box.write({ [`evals/${id}-${tag}/trimwrit.json`]: '{ "workspace": "repository" }' });
      }
      const { confirmation, unmeasured, cases } = await p.json(...DECIDE);
      assertEquals(cases.map(({ summary }) => summary.conditions.workspace.mode), ["sandboxed", "sandboxed"]);
      assertEquals([confirmation.confirmed.length, unmeasured], [going, { with: 0, without: 0 }]);
      assertEquals((await p.json("prune", "--results", "--model", MODEL)).removable, confirmation.confirmed);
    });
  }
});
