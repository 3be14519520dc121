// What `--json` prints. Programs rely on these keys: add one freely, and put any other change in CHANGELOG.md.
import type { CheckReport } from "../core/cases/check.ts";
import type { Guard } from "../core/rules/ledger/details.ts";
import type { Imported } from "../core/deliver/skills/import.ts";
import type { Installed } from "../core/deliver/skills/installed.ts";
import type { Trouble } from "../core/deliver/skills/library.ts";
import type { IntentResult } from "../core/deliver/skills/promoter.ts";
import type { MergedSettings } from "../core/host/claude/permissions/merge.ts";
import type { LoadedPiece, OtherPiece } from "../core/host/harness/piece.ts";
import type { Skipped } from "../core/host/transcript/read.ts";
import type { Pipeline } from "../core/inspect/viz/stages.ts";
import type { ArchiveReport } from "../core/mine/archive.ts";
import type { Distilled } from "../core/mine/distill/distill.ts";
import type { ImportReport } from "../core/mine/import/adapt.ts";
import type { Ingested, Verified } from "../core/mine/ingest/ingest.ts";
import type { Impact } from "../core/mine/reports/impact.ts";
import type { Usage } from "../core/mine/reports/usage.ts";
import type { Workflow } from "../core/mine/reports/workflows.ts";
import type { Correction } from "../core/rules/ledger/fold.ts";
import type { Rule } from "../core/rules/ledger/rule.ts";
import type { Sharing } from "../core/rules/ledger/sharing.ts";
import type { Budget } from "../core/rules/lint/budget.ts";
import type { Finding as LintFinding, Suggestion } from "../core/rules/lint/finding.ts";
import type { RuleJson } from "../core/rules/listing.ts";
import type { Diagnosis } from "../core/upkeep/doctor/check.ts";
import type { RepairPlan } from "../core/upkeep/doctor/repair_plan.ts";
import type { ScheduleStatus } from "../core/upkeep/schedule/status.ts";
import type { Todo } from "../core/upkeep/weekly/todo.ts";
import type { Companion } from "../core/work/memory/decisions/companions.ts";
import type { Decision } from "../core/work/memory/decisions/decision.ts";
import type { Change } from "../core/work/memory/decisions/links.ts";
import type { DocumentChanges } from "../core/work/memory/documents/ingest.ts";
import type { Backfilled, Page, PageFinding } from "../core/work/memory/mirror/review.ts";
import type { Synced } from "../core/work/memory/pull_request/sync.ts";
import type { Question } from "../core/work/memory/questions.ts";
import type { Mode, Phase } from "../core/work/state.ts";
import type { WorkStatus } from "../core/work/sessions.ts";
import type { Example, GateReport } from "../gates/kit/backtest/tally.ts";
import type { Removal } from "../gates/kit/install/uninstall.ts";
import type { RefusalRow } from "../gates/kit/refusal_log.ts";
import type { Timeline } from "../gates/work-gate/timeline.ts";
import type { CostJson, MeasuringJson, Outage, Skips, Tokens } from "./json_measuring.ts";
import type { AuditSummary, FileAudit, RepoFigures } from "../core/inspect/inventory/audit.ts";
import type { CaseCounts } from "../core/inspect/report/cases.ts";
import type { CorrectionCounts } from "../core/inspect/report/corrections.ts";
import type { Pending } from "../core/rules/ledger/promotion.ts";
import type { RefusalCounts } from "../core/inspect/report/refusals.ts";
import type { Stats } from "../core/inspect/report/stats.ts";
import type { AdoptedCounts, Adoption } from "../core/inspect/inventory/registry.ts";
import type { Restored } from "../core/rules/remove/restore.ts";
import type { RotReport } from "../core/inspect/rot/rot.ts";

/** A rule's short id and its lasting one. */
type Named = { rule: string; uid: string };
export type Force = { in_force: boolean; why_not: string | null };
export type HostJson = { host: string; tokens: number; pieces: LoadedPiece[] };
type Linted = {
  /** Left out where Claude Code alone is in use. */
  hosts?: HostJson[];
  tokens: number;
  estimate: boolean;
  pieces: LoadedPiece[];
  findings: LintFinding[];
  suggestions: Suggestion[];
};
export type RulingJson = { decision: string; rule: string | null; file: string | null };

