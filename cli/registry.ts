import type { Command } from "./command.ts";

export interface Entry {
  /** One word, or two for a command of a family such as `rule pin`. */
  name: string;
  /** The heading that help lists it under. An internal command has none. */
  group?: string;
  summary: string;
  load(): Promise<{ default: Command }>;
}

function entry(group: string | undefined, name: string, summary: string, load: Entry["load"]): Entry {
  return { group, name, summary, load };
}

/** Every command, in the order of help. Each is loaded only when it runs, which keeps a hook's start short. */
// deno-fmt-ignore
export const COMMANDS: readonly Entry[] = [
  entry("Start", "demo", "Watch a small built-in harness being trimmed, then the whole loop", () => import("./commands/demo.ts")),
  entry("Start", "trim", "Find the hand-written rules that do nothing, and delete them", () => import("./commands/trim.ts")),
  entry("Start", "trust", "Allow this repository's cases, hooks and gate config to run programs", () => import("./commands/trust.ts")),
  entry("The loop", "log", "Record a correction, in your own words", () => import("./commands/log.ts")),
  entry("The loop", "tag", "Give a correction a tag", () => import("./commands/tag.ts")),
  entry("The loop", "show", "List the corrections", () => import("./commands/show.ts")),
  entry("The loop", "pending", "List the tags that have earned a rule", () => import("./commands/pending.ts")),
  entry("The loop", "case", "Turn a correction into a case", () => import("./commands/case.ts")),
  entry("The loop", "check", "Prove the graders on their samples, with no model call", () => import("./commands/check.ts")),
  entry("The loop", "integrate", "Write a rule that cites its case into a rule file", () => import("./commands/integrate.ts")),
  entry("The loop", "run", "Measure cases with and without their rules", () => import("./commands/run.ts")),
  entry("The loop", "prune", "Find the rules that do nothing, and delete them", () => import("./commands/prune.ts")),
  entry("See", "adopt", "Register the sections of existing rule files", () => import("./commands/adopt.ts")),
  entry("Gates", "gate", "Run gates as a hook, or list them", () => import("./commands/gate.ts")),
  entry("Gates", "install", "Switch gates on in Claude Code's settings", () => import("./commands/install.ts")),
  entry("Gates", "uninstall", "Switch gates off again", () => import("./commands/uninstall.ts")),
  entry("Gates", "backtest", "See how often gates would have fired on your own history", () => import("./commands/backtest.ts")),
  entry("Gates", "why", "Explain the latest refusals, and the config behind them", () => import("./commands/why.ts")),
  entry("Gates", "task", "Run one of a gate's own tasks", () => import("./commands/task.ts")),
  entry("Rules", "rule pin", "Keep a rule whatever its numbers say", () => import("./commands/rule_pin.ts")),
  entry("Rules", "rule restore", "Put a pruned rule back", () => import("./commands/rule_restore.ts")),
  entry(undefined, "match-patterns", "Run graders' patterns in a process that can be stopped", () => import("./commands/match_patterns.ts")),
];
