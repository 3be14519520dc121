// Twenty writers of mixed kinds at once.
import { stop } from "../testing/hooks.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { brokenLogs, snapshot } from "./snapshot.ts";
import { type Call, hookCall, MEASURE, type Outcome, start } from "./world.ts";

/** A call, and the words that it must leave in the files whose names hold `where`. */
type Writer = Call & { where: string; leaves: string };

function writers(box: Sandbox): Writer[] {
  const writer = (where: string, leaves: string, ...args: string[]): Writer => ({ args, where, leaves });
  const integrate = (id: string, rule: string): Writer =>
    writer("CLAUDE.md", rule, "integrate", id, "--case", "0002", "--rule", rule, "--incident", "It reached a client.");
  return [
    ...["ash", "elm", "fir", "oak", "yew"].map((tree) => writer("ledger", `no ${tree}`, "log", `no ${tree}`)),
    ...["claim-gate", "promise-gate", "rule-gate", "loop-breaker"].map((gate) =>
      writer("settings.json", gate, "install", gate, "--scope", "project")
    ),
    ...["Name each index.", "Round money half up.", "Close every socket."].map((rule) =>
      writer("~/", rule, "rule", "propose", rule, "--when", `about to ${rule}`)
    ),
    ...[integrate("0002", "Never say quince."), integrate("0003", "Never say medlar.")].map((call) => (
      { ...call, args: [...call.args, "--route", "important"] }
    )),
    writer("evals/0003", "medlar", "case", "0003", "--prompt", "Go.", "--forbid", "medlar", "--must-match", "medlar"),
    writer("ledger", "pinned", "rule", "pin", "R0001"),
    writer("history", "claude-sonnet-5-5", ...MEASURE, "--model", "claude-sonnet-5-5"),
    ...["one", "two", "three"].map((name) => ({
      ...hookCall(box, ["no-em-dash"], { ...stop("Done \u2014 at last."), session_id: `session-${name}` }),
      where: ".jsonl",
      leaves: `session-${name}`,
    })),
  ];
}

/** Every writer must succeed and find its words stored, and no two corrections may share an id. */
export async function crowd(box: Sandbox): Promise<Outcome> {
  const [before, all] = [snapshot(box), writers(box)];
  const results = await Promise.all(all.map((call) => start(box, call)));
  const now = snapshot(box);
  const problems = all.flatMap(({ args, where, leaves }, at) => {
    const { code, stderr } = results[at]!;
    if (code !== 0) return [`${args.join(" ")} exits ${code}: ${stderr}`];
    return [...now].some(([name, text]) => name.includes(where) && text.includes(leaves)) ? [] : [`lost: ${leaves}`];
  });
  const ids = results.flatMap(({ stdout }, at) => all[at]!.args[0] === "log" ? [/\d{4}/.exec(stdout)?.[0]] : []);
  const rules = now.get("CLAUDE.md")!.match(/trimwrit: R\d+/g) ?? [];
  for (const list of [ids, rules]) if (new Set(list).size < list.length) problems.push(`ids repeat: ${list}`);
  return { summary: `${all.length} writers`, problems: [...problems, ...brokenLogs(before, now)] };
}
