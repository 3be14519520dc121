import { assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../../base/errors.ts";
import { findRule, readLedger } from "../ledger/ledger.ts";
import { setPinned } from "../ledger/pin.ts";
import { openRoot } from "../../base/store/root.ts";
import { removeRules } from "./removal.ts";
import { restoreRule } from "./restore.ts";
import { placeRules, readRuleFiles } from "../files/rule_files.ts";

const IDS = ["R1", "R2", "R3"];
const legacy = (id) => `<!-- trimwrit: ${id} case 1, 2026-03-01: broke ${id} -->\nRule ${id}.`;
const block = (id) => `${legacy(id)}\n\nMore.\n<!-- /trimwrit -->`;

function project(files) {
  const lines = IDS.map((rule) => {
    const set = { text: `Rule ${rule}.\n\nMore.`, incident: `broke ${rule}`, status: "live" };
    return `${JSON.stringify({ kind: "rule", rule, ref: `uid-${rule}`, set })}\n`;
  });
  return new Sandbox({ ".trimwrit/ledger.jsonl": lines.join(""), ...files });
}

function removals(root, ids, targets = ["CLAUDE.md"]) {
  const { own } = placeRules(readLedger(root), readRuleFiles(root, targets));
  return own.filter(({ rule }) => ids.includes(rule.id)).map((placed) => ({
    placed,
    reason: "inert",
    ground: "named",
  }));
}

const remove = (root, ids, targets) => removeRules(root, removals(root, ids, targets));

describe("removeRules", () => {
  it("records the text, the reason and the numbers", () => {
    using box = project({ "CLAUDE.md": `a\n\n${block("R1")}\n` });
    const root = openRoot(box.dir);
    removeRules(root, [{ ...removals(root, ["R1"])[0], reason: "no\neffect", numbers: { with: 1 } }]);
    const { kind, text, reason, numbers, target } = readLedger(root).moves.at(-1);
    assertEquals([kind, text, reason], ["removal", `${block("R1")}\n`, "no effect"]);
    assertEquals([numbers, target, box.read("CLAUDE.md")], [{ with: 1 }, "CLAUDE.md", "a\n"]);
  });

  const OBSTACLES = {
    "changed since": (box) => box.write({ "b.md": `new\n${block("R2")}` }),
    "read-only": (box) => Deno.chmodSync(box.path("b.md"), 0o444),
    "pinned": (box) => setPinned(openRoot(box.dir), "R2", true),
  };
  for (const [message, obstruct] of Object.entries(OBSTACLES)) {
    it(`touches no file when one rule is ${message}`, () => {
      using box = project({ "a.md": block("R1"), "b.md": block("R2") });
      const root = openRoot(box.dir);
      const planned = removals(root, IDS, ["a.md", "b.md"]);
      obstruct(box);
      assertThrows(() => removeRules(root, planned), Refusal, message);
      assertEquals([box.read("a.md"), findRule(readLedger(root), "R1").status], [block("R1"), "live"]);
    });
  }
});

describe("restoreRule", () => {
  it("gives back every byte, whatever the order of removals and restores", () => {
    const gap = fc.constantFrom("\n", "\n\n", "\n\n\n", "\n \n", "\n\n## h\n", "\n\ntext\n\n");
    const piece = fc.tuple(fc.constantFrom(block, legacy), gap);
    const layout = fc.record({
      head: fc.constantFrom("", "\uFEFF", "a\n", "a\n\n"),
      pieces: fc.tuple(piece, piece, piece),
      trim: fc.boolean(),
      end: fc.constantFrom("\n", "\r\n"),
    });
    const steps = fc.array(fc.shuffledSubarray(IDS, { minLength: 1 }), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(layout, steps, fc.shuffledSubarray(IDS, { minLength: 3 }), (file, toggles, last) => {
        const whole = file.head + file.pieces.map(([form, after], index) => form(IDS[index]) + after).join("");
        const original = (file.trim ? whole.trimEnd() : whole).replaceAll("\n", file.end);
        using box = project({ "CLAUDE.md": original });
        const root = openRoot(box.dir);
        const isRemoved = (id) => findRule(readLedger(root), id).status === "removed";
        for (const ids of toggles) {
          const back = ids.filter(isRemoved);
          remove(root, ids);
          for (const id of back) restoreRule(root, id);
        }
        for (const id of last.filter(isRemoved)) restoreRule(root, id);
        assertEquals(box.read("CLAUDE.md"), original);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  const original = `# A\n\n- one\n\n${block("R1")}\n\n${block("R2")}\n\n# B\n\nlast\n`;
  const EDITS = [
    ["a line far above", (text) => `new\n\n${text}`],
    ["a longer list just above", (text) => text.replace("- one\n", "- one\n- two\n")],
    ["other line ends", (text) => text.replaceAll("\n", "\r\n")],
  ];
  for (const [name, edit] of EDITS) {
    it(`finds the place after ${name}`, () => {
      for (const order of [["R1", "R2"], ["R2", "R1"]]) {
        using box = project({ "CLAUDE.md": original });
        const root = openRoot(box.dir);
        remove(root, order);
        box.write({ "CLAUDE.md": edit(box.read("CLAUDE.md")) });
        for (const id of order) restoreRule(root, id);
        assertEquals(box.read("CLAUDE.md"), edit(original));
      }
    });
  }

  it("goes to the end when the place is gone", () => {
    using box = project({ "CLAUDE.md": original });
    const root = openRoot(box.dir);
    remove(root, ["R1"]);
    box.write({ "CLAUDE.md": "all new\n" });
    assertEquals(restoreRule(root, "R1").blocks, [{ target: "CLAUDE.md", landing: "end" }]);
    assertEquals(box.read("CLAUDE.md"), `all new\n\n${block("R1")}\n`);
  });

  it("adds no second copy after a crash that left the text in the file", () => {
    using box = project({ "CLAUDE.md": original });
    const root = openRoot(box.dir);
    remove(root, ["R1"]);
    box.write({ "CLAUDE.md": original });
    restoreRule(root, "R1");
    assertEquals([box.read("CLAUDE.md"), findRule(readLedger(root), "R1").status], [original, "live"]);
  });

  it("puts back every copy of a rule", () => {
    const files = { "a.md": `${block("R1")}\n\nx\n\n${block("R1")}\n`, "b.txt": "# trimwrit: R1 case 1\nRule.\n" };
    using box = project(files);
    const root = openRoot(box.dir);
    remove(root, ["R1"], Object.keys(files));
    assertEquals([box.read("a.md"), box.read("b.txt")], ["x\n", ""]);
    restoreRule(root, "R1");
    assertEquals([box.read("a.md"), box.read("b.txt")], Object.values(files));
  });

  it("writes outside the root only to the file as it left it, or when told to", () => {
    using box = project({ "~/rules.md": original });
    using _ = shareHome(box);
    const [root, path] = [openRoot(box.dir), box.path("~/rules.md")];
    remove(root, ["R1", "R2"], [path]);
    restoreRule(root, "R1");
    box.write({ "~/rules.md": "other\n" });
    assertThrows(() => restoreRule(root, "R2"), Refusal, "--target");
    restoreRule(root, "R2", path);
    assertStringIncludes(box.read("~/rules.md"), block("R2"));
  });

  it("says how to get back a rule that 0.x removed", () => {
    using box = project({
      ".trimwrit/ledger.jsonl": '{"kind":"promotion","rule":"R1"}\n{"kind":"removal","rule":"R1"}',
    });
    const root = openRoot(box.dir);
    assertThrows(() => restoreRule(root, "R1"), Refusal, "git log");
    box.write({ "CLAUDE.md": legacy("R1") });
    assertEquals(restoreRule(root, "R1").blocks[0].landing, "present");
  });
});