/** By command. Where two commands print the same, the first names it. */
export interface Json extends MeasuringJson {
  "adopt": { repos: Adoption[]; summary: AdoptedCounts & { repo_count: number } };
  "audit": {
    harnesses: (FileAudit & { repo: string })[];
    repos: (RepoFigures & { hosts?: Omit<HostJson, "pieces">[] })[];
    summary: AuditSummary;
  };
  "backtest": {
    days: number;
    project: string | null;
    sessions: number;
    answers: number;
    calls: number;
    skipped: Skipped;
    unreadable: string[];
    gates: GateReport[];
  };
  "check": CheckReport;
  "doctor": {
    ok: boolean;
    checks: (Diagnosis & { name: string })[];
    repair:
      | { dry_run: boolean; renumbered: RepairPlan["renumbered"]; moved: RepairPlan["moves"]; edited: string[] }
      | null;
  };
  "explain":
    | MergedSettings
    | RulingJson & {
      gates: string[];
      objections: { gate: string; action: "refuse" | "ask" | "warn" | "crash"; reason: string }[];
      parts: (RulingJson & { command: string })[];
    };
  "gate": {
    gates: {
      name: string;
      summary: string;
      events: Record<string, string[]>;
      refuses: boolean;
      recommended: boolean;
      /** Why the host cannot support it, or null. */
      unsupported: string | null;
      settings: { key: string; type: string; default: unknown; help: string; needs_trust: boolean }[];
    }[];
  };
  "init": Linted & {
    saving: Tokens & { changes: number };
    history: { days: number; sessions: number; complete: boolean };
    gates: { gate: string; fired: number; events: number; installed: boolean; examples: Example[] }[];
    offers: { recommended: string[]; asked_for: { gate: string; where: string; words: string }[] };
    ledger: Sharing;
    commands: { install: string | null; ignore_ledger: string | null; next: string };
  };
  "install": { scope: string; path: string; added: string[]; changed: boolean; dry_run: boolean };
  "integrate":
    | { action: "none"; why: string }
    | Named & { action: string; target: string; cases: string[]; route: string | null };
  "lint": Linted & {
    others: OtherPiece[];
    budgets: Budget[];
    skipped: Skips;
    left_out: { baseline: number; silenced: number };
  };
  "log": { correction: Correction; pending: Pending | null; restorable: string[] };
  "memory docs": DocumentChanges;
  "memory mirror": Backfilled | Page[] | PageFinding[];
  "memory pr-sync": Synced & { dry_run: boolean };
  "memory question": Question | Question[];
  "memory recall": {
    decisions: Decision[];
    tokens: number;
    shed: { rationales: number; reasons: number; decisions: number };
    last_change: (Change & { commit: string }) | null;
    companions: Companion[];
  };
  "mine archive": ArchiveReport;
  "mine distill": Omit<Distilled, "costUsd" | "outage"> & CostJson & { cost_usd: number; outage: Outage | null };
  "mine impact": { fewest_prompts: number; windows: Impact[] };
  "mine ingest": { results: Ingested[] };
  "mine scan":
    & Record<"transcripts" | "prompts" | "candidates" | "unread" | "new" | "pending" | "bytes_read", number>
    & { skipped: Skipped & { unreadable: number } };
  "mine usage": Usage & { never_fired: { skills: string[]; agents: string[] } };
  "mine verify": { verified: number; expired: number; failed: number; quotes: Verified[] };
  "mine workflows": { total: number; workflows: Workflow[] };
  /** From any command that would write a rule. */
  "over budget": { action: "none"; why: string; budgets: readonly Budget[] };
  "pending": { pending: Pending[] };
  /** A part is null when there is no such file. */
  "report": { corrections: CorrectionCounts | null; refusals: RefusalCounts | null; cases: CaseCounts | null };
  "rule approve":
    | { action: "none"; root: string }
    | Named & {
      action: "approved" | "preview";
      root: string;
      target: string | null;
      cases: string[];
      corrections: { id: string; text: string }[];
    };
  "rule constraints": { rules: RuleJson[] };
  "rule cues": CostJson & { written: string[]; left: string[]; calls: number; cost_usd: number; outage: Outage | null };
  "rule defer": Named & { delivery: Rule["delivery"]; applied: boolean; files: string[] };
  "rule guard":
    | {
      installed: boolean;
      guarded: (Named & Force & { text: string; guard: Guard })[];
      prose: (Named & { text: string })[];
    }
    | Named & { guard: null; stored: boolean }
    | Named & Force & {
      guard: Guard;
      stored: boolean;
      installed: boolean;
      backtest: Record<"days" | "sessions" | "events" | "fired" | "crashed", number> & { examples: Example[] };
    };
  "rule import": ImportReport;
  "rule list": { rules: (RuleJson & { guard: Force | null })[] };
  "rule pin": Named & { status: Rule["status"]; not_safety?: boolean };
  "rule propose": Named & { provisional: boolean };
  "rule restore":
    | Named & { status: Rule["status"]; blocks: Restored["blocks"] }
    | { call: string; changes: string[]; files: string[] };
  "rule retire": Named & { status: Rule["status"]; applied: boolean; files: (string | null)[] };
  "rule rot": Omit<RotReport, "damage">;
  "rule scope": Named & { scope: string; status: Rule["status"]; files: string[] };
  "rule search": { id: string; score: number }[];
  "schedule status": ScheduleStatus;
  "show": { corrections: Correction[] };
  "skill import": { applied: boolean; imported: Imported[]; troubles: Trouble[] };
  "skill learn": {
    calls: number;
    cost_usd: number;
    failure: string | null;
    outage: Outage | null;
    verdicts: IntentResult[];
  };
  "skill list": { skills: Installed[]; tokens: number; sessions: number; troubles: Trouble[] };
  "skill restore": { name: string; scope: Rule["scope"]; folder: string; uid: string };
  "skill review": {
    applied: boolean;
    skills: (Record<"name" | "scope" | "state" | "verdict", string> & Record<"requests" | "uses" | "views", number> & {
      rule: string | null;
    })[];
    troubles: Trouble[];
  };
  "stats": Stats;
  "trust": { granted: boolean; items: { name: string; why: string }[] };
  "uninstall": { removals: Removal[]; dry_run: boolean };
  "viz": Pipeline;
  "weekly": Todo & { file: string };
  "why": {
    log: string;
    total: number;
    /** `config` has the gate's keys that a file sets, as they are today in the refusal's project. */
    refusals: (RefusalRow & { config: { key: string; value: unknown; file: string }[]; config_problems: string[] })[];
  };
  "work mode": { session: string; mode: Mode; phase: Phase | null };
  "work status": WorkStatus;
  "work timeline": Timeline & { session: string };
}
