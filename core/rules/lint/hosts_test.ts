import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { InProcess } from "../../../tools/testing/in_process.ts";
import { lintBox, lintFiles } from "../../../tools/testing/lint.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { userPath } from "../../base/store/paths.ts";
import { openRoot } from "../../base/store/root.ts";
import { sharedRuleFile, whoWillNotSee } from "../../host/harness/views.ts";
import { hostNamed, ownUserDir, withHost } from "../../host/registry.ts";
import { FreeStep } from "../../measure/trim/free_step.ts";
import { readLedger } from "../ledger/ledger.ts";
import { saidOnce } from "./lint.ts";

const CODEX = { "~/.codex/config.toml": "" };
const places = ({ findings }) => findings.map(({ file, line, kind }) => `${file}:${line} ${kind}`);
const under = async (name, files) => places(await withHost(await hostNamed(name), () => lintFiles(files)));
/** Lines of 64 bytes, with an LF. */
const filler = (lines, end = "\n") =>
  Array.from({ length: lines }, (_, n) => `Shelf ${n} holds jars`.padEnd(63, ".") + end).join("");

describe("what Codex makes of a file", () => {
  const MARKED = (head) => `<!-- trimwrit: R1 case 0001${head} -->\nLabel each jar.\n<!-- /trimwrit -->\n`;
  const CASES = {
    "a file that just fits": [{ "AGENTS.md": `${filler(512)}\n\n` }, []],
    "one line too many": [{ "AGENTS.md": filler(513) }, ["AGENTS.md:513 cut-off"]],
    "line ends of two bytes": [{ "AGENTS.md": filler(512, "\r\n") }, ["AGENTS.md:505 cut-off"]],
    "a subfolder's share": [{ "AGENTS.md": filler(511), "a/AGENTS.md": `${"x".repeat(63)}\nLast.\n` }, [
      "a/AGENTS.md:2 cut-off",
    ]],
    "a raised limit": [{ "AGENTS.md": filler(513), "~/.codex/config.toml": "project_doc_max_bytes = 40000" }, []],
    "a long global file": [{ "~/.codex/AGENTS.md": filler(600) }, []],
    "an import": [{ "AGENTS.md": "# A\n\n@style.md\n", "style.md": "Tabs." }, ["AGENTS.md:3 sent-as-text"]],
    "no import": [{ "AGENTS.md": "Ask @ann.\n\n`@style.md`\n\nRead @style.md first.\n", "style.md": "Tabs." }, []],
    "a marker": [{ "AGENTS.md": MARKED(", 2026-01-02: a jar was lost") }, ["AGENTS.md:1 sent-as-text"]],
    "a short marker": [{ "AGENTS.md": MARKED("") }, []],
  };
  for (const [name, [files, expected]] of Object.entries(CASES)) {
    it(name, async () => assertEquals(await under("codex", files), expected));
  }
});

describe("a file that one host does not load", () => {
  const FILES = { "CLAUDE.md": "Label each jar.\n", "AGENTS.md": "Wash each lid.\n" };
  it("is no finding while another does", async () => {
    assertEquals(await under("claude", FILES), ["AGENTS.md:1 file-never-loaded"]);
    assertEquals(await under("claude", { ...FILES, ...CODEX }), []);
  });
  it("is one in Gemini's own folder", async () => {
    assertEquals(await under("gemini", { ".gemini/GEMINI.md": "Wash." }), [".gemini/GEMINI.md:1 file-never-loaded"]);
  });
  it("is said once", () => {
    const finding = { file: "AGENTS.md", line: 1, kind: "vague" };
    const lists = [{ host: "claude", findings: [finding] }, { host: "codex", findings: [finding] }];
    assertEquals(saidOnce(Deno.cwd(), lists), [{ ...finding, host: "claude" }]);
  });
});

