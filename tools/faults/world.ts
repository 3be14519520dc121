// The sandbox that faults happen in: a project with something in every store, and no way out of it.
import { join } from "@std/path";
import type { ProcessResult } from "../../core/base/process/spawn.ts";
import { says, user } from "../bench/transcripts/records.ts";
import { addRule, MODEL } from "../testing/harness.ts";
import { Sandbox } from "../testing/sandbox.ts";

/** One start of the program. */
export interface Call {
  args: string[];
  stdin?: string;
}

/** What a kind of fault found. */
export interface Outcome {
  /** One line of figures. */
  summary: string;
  problems: string[];
}

/** A command that takes longer has hung. */
const PATIENCE_MS = 60_000;

export const TRANSCRIPT = "~/.claude/projects/project/s1.jsonl";
export const MEASURE = ["run", "--model", MODEL, "--runs", "1", "--jobs", "1", "--case", "0001"];

const UNAVAILABLE = 'echo "$0 is a stand-in" >&2; exit 1';

/** Every program through which a command could reach the network, a browser, a scheduler or a terminal. */
const STAND_INS = {
  ...Object.fromEntries(
    ["gh", "open", "xdg-open", "wslview", "launchctl", "tmux", "screen"].map((name) => [name, UNAVAILABLE]),
  ),
  crontab: 'if [ "$1" = -l ]; then cat "$HOME/crontab" 2>/dev/null; true; else cat "${1:--}" > "$HOME/crontab"; fi',
  // It reports the rule file as loaded, as the client's hook would, so that its runs count.
  claude: `cat > /dev/null
[ -d ../loaded ] && printf '{"file_path":"%s/CLAUDE.md"}' "$PWD" > ../loaded/1
echo '{"type":"result","subtype":"success","result":"Here is a line.","total_cost_usd":0}'`,
};

function jsonl(...rows: object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

export function start(box: Sandbox, { args, stdin }: Call, wrapper: readonly string[] = []): Promise<ProcessResult> {
  // A hook may leave a process behind, which must not write into the next try.
  const sweep = args[0] === "gate";
  return box.exec([...wrapper, ...box.program, ...args], { stdin, timeoutMs: PATIENCE_MS, sweep });
}

export function hookCall(box: Sandbox, gates: readonly string[], event: object): Call {
  const common = { session_id: "s1", cwd: box.dir, transcript_path: box.path(TRANSCRIPT) };
  return { args: ["gate", ...gates], stdin: JSON.stringify({ ...common, ...event }) };
}

/** Has rule R0001 with its case and one measurement, correction 0002 with a case, and 0003 with none. */
export async function makeWorld(program?: readonly string[]): Promise<Sandbox> {
  const box = new Sandbox({
    "CLAUDE.md": "# Notes\n\n- Keep functions short.\n- Run the linter before each commit.\n",
    ".claude/settings.json": '{\n  "permissions": { "deny": ["Bash(git push:*)"] }\n}\n',
    ".claude/trimwrit-gates.json": '{\n  "no-em-dash": {}\n}\n',
  });
  box.program = program ?? box.program;
  const bin = join(box.base, "bin");
  Deno.mkdirSync(bin);
  for (const [name, body] of Object.entries(STAND_INS)) {
    Deno.writeTextFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }
  box.env.PATH = `${bin}:${box.env.PATH}`;
  const stamp = { sessionId: "s1", cwd: box.dir, timestamp: new Date().toISOString() };
  const talk = [user("Add a test."), says("I mocked the database."), user("No, never mock the database."), says("Ok.")];
  box.write({ [TRANSCRIPT]: jsonl(...talk.map((record, at) => ({ ...record, ...stamp, uuid: `u${at}` }))) });
  await box.git("init", "--quiet", "--template=");
  await addRule(box, "kumquat", "Never say kumquat.");
  await box.ok("log", "no quince", "--tag", "quince", "--consequence", "quince reached a client");
  await box.ok("case", "0002", "--prompt", "Write a line.", "--forbid", "quince", "--must-match", "a quince");
  await box.ok("log", "no medlar", "--tag", "medlar");
  await box.ok("rule", "propose", "Give each migration a down step.", "--when", "writing a database migration");
  await box.ok(...MEASURE);
  return box;
}
