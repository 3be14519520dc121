import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { Refusal } from "../../../base/errors.ts";
import { readRules } from "./read.ts";

function read(files, path = ".") {
  using box = new Sandbox(files);
  return readRules(box.path(path));
}
const line = (more) => JSON.stringify({ id: "A-1", statement: "Do it.", ...more });

describe("readRules", () => {
  it("keeps a secret out of every text", () => {
    const text = `Use ghp_${"a1B2".repeat(9)}`;
    const { rules } = read({ "r.jsonl": line({ statement: text, trigger: text, violation: text }) }, "r.jsonl");
    const [{ text: statement, details: { when, search } }] = rules;
    assertEquals([statement, when, search.examples], Array(3).fill("Use [redacted]"));
  });

  for (
    const [more, delivery, modes] of [
      [{}, "on-demand", []],
      [{ channel: "Always-On" }, "always", []],
      [{ channel: "ranked", mandatory: true }, "always", []],
      [{ mandatory: "False" }, "on-demand", []],
      [{ channel: "routed" }, "on-demand", ["work"]],
      [{ channel: "routed", modes: "Debug, review" }, "on-demand", ["debug", "review"]],
    ]
  ) {
    it(`delivers ${JSON.stringify(more)} ${delivery}`, () => {
      const [rule] = read({ "r.jsonl": `\uFEFF${line(more)}\r\n\r\n` }, "r.jsonl").rules;
      assertEquals([rule.delivery, rule.details.modes], [delivery, modes]);
    });
  }

  for (
    const [more, cause] of [
      [{ id: "a b" }, "id"],
      [{ statement: " " }, "no text"],
      [{ statement: "x".repeat(8001) }, "8000"],
      [{ channel: "often" }, "channel"],
      [{ paths: "{a,b}".repeat(40) }, "256 globs"],
    ]
  ) {
    it(`leaves out a line for "${cause}"`, () => {
      const { rules, skipped } = read({ "r.jsonl": `${line({})}\n${line(more)}` }, "r.jsonl");
      assertEquals(rules.length, 1);
      assertStringIncludes(skipped[0].split("r.jsonl:2: ")[1], cause);
    });
  }

  it("reads a line as it reads front matter: keys in any case, and numbers in a list", () => {
    const { rules } = read(
      { "r.jsonl": line({ Cues: [404, "not found"], TAGS: [2], Statement: "Other." }) },
      "r.jsonl",
    );
    const [{ text, details: { cues, search } }] = rules;
    assertEquals([text, cues.list, search.topic], ["Do it.", ["404", "not found"], "2"]);
  });

  it("reads a folder of Markdown", () => {
    const { rules } = read({
      "README.md": "About these.",
      ".git/x.md": "Hidden.",
      "api/error codes.MD": "Use one schema.\n",
      "b.md":
        "\uFEFF---\r\nID: TS-1\r\nTrigger: In TypeScript.\r\npaths: **/*.{ts,tsx}, lib/\r\n---\r\n\r\nNo any.\r\n",
      "c.md": '---\nmandatory: yes\npaths:\n  - "src/**"\n---\nBe kind.',
    });
    assertEquals(rules.map(({ id, text, delivery, details }) => [id, text, delivery, details.when, details.paths]), [
      ["api-error-codes", "Use one schema.", "on-demand", null, []],
      ["TS-1", "No any.", "on-demand", "In TypeScript.", ["**/*.ts", "**/*.tsx", "lib/"]],
      ["c", "Be kind.", "always", null, ["src/**"]],
    ]);
  });

  it("refuses a path with no rule", () => {
    assertThrows(() => read({ "r.csv": "id,statement" }, "r.csv"), Refusal, "not valid JSON");
    assertThrows(() => read({}), Refusal, "no Markdown rule");
  });
});
