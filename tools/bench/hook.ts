import { join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { GATES, RECOMMENDED } from "../../gates/registry.ts";
import { SHORT_RUN } from "../build/compile.ts";
import { report, REPOSITORY } from "../task.ts";
import { gateWorld } from "../testing/gate_cases.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { sampleMoments } from "./hook/conversations.ts";
import { replay } from "./hook/replay.ts";
import {
  compileBaseline,
  type Launch,
  launch,
  medians,
  peakMemory,
  product,
  reportTable,
  type Runtime,
} from "./timing.ts";

const TRANSCRIPT_BYTES = 50_000_000;
/** Together these keep the benchmark to about a minute. */
const ROUNDS = 11;
const EVENTS = 120;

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

const tool = (name: string, input: object): object => ({
  hook_event_name: "PreToolUse",
  tool_name: name,
  tool_input: input,
});
const stop = (message: string): object => ({ hook_event_name: "Stop", last_assistant_message: message });

const CALLS = Object.entries({
  "Harmless commands, with `&&` and a pipe": tool("Bash", { command: "git status && npm test 2>&1 | tail -20" }),
  "A loop, a redirect and a commit": tool("Bash", { command: HARD_COMMAND }),
  "Write": tool("Write", { file_path: "notes.md", content: SUMMARY.repeat(10) }),
  "Stop": stop(SUMMARY),
  "Stop, with code, quotations and an id": stop(HARD_MESSAGE),
  "Stop, with a claim that has its receipt": stop(CLAIM),
});

async function benchCalls(runtimes: readonly Runtime[]): Promise<void> {
  using box = await gateWorld();
  box.write({
    "transcript.jsonl": transcript(),
    "~/.claude/trimwrit-gates.json": JSON.stringify({ "no-third-party-pr": { owners: ["me"] } }),
  });
  const common = { transcript_path: box.path("transcript.jsonl"), cwd: box.path("worktree") };
  const rows = ["An empty program", ...CALLS.map(([name]) => name)].map((name) => [name]);
  for (const [at, { program, empty }] of runtimes.entries()) {
    const calls = CALLS.map(([, event]): Launch => ({
      argv: [...program, "gate", ...ELEVEN],
      cwd: common.cwd,
      env: { ...empty.env, CLAUDE_PID: "1", CLAUDE_PROJECT_DIR: common.cwd },
      // In one session, the second runtime would leave each event to the first.
      stdin: JSON.stringify({ session_id: `session${at}`, ...common, ...event }),
    }));
    for (const call of calls) {
      const { stdout } = await launch(box, call);
      if (stdout !== "") throw new Refusal(`${call.stdin} is meant to pass in silence, and got ${stdout}`);
    }
    const all = [empty, ...calls];
    const times = await medians(box, all, ROUNDS);
    for (const [row, ms] of times.entries()) {
      rows[row]!.push(row === 0 ? `${ms.toFixed(0)} ms` : (ms / times[0]!).toFixed(2));
      if (at === 0) rows[row]!.push(await peakMemory(box, all[row]!));
    }
  }
  const [first = "", ...others] = runtimes.map(({ name }) => name);
  reportTable(["One call, eleven gates", first, "Peak memory", ...others], rows);
}

/** The binary, and the bundle on this Deno with a code cache of its own. */
async function runtimesIn(box: Sandbox): Promise<Runtime[]> {
  const source = "Deno.exit(0);\n";
  const deno = [Deno.execPath(), "run", "--allow-all", "--no-config", SHORT_RUN];
  const binary = await product();
  box.write({ "empty.js": source });
  // At each start `deno run` reads every chunk that a literal `import()` names, which a compiled program does not.
  const bundle = join(REPOSITORY, "dist", "bundle");
  for (const { name } of Deno.readDirSync(bundle)) {
    const text = Deno.readTextFileSync(join(bundle, name));
    box.write({ [`bundle/${name}`]: text.replace(/\bimport\(("\.\/[\w-]+\.js")\)/g, "import((0,$1))") });
  }
  return [
    { name: "The binary", program: [binary], empty: { argv: [await compileBaseline(box, "empty", source)] } },
    {
      name: `The bundle on Deno ${Deno.version.deno}`,
      program: [...deno, box.path("bundle/main.js")],
      empty: { argv: [...deno, box.path("empty.js")], env: { DENO_DIR: box.path("cache"), DENO_NO_UPDATE_CHECK: "1" } },
    },
  ];
}

/** Single passing calls, and then the wait over conversations, against an empty program. */
export async function benchHook(): Promise<void> {
  using box = new Sandbox();
  const runtimes = await runtimesIn(box);
  await benchCalls(runtimes);
  const { moments, origin } = await sampleMoments(box.tmp, EVENTS);
  const rows: string[][] = [];
  for (const [set, names] of Object.entries({ Recommended: RECOMMENDED, All: GATES.map(({ name }) => name) })) {
    const { needed, started, ratios } = await replay(names, moments, runtimes);
    rows.push([`${set} (${names.length})`, `${needed}`, `${started}`, ...ratios.map((ratio) => ratio.toFixed(2))]);
  }
  report(`\nThe total wait over ${origin}:\n`);
  reportTable(["Gates", "Events to see", "Processes waited for", ...runtimes.map(({ name }) => name)], rows);
}
