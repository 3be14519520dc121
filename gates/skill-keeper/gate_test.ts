import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { judge } from "../../tools/testing/gate_cases.ts";
import gate from "./gate.ts";

const FILE = ".claude/skills/deploy/SKILL.md";
const view = (...paths) => [["view", "/nowhere/plain", ...paths]];

const CASES = [
  [{ tool: "Skill", input: { skill: "deploy" } }, [["use", "deploy"]]],
  [{ tool: "Read", input: { file_path: `/a b/${FILE}` } }, view(`/a b/${FILE}`)],
  [{ tool: "Grep", input: { pattern: "x", path: FILE } }, view(FILE)],
  [{ input: { command: `cat "${FILE}"|head; wc ${FILE} ~/${FILE}` } }, view(FILE, `~/${FILE}`)],
  [{ tool: "Write", input: { file_path: FILE, content: "x" } }, []],
  [{ tool: "Skill", input: { skill: 3 } }, []],
  [{ input: { command: "npm test" } }, []],
  [{ message: "Done." }, [["request"]]],
];

describe("skill-keeper", () => {
  it("counts uses, views and requests, and nothing else while learning is off", async () => {
    for (const [one, expected] of CASES) {
      const { effects = [], ...rest } = await judge(gate, one);
      assertEquals([effects.map(({ args }) => args), rest], [expected, {}], JSON.stringify(one));
    }
  });
});