describe("copies", () => {
  const TEXT = "- Label each jar.\n- Wash each lid.\n- Never force-push to main.\n- Date each batch.\n";
  async function history(first, then) {
    const box = new Sandbox({ ...CODEX, ...first });
    await box.git("init", "--quiet");
    await box.git("add", ".");
    await box.git("commit", "-qm", "Start");
    for (const [name, text] of Object.entries(then)) Deno.writeTextFileSync(box.path(name), text);
    return box;
  }
  const SAME = { "CLAUDE.md": `# CLAUDE.md\n\n${TEXT}`, "AGENTS.md": `# AGENTS.md\n\n${TEXT}` };
  const MORE = "- Stack the crates.\n";

  it("become an import where no words are lost", async () => {
    using box = await history(SAME, { "AGENTS.md": SAME["AGENTS.md"] + MORE });
    using _ = shareHome(box);
    const step = await FreeStep.open(openRoot(box.dir), { installed: [] });
    assertEquals(places(step), ["CLAUDE.md:1 drifted-copy"]);
    const proposal = step.propose(new Set());
    assert(proposal.tokens.after > proposal.tokens.before, "the source loads in its place, so nothing is saved");
    step.apply(proposal);
    assertEquals(box.read("CLAUDE.md"), "@AGENTS.md\n");
    assertEquals(places(await lintBox(box)), []);
  });
  const CASES = {
    "each with its own line": [SAME, { "CLAUDE.md": `${TEXT}- Sweep.\n`, "AGENTS.md": TEXT + MORE }, "CLAUDE.md:5"],
    "with a line for one host": [
      SAME,
      { "CLAUDE.md": `${TEXT}Claude: plan.\n`, "AGENTS.md": TEXT + MORE },
      "CLAUDE.md:1",
    ],
    "of which AGENTS.md is behind": [SAME, { "CLAUDE.md": TEXT + MORE }, "AGENTS.md:1"],
    "that are still alike": [SAME, {}],
    "that always differed": [{ "CLAUDE.md": TEXT, "AGENTS.md": TEXT + MORE }, {}],
    "that were written anew": [SAME, { "CLAUDE.md": filler(6) }],
  };
  for (const [name, [first, then, place]] of Object.entries(CASES)) {
    it(`${name} have no fix`, async () => {
      using box = await history(first, then);
      const result = await lintBox(box);
      assertEquals(places(result), place ? [`${place} drifted-copy`] : []);
      assert(result.findings.every(({ fix }) => !fix));
    });
  }
});

describe("a new rule", () => {
  const SETTING = { ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}' };
  const CASES = [
    [{}, "CLAUDE.md"],
    [CODEX, "AGENTS.md"],
    [{ ...CODEX, ...SETTING, ".claude/settings.json": "{}" }, "AGENTS.md"],
    [{ ...CODEX, "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Wash.\n" }, "AGENTS.md"],
    [{ "CLAUDE.md": "Wash.\n", "GEMINI.md": "@CLAUDE.md\n" }, "CLAUDE.md"],
    [{ ...CODEX, "CLAUDE.md": "Wash.\n" }, "CLAUDE.md", "Codex CLI will not see this rule: it does not load CLAUDE.md"],
    [{ ...CODEX, "AGENTS.md": filler(513) }, "AGENTS.md", "stops reading AGENTS.md at line 513"],
  ];
  for (const [files, name, warning] of CASES) {
    it(`goes to ${name} with ${Object.keys(files)}`, () => {
      using box = new Sandbox(files);
      using _ = shareHome(box);
      assertEquals(sharedRuleFile(box.dir), name);
      const said = whoWillNotSee(box.dir, box.path(name));
      assertEquals(said.length, warning ? 1 : 0);
      if (warning) assertStringIncludes(said[0], warning);
    });
  }

  it("goes to the global file that most hosts in use load", () => {
    using box = new Sandbox(CODEX);
    using _ = shareHome(box);
    const chosen = () => userPath(ownUserDir(), sharedRuleFile(ownUserDir()));
    assertEquals(chosen(), box.path("~/.codex/AGENTS.md"));
    box.write({ "~/.claude/CLAUDE.md": "Wash.\n" });
    assertEquals(chosen(), box.path("~/.claude/CLAUDE.md"));
    box.write({ "~/.claude/CLAUDE.md": "@../.codex/AGENTS.md\n", "~/.codex/AGENTS.md": "Wash.\n" });
    assertEquals(chosen(), box.path("~/.codex/AGENTS.md"));
  });

  it("has a short marker where comments are sent, and keeps its incident when reworded", async () => {
    using box = new InProcess({ ...CODEX, "AGENTS.md": "Wash each lid.\n" });
    await box.ok("log", "label the jars", "--tag", "jars");
    await box.ok("case", "0001", "--prompt", "Store this jam", "--forbid", "unlabelled");
    await box.ok(
      "integrate",
      "0001",
      "--rule",
      "Label each jar.",
      "--route",
      "important",
      "--incident",
      "one was lost",
    );
    await box.ok("integrate", "0001", "--rule", "Label every jar.");
    assertStringIncludes(box.read("AGENTS.md"), "<!-- trimwrit: R0001 case 0001 -->\nLabel every jar.");
    assertEquals(readLedger(openRoot(box.dir)).rules[0].incident, "one was lost");
    await box.ok("lint");
  });
});
