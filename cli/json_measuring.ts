// What `--json` prints for the commands that measure. json.ts has the others.
import type { Failure } from "../core/host/client.ts";
import type { ComparisonPrice, Result } from "../core/measure/against/comparison.ts";
import type { Change } from "../core/measure/against/edit.ts";
import type { PerArm } from "../core/measure/counts.ts";
import type { PlainSummary } from "../core/measure/plain.ts";
import type { Finding as PruneFinding } from "../core/measure/prune/orphans.ts";
import type { Run } from "../core/measure/run.ts";
import type { Foreign } from "../core/measure/suite.ts";
import type { Price } from "../core/measure/trim/price.ts";
import type { UnitState } from "../core/measure/trim/state.ts";
import type { Finding as LintFinding, Suggestion } from "../core/rules/lint/finding.ts";

export type Kept = { rule: string; why: string };
type Place = { id: string; kind: string; file: string; line: number; end: number };
type LeftOut = { name: string; kind: string; reason: string };
export type Outage = NonNullable<Failure["outage"]>;
export type Tokens = { before: number; after: number };
export type Skips = { check: string; why: string }[];
/** With `tokens_used`, the host reports no dollars, and every `cost_usd` is 0. */
export type CostJson = { cost_incomplete?: true; tokens_used?: number };
export type SpentJson = CostJson & { runs: number; cost_usd: number };

export interface AgainstJson extends SpentJson {
  ref: string;
  commit: string;
  outcome: "unchanged" | "intact" | "partly measured" | "unmeasured" | "lost";
  /** How many rules the commit lacks. */
  added: number;
  /** Each at its place in the commit. */
  rules: (Omit<Place, "kind"> & Omit<Result, "rule"> & { text: string; change: Change })[];
  /** Of what is left to measure. */
  price: ComparisonPrice | null;
}

export interface RunJson {
  passed: boolean;
  score: number;
  error: string | null;
  unmeasured: boolean;
  grades: Run["grades"];
  model: string | null;
  model_usage: Run["modelUsage"];
  judge_model: string | null;
  judge_model_usage: Run["judgeUsage"];
  seeded_sha256: string | null;
  cost_usd: number;
}

export interface UnitJson extends Record<"passes" | "measured", PerArm<number> | null> {
  id: string;
  file: string;
  start: number;
  end: number;
  tokens: number;
  state: UnitState;
  why: string | null;
  matched: string[] | null;
  text: string;
}

export interface TrimmedJson extends SpentJson {
  units: UnitJson[];
  removable: string[];
  applied: boolean;
  removed: string[];
  kept: Kept[];
  tokens_saved: number;
}

export interface ProposalJson {
  call: string | null;
  changes: (Place & { action: "replace" | "cut" | "move"; to: string | null; evidence: string })[];
  blocked: (Place & { why: string })[];
  findings: (LintFinding & { why: string | null })[];
  suggestions: Suggestion[];
  skipped: Skips;
}

export interface MeasuringJson {
  "prune": {
    findings: (Pick<PruneFinding, "kind" | "case" | "detail" | "numbers"> & Record<"rule" | "target", string | null>)[];
    foreign: Foreign[];
    applied: boolean;
    removed: string[];
    kept: Kept[];
    left_out: Kept[];
    removable: string[];
    stale: { case: string; why: string }[];
    tokens_saved: number;
  };
  "run": CostJson & {
    cases: { name: string; summary: PlainSummary; arms: { with: RunJson[]; without?: RunJson[] } }[];
    skipped?: LeftOut[];
    foreign?: Foreign[];
  };
  "run --decide": CostJson & {
    cases: { name: string; summary: Record<string, unknown>; unmeasured: PerArm<number>; arms: PerArm<RunJson[]> }[];
    skipped: LeftOut[];
    unchecked: { name: string; reason: string }[];
    foreign: Foreign[];
    sessions: number;
    budget: number | null;
    unmeasured: PerArm<number>;
    stopped: "unmeasured" | null;
    outage: { kind?: Outage; resets_at: Date | null } | null;
    confirmation: { runs: number; confirmed: string[]; unconfirmed: Kept[] };
    cost_usd: number;
  };
  "trim --against": AgainstJson;
  "trim": { units: UnitJson[] } | TrimmedJson & ProposalJson & { tokens: Tokens; price: Price | null };
}
