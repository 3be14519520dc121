import { assertEquals, assertMatch, assertStrictEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { CLAUDE_HOOKS, toEvent } from "../../core/host/claude/hooks.ts";
import { answerFor } from "./answer.ts";
import { GateConfig } from "./config.ts";
import { runGate } from "./run_gate.ts";
import { analysisOf } from "./gate.ts";

const EVENT = toEvent({ hook_event_name: "PreToolUse", tool_name: "Bash" });
const run = (check, more) =>
  runGate(
    { name: "g", settings: {}, load: () => Promise.resolve({ default: check }), ...more },
    EVENT,
    new GateConfig([]),
    {},
  );
const crash = () => JSON.parse("{");

describe("a gate that breaks", () => {
  it("lets the action through", async () => {
    const { result, breakdown } = await run(crash);
    assertEquals([result, breakdown.outcome], [{}, "crash"]);
  });

  it("is given up on in time", async () => {
    assertEquals((await run(() => new Promise(() => {}), { timeoutSeconds: 0.01 })).breakdown.outcome, "timeout");
  });

  it("refuses when it fails closed", async () => {
    assertEquals((await run(crash, { failsClosed: () => true })).result.refuse.class, "door_crash");
  });
});

it("context is served by priority, whole, within the client's limit", () => {
  const contexts = [["a", 6000, 1], ["b", 6000, 2], ["c", 10, 0]].map(([letter, size, priority]) => ({
    text: letter.repeat(size),
    priority,
  }));
  const answer = CLAUDE_HOOKS.encode(
    EVENT,
    answerFor({ objections: [], contexts, notices: [] }, CLAUDE_HOOKS.contextRoom(EVENT)),
  );
  assertEquals(answer.hookSpecificOutput.additionalContext, `${"b".repeat(6000)}\n\n${"c".repeat(10)}`);
  assertMatch(answer.systemMessage, /6000 characters/);
});

it("analyses an event's call once, whoever asks", async () => {
  assertStrictEquals(await analysisOf(EVENT)(), await analysisOf(EVENT)());
});
