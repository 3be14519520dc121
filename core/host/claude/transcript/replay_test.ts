import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { entriesOf } from "./record.ts";
import { calls, midTurn, result, says, user } from "../../../../tools/bench/transcripts/records.ts";
import { pastEventsOf } from "./replay.ts";

const play = (records, common = {}) =>
  pastEventsOf(records.flatMap((record) => entriesOf({ cwd: "/app", ...common, ...record })), "t");

function brief({ event }) {
  return [event.hostName, event.cause, event.lastMessage, event.isRetry && "again"].filter(Boolean).join(" ");
}

const call = calls("t", "Bash", {});
const CASES = [
  ["a call", [says("First"), call, result("t", "ok"), says("Done")], ["PreToolUse", "PostToolUse", "Stop Done"]],
  ["a failure", [call, result("t", "Exit code 1", true)], ["PreToolUse", "PostToolUseFailure"]],
  ["a denial", [call, result("t", "PreToolUse:Bash hook error: no", true)], ["PreToolUse"]],
  ["an interrupt", [says("Well"), user("[Request interrupted by user]")], []],
  ["a mid-turn prompt", [says("A"), midTurn("Also"), says("B")], ["UserPromptSubmit", "Stop B"]],
  ["an API error", [says("Well"), says("Down", { isApiErrorMessage: true })], ["StopFailure Down"]],
  ["a compaction", [says("A"), { type: "system", subtype: "compact_boundary" }], ["Stop A", "SessionStart compact"]],
  [
    "a retry",
    [says("A"), user("Stop hook feedback:\nNo"), says("B"), user("Next"), says("C")],
    ["Stop A", "Stop B again", "UserPromptSubmit", "Stop C"],
  ],
];

describe("pastEventsOf", () => {
  for (const [name, records, expected] of CASES) {
    it(name, () => {
      const events = [...play([user("Go"), ...records])].map(brief);
      assertEquals(events, ["SessionStart startup", "UserPromptSubmit", ...expected]);
    });
  }

  it("gives a subagent no prompt and no Stop", () => {
    const events = [...play([user("Go"), call, says("A")], { isSidechain: true })].map(brief);
    assertEquals(events, ["SubagentStart", "PreToolUse", "SubagentStop A"]);
  });

  it("shows a Stop its own turn, with absolute paths in events", () => {
    const seen = [];
    for (const { event, turn } of play([user("A"), calls("t", "Write", { file_path: "x" }), says("Done"), user("B")])) {
      if (event.hostName === "PreToolUse") seen.push(event.call.changes[0].path);
      if (event.hostName === "Stop") seen.push(turn.prompts.join(), turn.tools.length);
    }
    assertEquals(seen, ["/app/x", "A", 1]);
  });
});
