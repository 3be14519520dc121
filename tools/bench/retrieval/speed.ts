// A whole cold hook call in a project with many rules.
import { Refusal } from "../../../core/base/errors.ts";
import { Sandbox } from "../../testing/sandbox.ts";
import { compileBaseline, type Launch, launch, medians, product, reportTable } from "../timing.ts";

const RULES = 10_000;
const VOCABULARY = 20_000;
const ROUNDS = 61;
const CPU_ROUNDS = 21;

/** Made-up words whose frequencies fall off as real ones do, so that some are in nearly every rule. */
function wordSource(): (words: number) => string {
  let seed = 1;
  const word = (): string => {
    seed = seed * 48271 % 2147483647;
    return `w${Math.floor(VOCABULARY ** (seed / 2147483647)).toString(36)}x`;
  };
  return (words) => Array.from({ length: words }, word).join(" ");
}

/** The median CPU seconds of each, as bash counts them. Other work on the machine moves these less than the wait. */
async function cpuTimes(box: Sandbox, launches: readonly Launch[]): Promise<number[]> {
  const times = launches.map((): number[] => []);
  for (let round = 0; round < CPU_ROUNDS; round++) {
    for (const [at, what] of launches.entries()) {
      what.before?.();
      const argv = ["bash", "-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash", ...what.argv];
      const { stderr } = await launch(box, { ...what, argv, before: undefined });
      const [user, system] = stderr.trim().split(/\s/).slice(-2).map(Number);
      times[at]!.push(user! + system!);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[all.length >> 1]!);
}

export async function benchSpeed(): Promise<void> {
  using box = new Sandbox();
  const words = wordSource();
  const rules = Array.from({ length: RULES }, (_, at) => ({
    id: `GEN-${at}`,
    ...{ trigger: words(8), statement: words(25), rationale: words(20), violation: words(15), pass_example: words(15) },
    cues: [...Array.from({ length: 5 }, () => words(6)), ...Array.from({ length: 10 }, () => words(1))],
    mandatory: at < 20,
  }));
  box.write({ "rules.jsonl": rules.map((rule) => JSON.stringify(rule)).join("\n") });
  await box.git("init", "-q");
  const program = await product();
  const imported = await launch(box, { argv: [program, "rule", "import", "rules.jsonl"] });

  const wanted = rules[RULES / 2]!;
  const hook = (event: object): Launch => {
    const call: Launch = {
      argv: [program, "gate", "context"],
      env: { CLAUDE_PID: "1", CLAUDE_PROJECT_DIR: box.dir },
      // In a conversation that has had the rules already, there would be less to do.
      before: () => call.stdin = JSON.stringify({ ...event, cwd: box.dir, session_id: crypto.randomUUID() }),
    };
    return call;
  };
  const prompt = (text: string): Launch => hook({ hook_event_name: "UserPromptSubmit", prompt: text });
  const write = { tool_name: "Write", tool_input: { file_path: box.path("a.ts"), content: "" } };
  const calls = Object.entries({
    "A prompt of 25 words": prompt(wanted.statement),
    "A prompt of 500 words": prompt(`${wanted.trigger} ${wanted.statement} ${words(467)}`),
    "A write with nothing to say": hook({ hook_event_name: "PreToolUse", ...write }),
    "An event that the gate skips": hook({ hook_event_name: "PostToolUse", ...write }),
  });
  const { stdout } = await launch(box, calls[0]![1]);
  if (!stdout.includes(wanted.id)) throw new Refusal(`the hook is meant to give ${wanted.id}, and answered ${stdout}`);

  const empty = { argv: [await compileBaseline(box, "empty", "Deno.exit(0);\n")] };
  const all = [["An empty program", empty] as const, ...calls];
  const times = await medians(box, all.map(([, what]) => what), ROUNDS);
  const cpu = await cpuTimes(box, all.map(([, what]) => what));
  Deno.removeSync(box.path("~/.trimwrit/rule-index"), { recursive: true });
  const rebuilt = await launch(box, calls[0]![1]);
  const row = (
    name: string,
    ms: number,
    used?: number,
  ): string[] => [name, ms.toFixed(1), (ms / times[0]!).toFixed(2), used ? (used / cpu[0]!).toFixed(2) : "-"];
  reportTable([`The context gate at ${RULES} rules with cues`, "Median ms", "Ratio", "CPU ratio"], [
    ...all.map(([name], at) => row(name, times[at]!, cpu[at])),
    row("A prompt that rebuilds the index (one run)", rebuilt.ms),
    row("The import (one run)", imported.ms),
  ]);
}
