import { assert, assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { parse } from "@std/yaml";
import * as fc from "fast-check";
import { Refusal } from "./errors.ts";
import { formatDocument, parseDocument } from "./front_matter.ts";

const read = (head) => parseDocument(`---\n${head}\n---\nbody`, "g.md").fields;
const raw = String.raw;

describe("parseDocument", () => {
  const table = [
    // The looser dialect.
    ["pattern: [abc]", { pattern: "[abc]" }],
    ["pattern: [a-z]+ {2}", { pattern: "[a-z]+ {2}" }],
    ["pattern: *x: y", { pattern: "*x: y" }],
    [raw`pattern: issue #\d+`, { pattern: raw`issue #\d+` }],
    [raw`pattern: #\d+`, { pattern: raw`#\d+` }],
    [raw`pattern: "\bfoo\b"`, { pattern: raw`\bfoo\b` }],
    [raw`pattern: "a\s+b\\c"`, { pattern: raw`a\s+b\\c` }],
    [raw`pattern: 'it''s \s'`, { pattern: raw`it's \s` }],
    [`pattern: "a"|"b"`, { pattern: `a"|"b` }],
    [`description: "Done" is a claim: prove it`, { description: `"Done" is a claim: prove it` }],
    ["pattern: |\n  one\n    two\n# note\nflags: i", { pattern: "one\n  two", flags: "i" }],
    ["criteria: >\n  one\n\n  two", { criteria: "one two" }],
    [raw`must_match: [it's, 'a, b', "c\u2014", d: e]`, { must_match: ["it's", "a, b", "c\u2014", "d: e"] }],
    [raw`must_match: ['\u2014']`, { must_match: [raw`\u2014`] }],
    ["must_match:\n- a: b, c\n- |\n  x\n  - y\n- |-\n  z", { must_match: ["a: b, c", "x\n- y\n", "z"] }],
    ["must_match:\n  - |\n    --- OUTBOX ---\n\n    # x\n  - [b]", { must_match: ["--- OUTBOX ---\n\n# x\n", "[b]"] }],
    // As YAML does.
    [raw`pattern: "a\\s+\"b\"" # why`, { pattern: raw`a\s+"b"` }],
    ["runs: 3  # enough\ntags: [a, b] # two", { runs: "3", tags: ["a", "b"] }],
    ["tags: [\n  a,\n  b\n]", { tags: ["a", "b"] }],
    ["target: {source: file, path: a.txt}", { target: { source: "file", path: "a.txt" } }],
    ["after: # later\n  tool: Read\n  input_match: 'x'", { after: { tool: "Read", input_match: "x" } }],
    ["criteria: one\n  two\n'name': \"a\n  b\"", { criteria: "one two", name: "a b" }],
    ["  type: llm\n  weight: 2", { type: "llm", weight: "2" }],
    ["\nType: regex\n\nflags:\n", { type: "regex" }],
    ["", {}],
  ];
  for (const [head, fields] of table) it(`reads ${JSON.stringify(head)}`, () => assertEquals(read(head), fields));

  const broken = ["name: a\n  runs: 3", "just words", "pattern: a # b", raw`must_match: ["\q"]`, "tags: [a", "- a"];
  for (const head of [...broken, `env: ${"{a: ".repeat(50_000)}`, `name: ${"a".repeat(1 << 20)}`]) {
    it(`refuses ${JSON.stringify(head.slice(0, 30))}`, () => void assertThrows(() => read(head), Refusal, "g.md"));
  }

  it("takes a file with no opening fence for all body, and refuses one with no closing fence", () => {
    assertEquals(parseDocument("a\n---\nb\n", "p.md"), { fields: null, body: "a\n---\nb" });
    assertThrows(() => parseDocument("---\nruns: 3\n", "p.md"), Refusal, "not closed");
  });
});

describe("formatDocument", () => {
  const pieces = [..."\\'\"#:,-[]{}|>&*!%@` \n\t\r\0\x85\u00a0\u2028ab1é", "---", " # ", ": ", "\\b", "no", "😀", "e3"];
  const text = fc.oneof(
    fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 }),
    fc.string({ unit: "binary", minLength: 1 }),
  );

  it("writes what both this reader and a YAML parser read back unchanged", () => {
    const fields = fc.record({ pattern: text, tool: text, tags: fc.array(text, { minLength: 1, maxLength: 3 }) });
    const property = fc.property(fields, text, (fields, body) => {
      const file = formatDocument(fields, body);
      assertEquals(parseDocument(file, "g.md"), { fields: { ...fields }, body: body.trim() });
      // The client ends the front matter at the first three hyphens, wherever they are.
      assertEquals(parse(file.split("---")[1]), { ...fields });
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it("reads any text as a document or refuses it", () => {
    const line = fc.tuple(fc.constantFrom("pattern: ", "tags: ", "must_match:", "- ", "  ", ""), text);
    const property = fc.property(fc.array(line), (lines) => {
      try {
        read(lines.map((parts) => parts.join("")).join("\n"));
      } catch (error) {
        assert(error instanceof Refusal, error);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });
});
