import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { Refusal } from "../core/base/errors.ts";
import { checkArguments, flagValues, parseWords } from "./arguments.ts";

const FLAGS = {
  json: { type: "switch" },
  jobs: { type: "integer", default: 1, min: 1 },
  rule: { type: "text" },
  "rule-file": { type: "text" },
  forbid: { type: "texts" },
  roots: { type: "words" },
  decide: { type: "optional" },
  pass: { type: "number", min: 0, max: 1 },
  arm: { type: "text", choices: ["with", "without"] },
  help: { type: "switch" },
};

function parse(words) {
  const { args, typed } = parseWords(words, FLAGS);
  return { args, ...flagValues(FLAGS, typed) };
}

const ACCEPTED = [
  [[], { args: [], json: false, jobs: 1, rule: undefined, forbid: [], decide: undefined }],
  [["a", "--js", "b"], { args: ["a", "b"], json: true }],
  [["-h"], { help: true }],
  [["--jobs=2", "--jobs", "3"], { jobs: 3 }],
  [["--rule", "a", "--rule-f", "b"], { rule: "a", "rule-file": "b" }],
  [["--rule=a=b"], { rule: "a=b" }],
  [["--rule", "- a list item"], { rule: "- a list item" }],
  [["--forbid", "--force", "--forbid=--json"], { forbid: ["--force", "--json"] }],
  [["--roots", "a", "b", "--json"], { roots: ["a", "b"], json: true }],
  [["--decide", "--json"], { decide: "", json: true }],
  [["--decide", "R1"], { decide: "R1" }],
  [["--pass", ".5"], { pass: 0.5 }],
  [["-", "-1", "--force is banned"], { args: ["-", "-1", "--force is banned"] }],
  [["--", "--json"], { args: ["--json"], json: false }],
];

const REFUSED = [
  [["--j"], "--j could be --json or --jobs."],
  [["--forbd"], "unknown flag --forbd. Did you mean --forbid?"],
  [["--constructor"], "unknown flag --constructor."],
  [["--json=1"], "--json takes no value."],
  [["--rule"], "--rule needs a value."],
  [["--rule", "--json"], "--rule needs a value."],
  [["--rule", "--jobs=2"], "--rule needs a value."],
  [["--roots", "--json"], "--roots needs a value."],
  [["--jobs", "1.5"], '--jobs must be a whole number of at least 1, not "1.5".'],
  [["--jobs", "0"], "of at least 1"],
  [["--pass="], '--pass must be a number from 0 to 1, not "".'],
  [["--pass", "0,5"], 'not "0,5"'],
  [["--arm", "both"], '--arm must be with or without, not "both".'],
];

describe("flags", () => {
  for (const [words, expected] of ACCEPTED) {
    it(`reads ${JSON.stringify(words)}`, () => assertEquals(parse(words), { ...parse(words), ...expected }));
  }

  for (const [words, message] of REFUSED) {
    it(`refuses ${words.join(" ")}`, () => void assertThrows(() => parse(words), Refusal, message));
  }

  it("names a required flag that is missing", () => {
    const flags = { case: { type: "text", required: true, help: "The case" } };
    assertThrows(() => flagValues(flags, new Map()), Refusal, "--case is required: The case.");
  });

  it("stops at the command's name when asked to", () => {
    assertEquals(parseWords(["--json", "run", "--other", "--"], FLAGS, true).args, ["run", "--other", "--"]);
  });

  it("carries any text after = or --", () => {
    const text = fc.oneof(fc.string(), fc.string({ unit: fc.constantFrom("-", "--", "=", "json", "\n", " ") }));
    const property = fc.property(text, (text) => {
      const { rule, args } = parse([`--rule=${text}`, "--", text]);
      assertEquals([rule, args], [text, [text]]);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("positional words", () => {
  it("may be optional or many", () => {
    for (const args of [["a"], ["a", "b", "c"]]) {
      assertEquals(checkArguments("x", ["ID", "[FILE...]"], args), undefined);
    }
  });

  it("are refused when too few or too many", () => {
    const check = (args) => () => checkArguments("tag", ["ID", "TAG"], args);
    assertThrows(check(["1"]), Refusal, "TAG is missing. Usage: trimwrit tag ID TAG");
    assertThrows(check(["1", "two", "words"]), Refusal, 'unexpected "words"');
  });
});
