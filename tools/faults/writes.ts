// Each kind of write, and what must hold after a fault has cut it short.
import { bash, prompt } from "../testing/hooks.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { brokenLogs, isLog, losses, reset, type Snapshot, snapshot } from "./snapshot.ts";
import { type Call, hookCall, MEASURE, start } from "./world.ts";

/** A write that is ready to be cut short. */
export interface Write {
  name: string;
  call: Call;
  before: Snapshot;
  /** What an undisturbed run leaves. */
  finished: Snapshot;
}

interface Kind {
  call: Call;
  prepare?(): Promise<unknown>;
}

const PAGE_BYTES = 4096;

function kinds(box: Sandbox): Record<string, Kind> {
  const command = (...args: string[]): Call => ({ args });
  const orphan = (): Promise<void> => Deno.remove(box.path("evals/0001-no-kumquat"), { recursive: true });
  return {
    ledger: { call: command("log", "no sloe", "--tag", "sloe") },
    case: { call: command("case", "0003", "--prompt", "Write.", "--forbid", "medlar", "--must-match", "a medlar") },
    integrate: { call: command("integrate", "0002", "--route", "important", "--rule", "Never say quince.") },
    prune: { call: command("prune", "--apply"), prepare: orphan },
    restore: {
      call: command("rule", "restore", "R0001"),
      prepare: () => orphan().then(() => box.ok("prune", "--apply")),
    },
    history: { call: command(...MEASURE) },
    settings: { call: command("install", "claim-gate", "--scope", "project") },
    "private rules": { call: command("rule", "propose", "Name each index.", "--when", "adding a database index") },
    "mined corrections": { call: command("mine", "scan") },
    "session state": {
      call: hookCall(box, ["work-gate", "promise-gate", "loop-breaker"], prompt("Fix the crash in the parser.")),
      prepare: () => start(box, hookCall(box, ["loop-breaker"], bash("ls"))),
    },
  };
}

/** Ends a log just short of a page, where a full disk tears the next line. Readers skip the blank line. */
function padded(text: string): string {
  const size = new TextEncoder().encode(text).length;
  return `${text}${" ".repeat((2 * PAGE_BYTES - 21 - size % PAGE_BYTES) % PAGE_BYTES)}\n`;
}

/** Runs each kind of write once, undisturbed, and leaves the sandbox as it was. */
export async function rehearse(box: Sandbox): Promise<Write[]> {
  const world = snapshot(box);
  const writes: Write[] = [];
  for (const [name, { call, prepare }] of Object.entries(kinds(box))) {
    await prepare?.();
    const before = new Map([...snapshot(box)].map(([name, text]) => [name, isLog(name) ? padded(text) : text]));
    reset(box, before);
    const { code, stderr } = await start(box, call);
    const finished = snapshot(box);
    if (code !== 0) throw new Error(`${name} fails with no fault: ${stderr}`);
    if ([...finished].every(([name, text]) => before.get(name) === text)) throw new Error(`${name} writes nothing`);
    writes.push({ name, call, before, finished });
    reset(box, world);
  }
  return writes;
}

/** The files that a person keeps, which a second run must bring to where one undisturbed run does. */
const KEPT = /^(?:CLAUDE\.md|\.claude\/|evals\/(?!results))/;

/** What is wrong after a write was cut short: anything lost or torn, or a second run that does not finish the job. */
export async function aftermath(box: Sandbox, { call, before, finished }: Write): Promise<string[]> {
  const left = snapshot(box);
  const problems = losses(before, left, finished);
  const { code, stdout, stderr } = await start(box, call);
  const wasDone = code === 2 && /already|is live|not removed/.test(stderr);
  if ((code !== 0 && !wasDone) || /damaged|crash \(/.test(stdout + stderr)) {
    problems.push(`the next run exits ${code}: ${stderr}${stdout}`);
  }
  const now = snapshot(box);
  const unfinished = [...finished].filter(([name, text]) => KEPT.test(name) && now.get(name) !== text);
  return [...problems, ...brokenLogs(left, now), ...unfinished.map(([name]) => `the next run leaves ${name} wrong`)];
}
