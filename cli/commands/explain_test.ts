import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { InProcess } from "../../tools/testing/in_process.ts";

const [USER, PROJECT] = ["~/.claude/trimwrit-gates.json", ".claude/trimwrit-gates.json"];
const GATE = "no-third-party-pr";
const OPENS = "gh pr create -R other/lib";

describe("what explain says of a gate", () => {
  for (
    const [name, files, line, action, reason] of [
      ["refuses", {}, OPENS, "refuse", /would open a pull request/],
      ["is set to warn", { [USER]: `{"${GATE}": {"mode": "warn"}}` }, OPENS, "warn", /would open a pull request/],
      ["fails closed on a wrong key", { [PROJECT]: `{"${GATE}": {"note": 1}}` }, OPENS, "refuse", /^\S+: \S+ must be/],
      ["fails closed on a broken file", { [USER]: "{" }, OPENS, "refuse", /^\S+ is not valid JSON/],
      ["crashes on a broken file", { [USER]: "{" }, "ls", "crash", /^\S+ is not valid JSON/],
    ]
  ) {
    it(`that ${name}`, async () => {
      using box = new InProcess();
      await box.ok("install", GATE);
      box.write(files);
      const { objections } = JSON.parse(await box.ok("explain", `Bash(${line})`, "--json"));
      assertEquals(objections.map((one) => [one.gate, one.action]), [[GATE, action]]);
      assertMatch(objections[0].reason, reason);
    });
  }
});
