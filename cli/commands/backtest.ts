import { Refusal } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { DAY_MS, localDate } from "../../core/base/time.ts";
import { placesSearched } from "../../core/host/transcript/every_host.ts";
import { statOf, userPath } from "../../core/base/store/paths.ts";
import { type Backtest, backtest } from "../../gates/kit/backtest/backtest.ts";
import { configuredValues } from "../../gates/kit/backtest/trial.ts";
import type { Example, GateReport } from "../../gates/kit/backtest/tally.ts";
import { findGate } from "../../gates/registry.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";

function rowOf(report: GateReport, { answers, calls }: Backtest): string[] {
  const { gate, events, fired, asked, on_answers, on_calls, unjudged, crashed, reads_disk, passive } = report;
  const notes = [
    crashed > 0 && `crashed on ${crashed}`,
    unjudged > 0 && `${unjudged} not judged`,
    asked > 0 && `${asked} only asked`,
    passive && "never refuses",
    reads_disk && "read today's disk",
  ];
  const { stop, beforeTool } = findGate(gate).events;
  const per100 = (part: number, whole: number, applies: unknown): string =>
    applies && !passive && whole > 0 && events > crashed + unjudged ? (100 * part / whole).toFixed(2) : "-";
  const rates = [per100(on_answers, answers, stop), per100(on_calls, calls, beforeTool)];
  return [gate, String(fired), String(events), ...rates, notes.filter(Boolean).join(", ")];
}

function printExamples(title: string, examples: readonly Example[]): void {
  if (examples.length === 0) return;
  print();
  print(title, "bold");
  for (const { time, cwd, event, tool, excerpt, reason } of examples) {
    print(`  ${localDate(new Date(time))}  ${tool || event}  ${cwd}`, "dim");
    if (excerpt) print(`    ${excerpt}`);
    print(`    -> ${reason}`, "yellow");
  }
}

function printReport(result: Backtest, days: number): void {
  const { sessions, answers, calls, gates } = result;
  const size = `${count(answers, "answer")} and ${count(calls, "tool call")}`;
  print(`${count(sessions, "session")} in the last ${count(days, "day")}, with ${size}\n`);
  const figures = ["fired", "events", "per 100 answers", "per 100 calls"]
    .map((title) => ({ title, align: "right" as const, gap: 2 }));
  printTable([{ title: "gate" }, ...figures, { title: "", gap: 2 }], gates.map((gate) => rowOf(gate, result)));
  if (gates.some(({ unjudged }) => unjudged > 0)) {
    print("\nNot judged: the gate needed a folder or a repository that cannot be seen today.", "dim");
  }
  for (const { gate, examples, first_crash } of gates) {
    printExamples(`${gate}, most recently`, examples);
    printExamples(`${gate} crashed, first on`, first_crash ? [first_crash] : []);
  }
}

export default defineCommand({
  args: ["GATE..."],
  details: "Replays your past sessions through the gates' own code, with each project's settings. It calls no model " +
    "and changes nothing. Exits with 1 when a gate crashed, and with 4 when there is no session to replay.",
  flags: {
    days: { type: "integer", value: "N", default: 30, min: 1, max: 36500, help: "How many days to go back" },
    project: {
      type: "optional",
      value: "DIR",
      help: "Only this project, with its subfolders and worktrees. With no DIR, the current one",
    },
    examples: { type: "integer", value: "N", default: 3, min: 0, max: 1000, help: "Excerpts to show for each gate" },
    json: JSON_FLAG,
  },
  example: "trimwrit backtest claim-gate promise-gate --days 14",
  async run({ args, flags: { days, examples, json, ...flags }, root }): Promise<number> {
    const gates = [...new Set(args)].map(findGate);
    const project = flags.project === undefined ? undefined : userPath(Deno.cwd(), flags.project || root.dir);
    if (project !== undefined && !statOf(project)?.isDirectory) {
      throw new Refusal(`${project} is not a folder. Give --project a folder of the project.`);
    }
    // A mistake in the config at hand is refused once, where one in another project's counts as a crash there.
    for (const gate of gates) await configuredValues(gate, project ?? root.dir);
    const since = new Date(Date.now() - days * DAY_MS);
    const result = await backtest(gates, { project, since, examples, configOf: configuredValues });
    const { malformed, oversized, torn } = result.skipped;
    const damaged = malformed + oversized + torn;
    if (damaged > 0) warn(`skipped ${count(damaged, "transcript line")} that could not be read`);
    for (const reason of result.unknown) warn(`a transcript was left out: ${reason}`);
    for (const path of result.unreadable) warn(`${path} could not be read, and is left out`);
    const { sessions, answers, calls, skipped, unreadable, gates: reports } = result;
    const report = { days, project: project ?? null, sessions, answers, calls, skipped, unreadable, gates: reports };
    if (json) printJson<"backtest">(report);
    else if (sessions > 0) printReport(result, days);
    if (sessions > 0) return reports.some(({ crashed }) => crashed > 0) ? EXIT.finding : EXIT.done;
    note(`no session${project ? ` of ${project}` : ""} in the last ${count(days, "day")} under ${placesSearched()}`);
    return EXIT.unmeasured;
  },
});
