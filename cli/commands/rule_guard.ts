import { Refusal } from "../../core/base/errors.ts";
import { count, excerpt } from "../../core/base/text.ts";
import { DAY_MS, localDate } from "../../core/base/time.ts";
import { isEnforceable } from "../../core/deliver/guard/enforceable.ts";
import { GUARD, type Guard } from "../../core/rules/ledger/details.ts";
import { loadGuard } from "../../core/deliver/guard/in_force.ts";
import { proveGuard, storeGuard } from "../../core/deliver/guard/set.ts";
import { hasGuard, isActive, requireNotRemoved } from "../../core/rules/ledger/rule.ts";
import { catalogFrom, findListed, type ListedRule, reaches } from "../../core/rules/catalog.ts";
import type { Root } from "../../core/base/store/root.ts";
import type { Backtest } from "../../gates/kit/backtest/backtest.ts";
import { forceOf, guardStatus, obstacleLines } from "../../gates/rule-guard/status.ts";
import { backtestGuard } from "../../gates/rule-guard/trial.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";
import { findOrAdopt, namesOf, openCatalog } from "../rule_changes.ts";
import { validate } from "../../core/base/validate.ts";

const OF_A_PATTERN = ["tool", "field", "mentions"];
const OF_A_GUARD = ["pattern", "path", "message", "refuses", "passes", ...OF_A_PATTERN];

function describe({ tool, field, pattern, path }: Guard): string {
  return path ? `changes to ${path}` : `${pattern} in ${tool === "*" ? "any tool" : tool}${field && `'s ${field}`}`;
}

async function list(root: Root, json: boolean): Promise<void> {
  const status = await guardStatus(root.dir);
  const { guards, faults, installed } = status;
  const prose = catalogFrom(root).rules
    .filter((rule) => isActive(rule) && reaches(rule, root.dir) && !hasGuard(rule) && isEnforceable(rule))
    .map((rule) => ({ ...namesOf(rule), text: rule.text ?? "" }));
  const guarded = guards
    .map(({ name, uid, text, guard }) => ({ rule: name, uid, text, guard, ...forceOf(status, uid) }));
  for (const text of [...faults, ...obstacleLines(guards)]) warn(text);
  if (json) return printJson<"rule guard">({ installed, guarded, prose });
  print(`${count(guarded.length, "rule")} with a guard`, "bold");
  printTable(
    [{ gap: 2 }, { gap: 2 }],
    guarded.map(({ rule, guard, in_force }) => [rule, `${describe(guard)}${in_force ? "" : " (not in force)"}`]),
  );
  print(`${count(prose.length, "rule")} that a guard could enforce, still prose`, "bold");
  printTable([{ gap: 2 }, { gap: 2 }], prose.map(({ rule, text }) => [rule, excerpt(text, 100)]));
}

function clear(rule: ListedRule, dryRun: boolean, json: boolean): void {
  const { name } = rule;
  if (!hasGuard(rule)) throw new Refusal(`${name} has no guard. trimwrit rule guard lists those that have one.`);
  if (!dryRun) storeGuard(rule, null);
  if (json) printJson<"rule guard">({ ...namesOf(rule), guard: null, stored: !dryRun });
  else print(`${dryRun ? "would clear" : "cleared"} the guard of ${name}. The rule stays.`);
}

function printBacktest({ sessions, gates: [report] }: Backtest, days: number): void {
  const { fired, events, crashed, examples } = report!;
  const period = `the last ${count(days, "day")}`;
  if (sessions === 0) return print(`backtest: no session in ${period} to try it on`);
  const calls = `${fired} of ${count(events - crashed, "call")}`;
  print(`backtest: it would have refused ${calls} in ${count(sessions, "session")} of ${period}`);
  for (const { time, tool, excerpt } of examples) print(`  ${localDate(new Date(time))}  ${tool}  ${excerpt}`);
}

