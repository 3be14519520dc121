import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { appendBlock, cites, findBlocks, removeBlocks } from "./blocks.ts";
import { formatBlock, markerSafe } from "./markers.ts";

const open = (id) => `<!-- trimwrit: ${id} case 0001, 2026-03-01: it broke -->`;
const END = "<!-- /trimwrit -->";
const spans = (text, path = "CLAUDE.md") => findBlocks(path, text).map((b) => [b.rule, b.line, b.end, b.text]);

describe("findBlocks", () => {
  const MARKERS = [
    ["<!-- trimwrit: R1 case 0007+0009, 2026-03-01: a, b: c -->", ["0007", "0009"], "2026-03-01", "a, b: c"],
    ["<!-- trimwrit: R1 case 0007-->", ["0007"], null, null],
    ["<!--trimwrit:  R1  case  0007-no-emoji + 0009 -->", ["0007-no-emoji", "0009"], null, null],
    ["# trimwrit: R1 case 0007, 2026-03-01: a --> b", ["0007"], "2026-03-01", "a --> b"],
    ["<!-- trimwrit: R1 case 0007, 2026-03-01: a --> b -->", ["0007"], "2026-03-01", "a --> b"],
  ];
  for (const [line, cases, date, incident] of MARKERS) {
    it(`reads ${line}`, () => {
      const expected = { rule: "R1", cases, date, incident, line: 1, end: 2, text: "Rule." };
      assertEquals(findBlocks("a.md", `${line}\nRule.\n`), [expected]);
    });
  }

  const EXTENTS = [
    ["paragraphs up to the end marker", `${open("R1")}\na\n\n## b\n${END}\nc\n`, [["R1", 1, 5, "a\n\n## b"]]],
    ["0.x, to a blank line", `${open("R1")}\na\nb\n \nc\n`, [["R1", 1, 3, "a\nb"]]],
    ["0.x, to a heading", `${open("R1")}\na\n## b\n`, [["R1", 1, 2, "a"]]],
    ["0.x, to the next marker", `${open("R1")}\na\n${open("R2")}\nb`, [["R1", 1, 2, "a"], ["R2", 3, 4, "b"]]],
    ["0.x, not to a later end", `${open("R1")}\na\n\nx\n${open("R2")}\nb\n${END}`, [["R1", 1, 2, "a"], [
      "R2",
      5,
      7,
      "b",
    ]]],
    ["0.x, through its fence", `${open("R1")}\n~~~\n\n# a\n~~~\n\nb`, [["R1", 1, 5, "~~~\n\n# a\n~~~"]]],
    ["0.x, not through an unclosed fence", `${open("R1")}\n~~~\n\nb`, [["R1", 1, 2, "~~~"]]],
    ["a fenced end marker", `${open("R1")}\n~~~\n${END}\n~~~\n${END}`, [["R1", 1, 5, `~~~\n${END}\n~~~`]]],
    ["CRLF and a BOM", `\uFEFF${open("R1")}\r\na\r\nb\r\n${END}\r\n`, [["R1", 1, 4, "a\nb"]]],
    ["a marker after the words", `- a ${open("R1")}\n`, [["R1", 1, 1, "- a"]]],
    ["a fenced marker", `\`\`\`md\n${open("R1")}\n\`\`\`\n`, []],
    ["a fence in a longer one", `\`\`\`\`\n\`\`\`\n${open("R1")}\n\`\`\`\n\`\`\`\`\n`, []],
    ["a fence in a list item", `- \`\`\`\n  ${open("R1")}\n${open("R2")}\na`, [["R2", 3, 4, "a"]]],
    ["a code span", `Write \`${open("R1")}\` above it.\n`, []],
    ["three backticks in a line", `\`\`\`a\`\`\`\n${open("R1")}\nb`, [["R1", 2, 3, "b"]]],
  ];
  for (const [name, text, expected] of EXTENTS) it(`handles ${name}`, () => assertEquals(spans(text), expected));

  it("does not take a comment for a heading outside Markdown", () => {
    assertEquals(spans("# trimwrit: R1 case 1\n# why\nset -e\n\nx", "a.sh"), [["R1", 1, 3, "# why\nset -e"]]);
  });

  it("reads back any incident, with nothing left outside the comment", () => {
    const part = fc.constantFrom("-", "--", ">", "!", "<", "-->", "<!--", "\n", " ", "`", "a", open("R9"), END);
    fc.assert(
      fc.property(fc.array(part), fc.constantFrom("a.md", "a.txt"), (parts, path) => {
        const marker = { rule: "R1", cases: ["1"], date: "2026-03-01", incident: markerSafe(parts.join("")) };
        const source = formatBlock(path, marker, "Rule.");
        assertEquals(findBlocks(path, source), [{ ...marker, line: 1, end: 3, text: "Rule." }]);
        assertEquals(source.split("-->").length - 1, path === "a.md" ? 2 : 0);
      }),
      { seed: 1 },
    );
  });
});

describe("removeBlocks", () => {
  const block = `${open("R1")}\nRule.\n${END}`;
  const CUTS = [
    [`a\n\n${block}\n\nb\n`, "a\n\nb\n"],
    [`a\n\n${block}\nb\n`, "a\n\nb\n"],
    [`a\n${block}\n\nb\n`, "a\n\nb\n"],
    [`\uFEFF${block}\n\nb\n`, "\uFEFFb\n"],
    [`a\n\n\n${open("R1")}\nRule.\n\n\nb\n`, "a\n\n\nb\n"],
    [`a\n${open("R1")}\nRule.\n\nb\n`, "a\n\nb\n"],
  ];
  it("leaves the gap that was there, and joins no paragraphs", () => {
    for (const [text, expected] of CUTS) assertEquals(removeBlocks(text, findBlocks("a.md", text)), expected);
  });

  it("gives back the original file, in whatever order appended blocks go", () => {
    const file = fc.tuple(fc.constantFrom("", "\uFEFF"), fc.array(fc.constantFrom("a", " ", "# h", "\n", "\r\n")));
    const order = fc.shuffledSubarray(["R1", "R2", "R3"], { minLength: 1 });
    fc.assert(
      fc.property(file, order, ([bom, parts], ids) => {
        const original = bom + parts.join("");
        const full = ids.toSorted().reduce((text, id) => appendBlock(text, `${open(id)}\na\n\nb\n${END}`), original);
        assertEquals(removeBlocks(full, findBlocks("a.md", full)), original);
        if (original.includes("\r") && /(?<!\r)\n/.test(original)) return;
        const cut = (text, id) => removeBlocks(text, findBlocks("a.md", text).filter(({ rule }) => rule === id));
        assertEquals(ids.reduce(cut, full), original);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("cites", () => {
  it("takes a number or a whole name, and never a prefix", () => {
    const items = ["0007", "0007-no-emoji", "000", "0007-no", "7"];
    assertEquals(items.map((item) => cites(item, "0007-no-emoji")), [true, true, false, false, false]);
  });
});
