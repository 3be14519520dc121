// Which rules are still broken, and which have gone quiet. No model is called, and nothing is written.
import { compareText } from "../../base/text.ts";
import { DAY_MS, utcStamp } from "../../base/time.ts";
import { projectOf } from "../../base/git/project.ts";
import { hasGuard, isActive } from "../../rules/ledger/rule.ts";
import { type Evidence, readEvidence } from "../../mine/evidence.ts";
import { catalogFrom, reaches } from "../../rules/catalog.ts";
import { type Damage, readJsonl } from "../../base/store/jsonl.ts";
import type { Root } from "../../base/store/root.ts";
import { nextStep, type State, STATES } from "./next_step.ts";
import { scanTranscripts, type Violation, type Watch } from "./scan.ts";
import * as v from "valibot";
import { type Showing, shownLogPath } from "../../deliver/context/shown_log.ts";
import { listCases } from "../../cases/discover.ts";
import { memoized } from "../../base/memo.ts";
import { probesOf } from "./probes.ts";

const SHOWN_ROW: v.GenericSchema<Showing> = v.object({
  at: v.string(),
  session: v.string(),
  project: v.string(),
  rules: v.array(v.string()),
});

/** How often the `context` gate gave a rule since `start`: in this project or, for a global rule, in any. */
function countTimesShown(project: string, start: number, onDamage: (damage: Damage) => void): (watch: Watch) => number {
  const [here, anywhere] = [new Map<string, number>(), new Map<string, number>()];
  for (const row of readJsonl(shownLogPath(), SHOWN_ROW, onDamage)) {
    if (Date.parse(row.at) < start) continue;
    for (const counts of row.project === project ? [here, anywhere] : [anywhere]) {
      for (const uid of row.rules) counts.set(uid, (counts.get(uid) ?? 0) + 1);
    }
  }
  return ({ rule, global }) => (global ? anywhere : here).get(rule.uid) ?? 0;
}

export const DEFAULT_DAYS = 30;
const MOST_EXAMPLES = 3;

/** What is needed of a row of the refusal log. `rule` is a uid. */
export interface Refused {
  at: string;
  rule: string | null;
  action: string;
  session: string;
  gate: string;
}

interface RotOptions {
  refusals: readonly Refused[];
  /** A rule is still broken when it was broken in this many days, and quiet when it was not. */
  days?: number;
  signal?: AbortSignal;
}

/** One rule, in the form that `--json` prints. Counts are since the rule came in. */
export interface RuleRot {
  rule: string;
  uid: string;
  text: string;
  state: State;
  guarded: boolean;
  since: string | null;
  /** One breach may be counted under more than one source. */
  breaches: Record<Violation["source"], number>;
  /** How many of its graders were applied. With none, only corrections and gates can show a breach. */
  graders: number;
  /** The turns of the period in which it was in force. */
  turns: number;
  /** How often the `context` gate gave it to the model in the period. */
  shown: number;
  /** The newest first. */
  examples: (Omit<Violation, "time"> & { at: string })[];
  next: string | null;
}

export interface RotReport {
  days: number;
  /** Every rule in force, the most pressing first. */
  rules: RuleRot[];
  /** Graders and transcripts that could not be used. */
  faults: string[];
  damage: Damage[];
}

/** The newest first. */
function violationsOf(watch: Watch, refusals: readonly Refused[], evidence: readonly Evidence[]): Violation[] {
  const seen = (source: Violation["source"], { at, session }: Refused | Evidence, detail: string): Violation[] => {
    // A bare date may be any moment of that day.
    const latest = Date.parse(at) + (at.length === 10 ? DAY_MS : 0);
    return latest >= watch.since ? [{ time: Date.parse(at), source, session, detail }] : [];
  };
  return [
    ...refusals.flatMap((row) =>
      row.action === "refused" || row.action === "warned" ? seen(row.action, row, row.gate) : []
    ),
    ...evidence.flatMap((row) => row.relation === "violation" ? seen("corrected", row, row.quote) : []),
    ...watch.breaches.values(),
  ].sort((a, b) => b.time - a.time);
}

function stateOf(watch: Watch, violations: readonly Violation[], start: number): State {
  const recent = violations.filter(({ time }) => time >= start);
  if (recent.length > 0) return recent.every(({ source }) => source === "refused") ? "caught" : "shipped";
  if (watch.turns === 0 || watch.faults.length > 0) return "unobserved";
  return watch.since > start ? "new" : "quiet";
}

function judge(watch: Watch, violations: readonly Violation[], start: number, shown: number): RuleRot {
  const { rule } = watch;
  const state = stateOf(watch, violations, start);
  const breaches = { refused: 0, warned: 0, corrected: 0, graded: 0 };
  for (const { source } of violations) breaches[source]++;
  const examples = violations.slice(0, MOST_EXAMPLES).map(({ time, ...rest }) => ({
    at: utcStamp(new Date(time)),
    ...rest,
  }));
  return {
    rule: rule.name,
    uid: rule.uid,
    text: rule.text ?? "",
    state,
    guarded: hasGuard(rule),
    since: watch.since ? utcStamp(new Date(watch.since)) : null,
    breaches,
    graders: watch.probes.length,
    turns: watch.turns,
    shown,
    examples,
    next: nextStep(rule, state, violations, shown),
  };
}

/** The state of each rule in force for the root: its own, the global ones and the private ones. */
export async function rotReport(root: Root, { refusals, days = DEFAULT_DAYS, signal }: RotOptions): Promise<RotReport> {
  const catalog = catalogFrom(root);
  const damage = catalog.ledgers.flatMap((ledger) => ledger.damage);
  const evidence = Map.groupBy(readEvidence(damage), ({ rule }) => rule);
  const refused = Map.groupBy(refusals, ({ rule }) => rule);
  const casesIn = memoized((evals: string) => listCases({ evals }));
  const watches = catalog.rules.filter((rule) => isActive(rule) && reaches(rule, root.dir)).map((rule): Watch => {
    const global = rule.store === "global" || (rule.store === "private" && rule.scope === "global");
    const since = Date.parse(rule.since) || 0;
    return { rule, global, since, ...probesOf(rule, casesIn), turns: 0, breaches: new Map() };
  });
  const start = Date.now() - days * DAY_MS;
  const unread = await scanTranscripts(root.dir, watches, start, signal);
  const timesShown = countTimesShown(projectOf(root.dir).id, start, (line) => damage.push(line));
  const rules = watches.map((watch) => {
    const { uid } = watch.rule;
    return judge(watch, violationsOf(watch, refused.get(uid) ?? [], evidence.get(uid) ?? []), start, timesShown(watch));
  }).sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || compareText(a.rule, b.rule));
  const faults = watches.flatMap(({ rule, faults }) => faults.map((fault) => `${rule.name}: ${fault}`));
  return { days, rules, faults: [...faults, ...unread], damage };
}
