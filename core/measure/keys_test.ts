// Stored histories hold these values. A change that moves one throws away every run that users have paid for.
import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { loadCase } from "../cases/case.ts";
import { armKeys, pairKey } from "./keys.ts";
import { confirmationTrial, controlTrial, prepareTrial } from "./trial.ts";
import { openRoot } from "../base/store/root.ts";
import { readRuleFiles } from "../rules/files/rule_files.ts";

const CONDITIONS = { ablate: "rule", model: "m", judgeModel: "j", threshold: 1, isolated: true, sandboxNote: false };
const REGEX = "type: regex\npattern: ok";

function caseOf(box, grader, settings = "runs: 3") {
  box.write({
    "evals/0001-a/prompt.md": `---\n${settings}\n---\nWrite a line.\n`,
    "evals/0001-a/graders/g.md": `---\n${grader}\n---\n`,
  });
  return loadCase({ name: "0001-a", dir: box.path("evals/0001-a") });
}

describe("frozen values", () => {
  it("case hashes", () => {
    using box = new Sandbox({ "plugin/skills/a/SKILL.md": "A skill.\n" });
    const hashes = [
      [REGEX],
      [`${REGEX}\nflags: i\nmatch: not_contains\nweight: 2`],
      ["type: llm\ncriteria: It is polite."],
      ["type: file_exists\npath: out.txt"],
      ["type: tool_used\ntool: Read"],
      ["type: tool_order\nbefore: Read\nafter: Edit"],
      [REGEX, "max_turns: 2\ntimeout_seconds: 60\nallowed_tools: [Read, Edit]\nsandbox_note: true"],
      [REGEX, "plugins: [../../plugin]"],
    ].map((parts) => caseOf(box, ...parts).hash);
    assertEquals(hashes, [
      "7507c54ba79195bf967065b5b4768d2f3be7dc914c0d798a9cfd51be553684f1",
      "8c5988b28d27165acdc2a22339023ad9ae6f83043cdce30ef3e2a1709932280b",
      "dd9fcb49c3cc696d00dc799257a08888007694e8c8422ba128e846cd50a69340",
      "9e1056ad99d5a2fa86fd45d079cee0533904101d6c639f347f5ff771d91e6ae1",
      "47512fa02ae2f2ec06f9e960b22469b676f32ee8e4f8a2eb2ef571dffa9ae5d4",
      "e5ccf289510286b905f9a151146b6945dbc1f36ed30515ef225cf76ad4ff5549",
      "d3a7af069d25be1695439aa1218f8343a53f84128a9ec2a7f0021e47253c283e",
      "3d637a7ecfd9dedaf3840cdb1936d76cc53b67d980cb4d42970248c383766d82",
    ]);
  });

  it("the keys of the arms, and of the pair", () => {
    const ablated = [{ identity: "b", place: "CLAUDE.md", text: "Caf\u00e9.\r\n" }, {
      identity: "a",
      place: "x.md",
      text: "A",
    }];
    const keys = armKeys({ hash: "h", sandboxNote: false }, ablated, CONDITIONS);
    assertEquals([keys.with, keys.without, pairKey(keys)], [
      "41a4ad65525ba03f356cf6144251f722a7a0d4add9fa059a5e0938b6eeb44d5d",
      "631c4967c9cffa7665d0861cf287576616a089a98715c48f5d9acadca390ac0f",
      "73ff4c0485e8dbb8efa6984222e6054c5865890ee817780b7196766aa57d334c",
    ]);
  });

  it("the keys of a rule, a file, a control and a confirmation, and the hash of what was seeded", () => {
    using box = new Sandbox({ "CLAUDE.md": "# A\n\n<!-- trimwrit: R1 case 0001 -->\nRule.\n<!-- /trimwrit -->\n" });
    const root = openRoot(box.dir);
    const [file] = readRuleFiles(root, ["CLAUDE.md"]);
    const own = [{
      file,
      block: file.blocks[0],
      rule: { id: "R1", uid: "u", delivery: "always", target: "CLAUDE.md" },
    }];
    const [rule, whole] = ["rule", "file"]
      .map((ablate) => prepareTrial(root, caseOf(box, REGEX), { files: [file], own }, { ...CONDITIONS, ablate }));
    const trials = [rule, whole, controlTrial(rule, "Do not."), confirmationTrial(rule, own)];
    assertEquals([...trials.map(({ keys }) => pairKey(keys)), rule.stages.without.hash], [
      "0546a14ff7d1128f5bcc88365f9a11846f97db9f815d64b4e496f9e59302fdda",
      "b14baf0d8b9b4e9adf855d2a526e86ae16b8b749eb46b436ce7f739058a410be",
      "8783ae53d6a0de526c22781d9decd683f2aa9663a9fdd1ccb2d69ad23436d4c7",
      "8afe7c7655c357b25c9737908a87230032812e486689032074e20397f8d249bd",
      "1d08317a5768709d6faa1cb2de9285b55064918a928a9a69cf1ef050b1259750",
    ]);
  });
});

describe("a file that a target brings in", () => {
  const HOOKS = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "sh check.sh" }] }] } });
  const RULE = "<!-- trimwrit: R1 case 0001 -->\nFollow @style.md\n<!-- /trimwrit -->\n";

  /** The arms whose runs start over when the file `name` goes from one text to another. */
  function restarted(target, text, ablate, name, texts = ["One.\n", "Two.\n"]) {
    using box = new Sandbox({ [target]: text });
    const root = openRoot(box.dir);
    const [before, after] = texts.map((content) => {
      box.write({ [name]: content });
      const files = readRuleFiles(root, [target]);
      const own = files[0].blocks.map((block) => ({
        file: files[0],
        block,
        rule: { id: "R1", uid: "u", delivery: "always", target: "CLAUDE.md" },
      }));
      return prepareTrial(root, caseOf(box, REGEX), { files, own }, { ...CONDITIONS, ablate }).keys;
    });
    return ["with", "without"].filter((arm) => before[arm] !== after[arm]);
  }

  it("is under test with the file or the rule that brings it", () => {
    assertEquals(restarted("CLAUDE.md", "@AGENTS.md\n", "file", "AGENTS.md"), ["with"]);
    assertEquals(restarted("CLAUDE.md", RULE, "rule", "style.md"), ["with"]);
    assertEquals(restarted(".claude/settings.json", HOOKS, "file", "check.sh"), ["with"]);
    assertEquals(restarted("skills/a/SKILL.md", "Read more.md.\n", "file", "skills/a/more.md"), ["with"]);
  });

  it("changes no key by its line ends, or when both arms have it", () => {
    assertEquals(restarted("CLAUDE.md", "@AGENTS.md\n", "file", "AGENTS.md", ["A\nB\n", "\ufeffA\r\nB"]), []);
    assertEquals(restarted("CLAUDE.md", `@AGENTS.md\n\n${RULE}`, "rule", "AGENTS.md"), []);
  });
});
