// One try with bad input, and the judgement of its answer.
import { basename } from "@std/path";
import type { ProcessResult } from "../../core/base/process/spawn.ts";
import { MAX_TEXT_BYTES } from "../../core/base/store/files.ts";
import { statOf } from "../../core/base/store/paths.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { reset, type Snapshot } from "./snapshot.ts";
import { type Call, type Outcome, start } from "./world.ts";

export interface Probe extends Call {
  label: string;
  /** Files that are written over the world's. */
  files?: Record<string, string>;
  /** Set when the input cannot be right, so that an answer without these words is a silent pass. */
  names?: RegExp;
}

/** A stack trace, or the engine's own words for a value that no code checked. */
const BUG =
  /hit a bug|^\s+at .+:\d+:\d+|Cannot read propert|is not a function|is not iterable|call stack|: timeout \(|panicked/m;

/** A refusal that is longer has buried its cause. */
const LONGEST_REFUSAL = 10_000;

function fault({ args, names }: Probe, { ending, code, stdout, stderr }: ProcessResult): string | null {
  const said = stdout + stderr;
  if (ending !== "exit") return "hangs";
  if (code > 4 || BUG.test(said)) return `crashes (exit ${code})`;
  if (code !== 0 && said.trim() === "") return `exits ${code} in silence`;
  if (code === 2 && stderr.length > LONGEST_REFUSAL) return "buries the cause";
  if (code !== 0 && args[0] === "gate" && !args.includes("--list")) return `blocks the tool with exit ${code}`;
  return names && code !== 2 && !names.test(said) ? "does not name the cause" : null;
}

export async function runProbes(box: Sandbox, world: Snapshot, probes: readonly Probe[]): Promise<Outcome> {
  const problems: string[] = [];
  for (const probe of probes) {
    reset(box, world);
    box.write(probe.files ?? {});
    const result = await start(box, probe);
    const found = fault(probe, result);
    if (found) problems.push(`${probe.label} ${found}: ${(result.stderr + result.stdout).slice(0, 300)}`);
  }
  return { summary: `${probes.length} bad inputs`, problems };
}

/** The files that the call reads, told by their access times. */
export async function filesRead(box: Sandbox, world: Snapshot, call: Call): Promise<string[]> {
  reset(box, world);
  for (const name of world.keys()) Deno.utimeSync(box.path(name), 0, new Date());
  await start(box, call);
  return [...world.keys()].filter((name) => Number(statOf(box.path(name))?.atime) > 0);
}

/** Where a spoilt file rightly goes unmentioned, since the answer does not rest on it. */
const UNUSED = [
  // No gate is installed in the sandbox.
  "explain .claude/trimwrit-gates.json",
  // The example names a private rule.
  "rule retire .trimwrit/ledger.jsonl",
  // Like the client, they take broken settings to switch no gate or plugin on, and to name no model.
  "rule guard .claude/settings.json",
  "weekly .claude/settings.json",
  "skill list .claude/settings.json",
  // They set it aside as latest.json.damaged, and write a new one.
  "run evals/results/latest.json",
  "trim evals/results/latest.json",
  "weekly evals/results/latest.json",
];

const HUGE_TEXT = "x".repeat(MAX_TEXT_BYTES + 1);

/** The call with one file spoilt in each way. */
export function fileProbes(label: string, call: Call, name: string, text: string): Probe[] {
  const spoilt = {
    empty: "",
    truncated: text.slice(0, Math.floor(text.length * 0.6)),
    huge: HUGE_TEXT,
    "wrongly typed": name.endsWith(".md") ? "---\n- 1\n---\n" : "[7]\n",
    "wrongly filled": text.replace(/(": ?)"(?:[^"\\]|\\.)*"/g, "$17").replace(/^(\w+): .+/gm, "$1: {a: 7}"),
  };
  // A hook skips a damaged line of a log in silence: the commands name it.
  const isExcused = UNUSED.includes(`${label} ${name}`) || (call.args[0] === "gate" && name.endsWith(".jsonl"));
  // Any text is valid Markdown, an empty log is a log, and transcripts are the client's to write.
  const mustObject = (how: string): boolean =>
    !isExcused && /^[^~].*\.jsonl?$/.test(name) && /^(huge|wrongly typed)$/.test(how);
  return Object.entries(spoilt).filter(([, content]) => content !== text).map(([how, content]) => ({
    ...call,
    label: `${label}, ${how} ${name}`,
    files: { [name]: content },
    names: mustObject(how)
      ? new RegExp(`${basename(name)}|damaged|unreadable|replaces are kept|Invalid type`)
      : undefined,
  }));
}
