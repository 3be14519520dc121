import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { outcomesOf } from "./probes.ts";

const prompt = (uuid, author) => ({ kind: "prompt", uuid, author, channel: "typed", session: "s", time: "2026-03-01" });
const text = (text, more) => ({ kind: "text", text, ...more });
const call = (id) => ({ kind: "call", id, call: {} });

it("outcomesOf keeps the last answer and the calls that ran, of a person's turns in the main conversation", () => {
  const entries = [
    text("before any prompt"),
    ...[prompt("a", "human"), text("on my way"), call("ran"), call("denied"), { kind: "denial", id: "denied" }],
    ...[prompt("b", "human"), text("sent back"), text("final"), text("a subagent's", { agentId: "x" })],
  ];
  assertEquals([...outcomesOf(entries)].map(({ uuid, message, calls }) => [uuid, message, ...calls.keys()]), [
    ["a", "", "ran"],
    ["b", "final"],
  ]);
});
