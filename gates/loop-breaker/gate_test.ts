import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { bash, hook, prompt } from "../../tools/testing/hooks.ts";
import { InProcess } from "../../tools/testing/in_process.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";

const CALL = { ...bash("make"), tool_input: { command: "make", timeout: 5 } };
const failed = (more = {}) => ({ ...CALL, hook_event_name: "PostToolUseFailure", error: "Exit code 2", ...more });
const worked = (tool_name, more = {}) => ({ hook_event_name: "PostToolUse", tool_name, ...more });
const THREE = [failed(), failed(), failed()];

const TABLE = [
  ["three failures", THREE, true],
  ["another description or key order", [
    ...THREE.slice(1),
    failed({ tool_input: { timeout: 5, description: "x", command: "make" } }),
  ], true],
  ["a read since", [...THREE, worked("Read")], true],
  ["another agent's edit since", [...THREE, worked("Edit", { agent_id: "a" })], true],
  ["a task notification since", [...THREE, prompt("<task-notification>")], true],
  ["two failures", THREE.slice(1), false],
  ["another failure between", [failed(), failed(), failed({ tool_input: { command: "ls" } }), failed()], false],
  ["failures in another folder", THREE.map(() => failed({ cwd: "/elsewhere" })), false],
  ["another agent's failures", THREE.map(() => failed({ agent_id: "a" })), false],
  ["an interruption", [failed(), failed(), failed({ is_interrupt: true })], false],
  ["a success of the tool since", [...THREE, worked("Bash")], false],
  ["an edit since", [...THREE, worked("Edit")], false],
  ["a prompt since", [...THREE, prompt("Try again.")], false],
];

describe("loop-breaker", () => {
  for (const [name, events, refused] of TABLE) {
    it(`${refused ? "refuses" : "passes"} after ${name}`, async () => {
      const simulation = new Simulation("/nowhere");
      for (const event of events) await simulation.play(gate, toEvent(event));
      assertEquals(Boolean((await simulation.play(gate, toEvent(CALL))).refuse), refused);
    });
  }

  it("counts every failure of hooks that run at once", async () => {
    using box = new InProcess();
    await Promise.all([1, 2, 3, 4].map((id) => hook(box, gate.name, failed({ tool_use_id: `call${id}` }))));
    assertStringIncludes((await hook(box, gate.name, CALL)).refusal, "failed 4 times");
  });
});
