// The to-do list of one weekly job. Its keys are those of `weekly --json`.
import { createPatch, FILE_HEADERS_ONLY } from "diff";
import { plainText } from "../../base/text.ts";
import { localStamp } from "../../base/time.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { pendingTags, type Route } from "../../rules/ledger/promotion.ts";
import type { Review } from "../../measure/prune/review.ts";
import type { RuleRot } from "../../inspect/rot/rot.ts";
import { wasImportedFromRuleFile } from "../../rules/catalog.ts";
import { privateRoot } from "../../base/store/root.ts";

/** A rule that waits for `rule approve`. */
export interface Proposal {
  rule: string;
  text: string;
  scope: string;
  project: string | null;
}

export interface RepoTodo {
  dir: string;
  /** Null when nothing was measured. */
  measured: { runs: number; decided: number; undecided: number } | null;
  /** Whether it was to be measured, and the budget, the cap or an outage had ended the paid work. */
  unreached: boolean;
  /** Confirmed inert, and never hand-written. `applied` says whether they are gone. */
  inert: string[];
  applied: boolean;
  diffs: { file: string; diff: string }[];
  tokens_saved: number;
  /** What a person has to decide: orphans, harmful rules, inert ones that stay, stale verdicts. */
  findings: { kind: string; rule: string | null; case: string; why: string }[];
  pending: { tag: string; route: Route; corrections: number }[];
  proposed: Proposal[];
  /** The rules that `rule rot` has a next step for. */
  rot: RuleRot[];
  /** What could not be done here. */
  problems: string[];
}

export interface Todo {
  at: string;
  /** Each is null when its step was not asked for, or failed. */
  scan: { transcripts: number; prompts: number; candidates: number; added: number } | null;
  archived: number | null;
  distilled: { calls: number; read: number; left: number } | null;
  /** Corrections found in transcripts that no rule has been sought for yet. */
  undistilled: number;
  proposed: Proposal[];
  repos: RepoTodo[];
  /** Zero unless spending was asked for. */
  budget: number;
  runs: number;
  max_usd: number;
  cost_usd: number;
  /** Whether a call was cut short, so that the cost holds an estimate. */
  cost_incomplete: boolean;
  /** What ended the paid work early. */
  outage: { kind: string; message: string; resets_at: string | null } | null;
  interrupted: boolean;
  problems: string[];
}

export function emptyTodo(budget: number, max_usd: number): Todo {
  return {
    ...{ at: localStamp(), scan: null, archived: null, distilled: null, undistilled: 0, proposed: [], repos: [] },
    ...{ budget, runs: 0, max_usd, cost_usd: 0, cost_incomplete: false },
    ...{ outage: null, interrupted: false, problems: [] },
  };
}

export function emptyRepoTodo(dir: string): RepoTodo {
  return {
    ...{ dir, measured: null, unreached: false, inert: [], applied: false, diffs: [], tokens_saved: 0 },
    ...{ findings: [], pending: [], proposed: [], rot: [], problems: [] },
  };
}

function proposals({ root, rules }: Ledger, statuses: readonly string[]): Proposal[] {
  return rules.flatMap((rule) => {
    const { id, text, scope, status, details } = rule;
    const waits = statuses.includes(status) && !details.approved_into && !wasImportedFromRuleFile({ ...rule, root });
    return waits ? { rule: id, text: text ?? "", scope, project: details.project_name ?? null } : [];
  });
}

/** A private rule may be live for its user, and still waits to enter the committed files. */
export function privateProposals(): Proposal[] {
  return proposals(readLedger(privateRoot()), ["proposed", "live"]);
}

export function ledgerTodo(ledger: Ledger): Pick<RepoTodo, "pending" | "proposed"> {
  return {
    pending: pendingTags(ledger).map(({ tag, route, corrections }) => ({
      tag,
      route,
      corrections: corrections.length,
    })),
    proposed: proposals(ledger, ["proposed"]),
  };
}

export function reviewTodo(review: Review): Pick<RepoTodo, "inert" | "diffs" | "tokens_saved" | "findings"> {
  const going = new Set(review.removals.map(({ placed }) => placed));
  const kept = new Map(review.kept.map(({ finding, why }) => [finding, ` It stays: ${why}`]));
  const open = review.findings.filter(({ placed }) => placed === null || !going.has(placed));
  return {
    inert: [...going].map(({ rule }) => rule.id),
    diffs: review.edits.map(({ name, before, after }) => ({
      file: name,
      diff: createPatch(name, plainText(before), plainText(after), undefined, undefined, {
        context: 2,
        headerOptions: FILE_HEADERS_ONLY,
      }),
    })),
    tokens_saved: review.tokensSaved,
    findings: [
      ...open.map((finding) => ({
        kind: finding.kind,
        rule: finding.placed?.rule.id ?? null,
        case: finding.case,
        why: finding.detail + (kept.get(finding) ?? ""),
      })),
      ...review.stale.map((stale) => ({ kind: "stale", rule: null, ...stale })),
    ],
  };
}
