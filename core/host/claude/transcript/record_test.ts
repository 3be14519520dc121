import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { calls, midTurn, result, says, user } from "../../../../tools/bench/transcripts/records.ts";
import { entriesOf } from "./record.ts";

const REJECTED = "The user doesn't want to proceed with this tool use.";
const SKILL =
  "<command-message>ship</command-message>\n<command-name>/ship</command-name><command-args>it</command-args>";

function brief(entry) {
  if (entry.kind === "prompt") return `${entry.author} ${entry.channel}: ${entry.text}`;
  return [entry.kind, entry.source, entry.by, entry.call?.name ?? entry.name, entry.error].filter(Boolean).join(" ");
}

const CASES = [
  ["a typed prompt", user("Fix it"), ["human typed: Fix it"]],
  ["a prompt in markup", user("<div> is off"), ["human typed: <div> is off"]],
  ["a prompt about a marker", user("Why Stop hook feedback: twice?"), ["human typed: Why Stop hook feedback: twice?"]],
  ["wrapped words", user("<ide_selection>x</ide_selection>No<system-reminder>y</system-reminder>"), [
    "human typed: No",
  ]],
  ["an image alone", user([{ type: "image" }]), ["human typed: "]],
  ["a mid-turn prompt", midTurn("No tabs"), ["human mid-turn: No tabs"]],
  ["a -p prompt", user("Go", { promptSource: "sdk" }), ["print typed: Go"]],
  ["an older -p prompt", user("Go", { entrypoint: "sdk-cli" }), ["print typed: Go"]],
  ["a subagent's brief", user("Count", { isSidechain: true }), ["agent typed: Count"]],
  ["a typed skill", user(SKILL), ["human command: /ship it", "skill user ship"]],
  ["a model's skill", calls("t", "Skill", { skill: "ship" }), ["call Skill", "skill model ship"]],
  ["a built-in command", user("<command-name>/clear</command-name>"), ["machine command"]],
  ["a shell echo", user("<bash-input>ls</bash-input>"), ["machine command"]],
  ["an unclosed block", user("<local-command-stdout>never"), ["machine command"]],
  ["a task", user("<task-notification>x</task-notification>\nRead the output"), ["machine task"]],
  ["Stop feedback", user("Stop hook feedback:\nNo"), ["machine hook"]],
  ["flagged text", user("Never guess", { isMeta: true }), ["machine notice"]],
  ["another origin", user("Never guess", { origin: { kind: "channel" } }), ["machine notice"]],
  ["an interrupt", user("[Request interrupted by user]"), ["interrupt"]],
  ["a rejection", result("t", REJECTED, true), ["denial user", "result"]],
  ["words with it", result("t", REJECTED, true, { userFeedback: "No" }), [
    "denial user",
    "result",
    "human rejection: No",
  ]],
  ["older words", result("t", `${REJECTED} the user said:\nNo`, true), [
    "denial user",
    "result",
    "human rejection: No",
  ]],
  ["output that quotes one", result("t", REJECTED), ["result"]],
  ["a hook's denial", result("t", "PreToolUse:Bash hook error: no", true), ["denial hook", "result"]],
  ["a rule's denial", result("t", "x", true, { toolDenialKind: "permission-rule" }), ["denial permissions", "result"]],
  ["Agent's old name", calls("t", "Task", {}), ["call Agent"]],
  ["an API error", says("API Error", { isApiErrorMessage: true, error: "rate_limit" }), ["api-error rate_limit"]],
  ["a compaction", { type: "system", subtype: "compact_boundary" }, ["compaction"]],
  ["fields of the wrong type", { type: "user", message: { content: [null, 3] }, origin: 1 }, []],
];

describe("entriesOf", () => {
  for (const [name, record, expected] of CASES) it(name, () => assertEquals(entriesOf(record).map(brief), expected));
});
