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

function answered(answer, notes) {
  const questions = [{ question: "Which?", options: [{ label: "Red" }, { label: "Red, dark" }, { label: "Blue" }] }];
  const toolUseResult = { questions, answers: { "Which?": answer }, annotations: { "Which?": { notes } } };
  return result("t", "User has answered your questions", false, { toolUseResult });
}

const CASES = [
  ["an approved plan", user("Do it: A", { planContent: "A" }), ["agent plan: Do it: A"]],
  ["an older plan", user("Implement the following plan:\n\nA", { origin: undefined }), [
    "agent plan: Implement the following plan:\n\nA",
  ]],
  ["an older task", user('{"task_id":"b1","task_type":"local_bash"}'), ["machine task"]],
  ["words about one", user('{"task_id":"b1","x":1} is wrong'), ['human typed: {"task_id":"b1","x":1} is wrong']],
  ["an older hook's message", user("Operation stopped by hook: no"), ["machine hook"]],
  ["picked options", answered("Red, dark, Blue"), ["result"]],
  ["a typed answer", answered("Red is wrong ", "Red is wrong"), ["result", "human answer: Red is wrong"]],
  ["a pick and typed words", answered("Blue, but paler"), ["result", "human answer: but paler"]],
  ["a note on a pick", answered("Blue", "Never red"), ["result", "human answer: Never red"]],
  ["a wish to talk", result("t", `${REJECTED} the user said:\nThe user wants to clarify these questions.`, true), [
    "denial user",
    "result",
  ]],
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
