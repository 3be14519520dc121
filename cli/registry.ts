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
  entry("Mining", "mine status", "Count what your transcripts hold, and write nothing", () => import("./commands/mine_status.ts")),
  entry("Mining", "mine scan", "Find the corrections in your transcripts", () => import("./commands/mine_scan.ts")),
  entry("Mining", "mine archive", "Keep the transcripts that rules cite from expiring", () => import("./commands/mine_archive.ts")),
  entry("Mining", "mine workflows", "List the tool sequences that keep coming back", () => import("./commands/mine_workflows.ts")),
  entry("Mining", "mine impact", "Compare how often you corrected before and after a rule", () => import("./commands/mine_impact.ts")),
  entry("Mining", "mine usage", "Show which skills, agents and tools ever fire", () => import("./commands/mine_usage.ts")),
  entry("Mining", "mine distill", "Have claude turn those corrections into candidate rules", () => import("./commands/mine_distill.ts")),
  entry("Mining", "mine ingest", "Check candidates against your own words, and propose them as rules", () => import("./commands/mine_ingest.ts")),
  entry("Mining", "mine verify", "Check that each rule's quotes are still verbatim", () => import("./commands/mine_verify.ts")),
  entry("Rules", "rule pin", "Keep a rule whatever its numbers say", () => import("./commands/rule_pin.ts")),
  entry("Rules", "rule restore", "Put a pruned rule back", () => import("./commands/rule_restore.ts")),
  entry("Rules", "rule guard", "Turn a rule into a refusal", () => import("./commands/rule_guard.ts")),
  entry("Rules", "rule rot", "List the rules that are still broken, or have gone quiet", () => import("./commands/rule_rot.ts")),
  entry("Rules", "rule list", "List the rules of every kind", () => import("./commands/rule_list.ts")),
  entry("Rules", "rule approve", "Move a proposed rule into the committed files", () => import("./commands/rule_approve.ts")),
  entry("Rules", "rule retire", "Take a rule out of force", () => import("./commands/rule_retire.ts")),
  entry("Rules", "rule scope", "Make a rule global, or a project's", () => import("./commands/rule_scope.ts")),
  entry("Rules", "rule defer", "Move a rule between always on and on demand", () => import("./commands/rule_defer.ts")),
  entry("Rules", "rule constraints", "Print the rules in force, for a prompt or a review", () => import("./commands/rule_constraints.ts")),
  entry("Rules", "rule export", "Write the rules out for other tools", () => import("./commands/rule_export.ts")),
  entry("Rules", "rule import", "Read rules from another tool or a file", () => import("./commands/rule_import.ts")),
  entry("Rules", "rule search", "Rank the on-demand rules for a query", () => import("./commands/rule_search.ts")),
  entry("Rules", "rule propose", "Suggest a rule, provisional until you approve it", () => import("./commands/rule_propose.ts")),
  entry("Work", "work mode", "Set the mode of a conversation", () => import("./commands/work_mode.ts")),
  entry("Work", "work status", "Show the mode, the phase and what is waiting", () => import("./commands/work_status.ts")),
  entry("Work", "work timeline", "Print what the work gate saw and decided", () => import("./commands/work_timeline.ts")),
  entry("Memory", "memory docs", "Index the project's documents", () => import("./commands/memory_docs.ts")),
  entry("Memory", "memory question", "Open, list, answer or close a question", () => import("./commands/memory_question.ts")),
  entry("Memory", "memory mirror", "Keep a copy of auto-memory, and audit it", () => import("./commands/memory_mirror.ts")),
  entry("Memory", "memory recall", "Read back past decisions", () => import("./commands/memory_recall.ts")),
  entry("Memory", "memory pr-sync", "Keep one comment on a pull request up to date", () => import("./commands/memory_pr_sync.ts")),
  entry("Memory", "memory hook", "Install or remove the post-commit hook", () => import("./commands/memory_hook.ts")),
  entry("Unattended", "schedule add", "Run weekly on a schedule", () => import("./commands/schedule_add.ts")),
  entry("Unattended", "schedule remove", "Take the schedule out", () => import("./commands/schedule_remove.ts")),
  entry("Unattended", "schedule status", "Show the schedule, and whether it can work", () => import("./commands/schedule_status.ts")),
  entry("Unattended", "weekly", "Scan, measure and leave one to-do list for all repositories", () => import("./commands/weekly.ts")),
  entry(undefined, "match-patterns", "Run graders' patterns in a process that can be stopped", () => import("./commands/match_patterns.ts")),
];
