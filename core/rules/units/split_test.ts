import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { checkCut, CHOICE, units, without } from "../../../tools/testing/cuts.ts";
import { DOCUMENT } from "../../../tools/testing/rule_documents.ts";

const MARKED = "<!-- trimwrit: R1 case 1 -->\nMarked.\n\n- too\n<!-- /trimwrit -->";

describe("splitPieces", () => {
  const WHOLE = {
    "an item with its nested lines": "- a\n  - b\n\n  ```\n  - c\n  ```",
    "a lead-in with its code": "Build with:\n\n```sh\n# no heading\n\nmake\n```",
    "a rule with its examples": "Name things well.\n\n```\na\n```\n\n    b",
    "a lead-in with its table": "Ports:\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    "a lead-in with its quotation": "Reply with:\n\n> Done.",
    "a list of fragments": "Never touch:\n- vendored code\n- `dist/`",
    "an unfinished sentence": "Ask first when you need to:\n- Change the public API\n- Add a new dependency",
    "a lead-in that says more": "We ship daily. So:\n- Keep main green.\n- Keep changes small.",
    "a procedure": "1. Build it.\n\n```\nmake\n```\n\n2. Ship it.",
    "announced steps": "Follow these steps in turn.\n1. Build it.\n2. Ship it.",
    "a long label": "**Error: the linker cannot find libc**\n\n- Install the headers.\n- Run it again.",
    "a full-width colon": "\u624b\u9806\uff1a\n- \u4e00\n- \u4e8c",
    "a label with a path, and fragments": "**2. Parser** (lib/parse.go)\n- Reads tokens\n- Builds trees",
    "a label that says more": "**Parser** is the slow part.\n- Profile it first.\n- Keep it pure.",
    "a set of values": "- `new` - Not yet seen\n- `held`: Waits for a person\n- `done` (final)",
    "a set of bare names": "- `red`\n- `green`",
    "a counted set": "There are two queues:\n- Mail goes out hourly.\n- Reports go out nightly.",
    "a mention that is no import": "Ask @alice about @scope/package.",
  };
  for (const [name, text] of Object.entries(WHOLE)) {
    it(`keeps whole ${name}`, () => assertEquals(units(`# T\n\n${text}\n`).map((unit) => unit.text), [text]));
  }

  const SPLIT = {
    "items and paragraphs": ["One\nrule.\n\n- a\n- b\n\n> Note.\n", ["One\nrule.", "- a", "- b", "> Note."]],
    "rules under a lead-in": ["In tests:\n- Use fakes\n- Never sleep\n", ["- Use fakes", "- Never sleep"]],
    "rules under a label": ["**Web** (web/)\n- Use fakes\n- Never sleep\n", ["- Use fakes", "- Never sleep"]],
    "rules from a set": ["# Levels\n- Low\n- High\n- Never add one\n", ["- Low\n- High", "- Never add one"]],
    "commands": ["- `make a` - builds\n- `make b` - tests\n", ["- `make a` - builds", "- `make b` - tests"]],
    "a named set from its name": ["Roles:\n- Owner: Can change it\n- Guest: Can read it\n", [
      "- Owner: Can change it\n- Guest: Can read it",
    ]],
    "numbered rules": ["# Rules\n1. Be brief\n2. Be kind\n", ["1. Be brief", "2. Be kind"]],
    "a bold rule from a list": ["**Never push to main**\n\n- a\n", ["**Never push to main**", "- a"]],
    "a list in tags": ["<rules>\n- a\n- b\n</rules>\n", ["- a", "- b"]],
    "nothing from a table of contents": ["# Contents\n- [a](#a)\n- [b](#b)\n", ["- [a](#a)\n- [b](#b)"]],
    "off front matter": ["---\npaths:\n  - a\n---\nRule.\n", ["Rule."]],
    "off headings, rules and comments": ["T\n===\n\n***\n<!-- a\n\nb -->\nRule.\n", ["Rule."]],
    "off imports": ["Also read:\n@docs/a.md\n\n- See @docs/b.md for git.\n- Rule.\n", ["- Rule."]],
    "off marker blocks": [`Before.\n${MARKED}\nAfter.\n`, ["Before.", "After."]],
    "off an item around a marker": ["- a\n  <!-- trimwrit: R1 case 1 -->\n  b\n\n- c\n", ["- c"]],
    "off what keeps two lists apart": ["Never:\n- x\n\nBut.\n\n- y\n", ["Never:\n- x", "- y"]],
  };
  for (const [name, [text, expected]] of Object.entries(SPLIT)) {
    it(`splits ${name}`, () => {
      assertEquals(units(text).map((unit) => unit.text), expected);
      assertEquals(units(`\uFEFF${text.replaceAll("\n", "\r\n")}`), units(text));
    });
  }

  it("gives lines, headings and the lead-in", () => {
    const [{ line, end, headings }] = units("# A\n## B\n### C\n## D\nIn tests:\n\n- Use fakes\n  always\n\n");
    assertEquals([line, end, headings], [7, 8, ["A", "D", "In tests:"]]);
  });
});

describe("removing any set of units", () => {
  it("deletes their lines, changes no other byte, and leaves the rest as it was split and parsed", () => {
    fc.assert(fc.property(DOCUMENT, CHOICE, checkCut), { seed: 3, numRuns: 1500 });
  });

  it("takes a lead-in with the last of its items, and only then", () => {
    const text = "A.\n\nIn tests:\n\n- Use fakes\n- Never sleep\n\nB.\n";
    assertEquals(without(text, units(text).slice(1, 2)), "A.\n\nIn tests:\n\n- Never sleep\n\nB.\n");
    assertEquals(without(text, units(text).slice(1, 3)), "A.\n\nB.\n");
  });

  it("splits a big table by row, and takes its header with the last", () => {
    const rows = [..."1234567"].map((n) => `| job ${n} | ${n} |`);
    const text = `A.\n\nJobs:\n\n| a | b |\n|---|---|\n${rows.join("\n")}\n\nB.\n`;
    assertEquals(units(text).map((unit) => unit.text), ["A.", ...rows, "B."]);
    assertEquals(without(text, units(text).slice(1, 7)), `A.\n\nJobs:\n\n| a | b |\n|---|---|\n${rows[6]}\n\nB.\n`);
    assertEquals(without(text, units(text).slice(1, 8)), "A.\n\nB.\n");
  });
});
