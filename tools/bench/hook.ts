import { Refusal } from "../../core/base/errors.ts";
import { GATES } from "../../gates/registry.ts";
import { gateWorld } from "../testing/gate_cases.ts";
import { compileBaseline, type Launch, launch, medians, peakMemory, product, reportTable } from "./timing.ts";

const TRANSCRIPT_BYTES = 50_000_000;
const ROUNDS = 61;

const SUMMARY = "I changed the parser so that it keeps line ends, and added a case for it in `parser_test.ts`.\n\n" +
  "- `splitLines` no longer drops a final carriage return.\n- The writer uses the file's own line ends.\n\n" +
  "The old behaviour came from a regular expression that was meant for comments only.";
const CLAIM = `${SUMMARY} All tests pass.`;

/** Needs the full parser, and gives the guards of repositories something to judge. */
const HARD_COMMAND = 'for f in *.md; do sed -n 1,5p "$f"; done > "$PWD/heads.log" && git commit -m "$(date +%F)"';
/** Has a fence, quotations, an id, a dash in code, and words that each prose gate must look at twice. */
const HARD_MESSAGE =
  `## Summary\n\n${SUMMARY}\n\n> It said "lines are merged".\n\n\`\`\`ts\nsplit("\u2014");\n\`\`\`\n\n` +
  "I haven't pushed the line-end fix (3fa9c21), and nothing was deployed. From now on the parser always keeps a " +
  "final line end. If you prefer the old behaviour, you can set `keepEnds` to false.";

/** The gates of answers, dashes, subagents and git. */
const ELEVEN = ("no-em-dash explicit-subagent-model resume-on-api-error main-checkout-guard worktree-kit claim-gate " +
  "promise-gate rule-gate handback-gate bare-id-gate no-third-party-pr").split(" ");

/** Many earlier turns, then one that ran the tests and said so. */
function transcript(): string {
  const line = (type: string, content: unknown, more: object = {}): string =>
    `${JSON.stringify({ type, isSidechain: false, message: { role: type, content }, ...more })}\n`;
  const turn = (answer: string): string =>
    line("user", "Fix the line ends.", { origin: { kind: "human" }, promptSource: "typed" }) +
    line("assistant", [{ type: "tool_use", id: "t", name: "Bash", input: { command: "npm test" } }]) +
    line("user", [{ type: "tool_result", tool_use_id: "t", content: `${"ok - a test\n".repeat(400)}400 passed` }]) +
    line("assistant", [{ type: "text", text: answer }]);
  return turn("Done.").repeat(TRANSCRIPT_BYTES / turn("Done.").length) + turn(CLAIM);
}

async function benchGates(names: readonly string[]): Promise<void> {
  using box = await gateWorld();
  box.write({
    "transcript.jsonl": transcript(),
    "~/.claude/trimwrit-gates.json": JSON.stringify({
      "no-third-party-pr": { owners: ["me"] },
      // It counts tool calls only with a cap. It is never due here, since that would call the model.
      "skill-keeper": { daily_cap: 1, reflect_every: 1e6, curate_every: 1e6 },
    }),
  });
  const cwd = box.path("worktree");
  const argv = [await product(), "gate", ...names];
  // With no mode, work-gate refuses every write.
  await launch(box, { argv: [await product(), "work", "mode", "conversation", "bench"], cwd });
  const call = (event: object): Launch => ({
    argv,
    cwd,
    env: { CLAUDE_PID: "1", CLAUDE_PROJECT_DIR: cwd },
    stdin: JSON.stringify({ session_id: "bench", transcript_path: box.path("transcript.jsonl"), cwd, ...event }),
  });
  const tool = (name: string, input: object): Launch =>
    call({ hook_event_name: "PreToolUse", tool_name: name, tool_input: input });
  const calls = Object.entries({
    "PreToolUse, `npm test`": tool("Bash", { command: "npm test 2>&1 | tail -20" }),
    "PreToolUse, `git status`": tool("Bash", { command: "git status && git diff --stat" }),
    "PreToolUse, a loop, a redirect and a commit": tool("Bash", { command: HARD_COMMAND }),
    "PreToolUse, Write": tool("Write", { file_path: `${cwd}/notes.md`, content: SUMMARY.repeat(10) }),
    "Stop": call({ hook_event_name: "Stop", last_assistant_message: SUMMARY }),
    "Stop, with code, quotations and an id": call({ hook_event_name: "Stop", last_assistant_message: HARD_MESSAGE }),
    "Stop, with a claim that the transcript proves": call({ hook_event_name: "Stop", last_assistant_message: CLAIM }),
  });
  for (const [name, what] of calls) {
    const { stdout } = await launch(box, what);
    if (stdout !== "") throw new Refusal(`${name} is meant to pass in silence, and answered ${stdout}`);
  }
  const empty = { argv: [await compileBaseline(box, "empty", "Deno.exit(0);\n")] };
  const all = [["An empty program", empty] as const, ...calls];
  const times = await medians(box, all.map(([, what]) => what), ROUNDS);
  const rows: string[][] = [];
  for (const [index, [name, what]] of all.entries()) {
    rows.push([name, times[index]!.toFixed(1), (times[index]! / times[0]!).toFixed(2), await peakMemory(box, what)]);
  }
  reportTable([`With ${names.length} gates on`, "Median ms", "Ratio", "Peak memory"], rows);
}

/** One passing hook call against an empty program: with eleven gates on, and then with every gate. */
export async function benchHook(): Promise<void> {
  await benchGates(ELEVEN);
  await benchGates(GATES.map(({ name }) => name));
}
