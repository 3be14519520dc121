import { assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { Refusal } from "../base/errors.ts";
import { openRoot } from "../base/store/root.ts";
import { loadCases } from "./case.ts";
import { listCases } from "./discover.ts";

const PROMPT = "evals/a/prompt.md";
const GRADER = "evals/a/graders/g.md";
const SIDECAR = "evals/a/trimwrit.json";
const prompt = (head, body = "Hi.\nThere.") => `---\n${head}\n---\n${body}\n`;
const grader = (head = "") => `---\ntype: regex\npattern: x\n${head}\n---\n`;
const BASE = { [PROMPT]: prompt(""), [GRADER]: grader() };

function load(files, filter = undefined) {
  using sandbox = new Sandbox({ ...BASE, ...files });
  return loadCases(openRoot(sandbox.dir), filter);
}

describe("listCases", () => {
  it("finds nested and linked cases once, and survives link loops", () => {
    const paths = ["evals/z/b", "evals/a", "evals/results/r", "evals/a/graders", "elsewhere"];
    using sandbox = new Sandbox(Object.fromEntries(paths.map((path) => [`${path}/prompt.md`, ""])));
    const links = { up: ".", self: "self", gone: "nothing", alias: "z/b", c: "../elsewhere" };
    for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, sandbox.path(`evals/${name}`));
    assertEquals(listCases(openRoot(sandbox.dir)).map(({ name }) => name), ["a", "c", "b"]);
    assertEquals(listCases(openRoot(sandbox.dir, "missing")), []);
  });
});

describe("loadCases", () => {
  it("has the documented defaults", () => {
    const [{ runs, maxTurns, timeoutSeconds, tools, sandboxNote, graders }] = load({});
    assertEquals([runs, maxTurns, timeoutSeconds, tools, sandboxNote, graders[0].name], [3, 10, 300, [], false, "g"]);
  });

  it("reads settings, and skips notes among the graders", () => {
    const head = "runs: 1\nsandbox_note: Yes\nallowed_tools: Read, Bash(a, b), Write\ndisallowed_tools: [Write]";
    const [{ runs, tools, sandboxNote, graders }] = load({ [PROMPT]: prompt(head), "evals/a/graders/README.md": "Hi" });
    assertEquals([runs, tools, sandboxNote, graders.length], [1, ["Read", "Bash(a, b)"], true, 1]);
  });

  for (
    const [typed, meant] of [["matches", "match"], ["flag", "flags"], ["must-match", "must_match"]]
  ) {
    it(`does not score a grader with ${typed} for ${meant}`, () => {
      const [{ graders: [{ test }] }] = load({ [GRADER]: grader(`${typed}: not_contains`) });
      assertEquals(test, { type: "broken", reason: `the key ${typed} would be ignored. Did you mean ${meant}?` });
    });
  }

  it("refuses a misspelt setting, and ignores keys of the user's own", () => {
    assertThrows(() => load({ [PROMPT]: prompt("allowed-tools: Read") }), Refusal, "Did you mean allowed_tools?");
    const own = "tags: a\nname: g\nmodel: m\nowner: me\nrule: R1\ndescription: d";
    assertEquals(load({ [PROMPT]: prompt(own), [GRADER]: grader(own) })[0].graders[0].test.type, "regex");
  });

  it("lets prompt.md overrule the sidecar", () => {
    const [{ sandboxNote }] = load({ [PROMPT]: prompt("sandbox_note: no"), [SIDECAR]: '{"sandbox_note":true}' });
    assertEquals(sandboxNote, false);
  });

  it("reads only the selected cases", () => assertEquals(load({ "evals/b/prompt.md": "---" }, "a").length, 1));

  const refused = [
    [{ [PROMPT]: prompt("runs: many") }, "prompt.md: runs"],
    [{ [GRADER]: "---\npattern: x\n---" }, "g.md has no type"],
    [{ [GRADER]: "type: regex\npattern: x" }, "g.md has no type"],
    [{ "evals/b/prompt.md": "Hi" }, "b has no grader"],
    [{ "evals/x/a/prompt.md": "Hi" }, "two cases are named a"],
    [{ [SIDECAR]: "{" }, "trimwrit.json is not valid JSON"],
    [{ [SIDECAR]: '{"version":2}' }, "Upgrade"],
  ];
  for (const [files, cause] of refused) {
    it(`refuses: ${cause}`, () => void assertThrows(() => load(files), Refusal, cause));
  }
});

describe("a case's hash", () => {
  const hash = (files) => load(files)[0].hash;
  const same = {
    "dot files": { "evals/a/.DS_Store": "x", "evals/a/graders/._g.md": "---" },
    "line ends and a BOM": { [PROMPT]: `\ufeff${prompt("").replaceAll("\n", "\r\n")}` },
    "runs, tags and description": { [PROMPT]: prompt("runs: 9\ntags: [t]\ndescription: d") },
    "samples and notes": {
      [GRADER]: `${grader("must_match: [x]")}Why.`,
      [SIDECAR]: '{"later":1,"graders":{"g":{"must_not_match":["y"]}}}',
    },
  };
  const different = {
    "the prompt": { [PROMPT]: prompt("", "Bye.") },
    "turns": { [PROMPT]: prompt("max_turns: 2") },
    "tools": { [PROMPT]: prompt("allowed_tools: [Read]") },
    "the sandbox note": { [SIDECAR]: '{"sandbox_note":true}' },
    "flags": { [GRADER]: grader("flags: i") },
    "the match mode": { [GRADER]: grader("match: count:1") },
    "the target": { [GRADER]: grader("target: outbox") },
    "a weight": { [GRADER]: grader("weight: 2") },
  };
  for (const [what, files] of Object.entries(same)) it(`ignores ${what}`, () => assertEquals(hash(files), hash({})));
  for (const [what, files] of Object.entries(different)) {
    it(`covers ${what}`, () => assertNotEquals(hash(files), hash({})));
  }

  it("covers a plugin's skills, and not the rest of its repository", () => {
    const plugin = { [PROMPT]: prompt("plugins: [../..]"), "skills/s/SKILL.md": "one" };
    assertEquals(hash({ ...plugin, "README.md": "x" }), hash(plugin));
    assertNotEquals(hash({ ...plugin, "skills/s/SKILL.md": "two" }), hash(plugin));
  });
});