export default defineCommand({
  args: ["[ID]"],
  details: "Makes the rule-guard gate refuse what the rule forbids. With ID alone it shows that rule's guard and its " +
    "backtest. With no ID it lists the guards, and the rules that a guard could enforce and that are still prose.",
  flags: {
    pattern: {
      type: "text",
      value: "REGEX",
      help: "What to refuse. Write --pattern=--flag when it starts with a dash",
    },
    tool: { type: "text", value: "NAMES", default: "Bash", help: "The tools that the pattern reads, or * for any" },
    field: { type: "text", value: "KEY", help: "The key of the tool's input, if not the command or the new text" },
    mentions: { type: "switch", help: "Match a command's whole text, messages and quotations included" },
    path: { type: "text", value: "GLOB", help: "Files that neither an edit tool nor the shell may change" },
    refuses: { type: "texts", value: "SAMPLE", help: "A command, text or path that it must refuse" },
    passes: { type: "texts", value: "SAMPLE", help: "One that it must pass" },
    message: { type: "text", value: "TEXT", help: "What the agent should do instead" },
    days: { type: "integer", value: "N", default: 30, min: 1, max: 36500, help: "How far the backtest goes back" },
    "dry-run": { type: "switch", help: "Check the samples and show the backtest, and store no guard" },
    clear: { type: "switch", help: "Remove the guard" },
    json: JSON_FLAG,
  },
  example: 'trimwrit rule guard R0007 --pattern=--no-verify --refuses "git commit --no-verify" --passes "git commit"',
  async run({ args: [id], flags, given, root }): Promise<void> {
    const defines = OF_A_GUARD.find((name) => given.has(name));
    if (id === undefined) {
      if (defines || flags.clear) throw new Refusal("name the rule, as in trimwrit rule guard R0007.");
      return list(root, flags.json);
    }
    if (flags.clear && defines) throw new Refusal(`--clear removes the guard, and cannot go with --${defines}.`);
    if (defines && !flags.pattern === !flags.path) throw new Refusal("give either --pattern or --path.");
    const stray = flags.path && OF_A_PATTERN.find((name) => given.has(name));
    if (stray) throw new Refusal(`--${stray} goes with --pattern. A --path holds for every tool that writes.`);
    const rule = defines ? findOrAdopt(root, id, flags["dry-run"]) : findListed(openCatalog(root), id);
    const { name } = rule;
    if (flags.clear) return clear(rule, flags["dry-run"], flags.json);
    requireNotRemoved(rule, name);
    if (!reaches(rule, root.dir)) throw new Refusal(`${name} is a rule of another project. Run this there.`);
    if (!defines && !hasGuard(rule)) throw new Refusal(`${name} has no guard. Give it one with --pattern or --path.`);

    const typed = { ...flags, tool: flags.path ? "" : flags.tool };
    const guard = defines ? validate(GUARD, typed, `the guard of ${name}`) : rule.guard;
    if (!guard) throw new Refusal(`the guard of ${name}: ${rule.guardFault}`);
    const loaded = loadGuard(rule, guard, root.dir);
    if (defines) await proveGuard(loaded, root.dir);
    const past = await backtestGuard(loaded, new Date(Date.now() - flags.days * DAY_MS));
    const stored = !defines || !flags["dry-run"];
    if (defines && stored) storeGuard(rule, guard);

    const status = await guardStatus(root.dir);
    const { installed, gateObstacle } = status;
    const force = stored ? forceOf(status, rule.uid) : { in_force: false, why_not: "it is not stored" };
    const { events, fired, crashed, examples, first_crash } = past.gates[0]!;
    if (first_crash) warn(`the backtest leaves out ${count(crashed, "call")}: ${first_crash.reason}`);
    if (flags.json) {
      const backtest = { days: flags.days, sessions: past.sessions, events, fired, crashed, examples };
      printJson<"rule guard">({ ...namesOf(rule), guard, stored, installed, ...force, backtest });
    } else {
      const verb = force.in_force ? "refuses" : stored ? "is set to refuse" : "would refuse";
      print(`${name} ${verb} ${describe(guard)}. Removing the rule ends its guard.`);
      printBacktest(past, flags.days);
    }
    if (!isActive(rule)) warn(`${name} is only proposed. Its guard holds after trimwrit rule approve ${name}.`);
    const own = stored ? status.guards.find(({ uid }) => uid === rule.uid) : undefined;
    for (const line of obstacleLines([own ?? { ...loaded, obstacle: gateObstacle }])) warn(line);
  },
});
