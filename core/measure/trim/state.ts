import { sha256 } from "../../base/hash.ts";
import { readableCases } from "../../cases/case.ts";
import type { CaseFolder } from "../../cases/discover.ts";
import { asksOnlyForFacts, ONLY_READ } from "../../cases/draft/graders.ts";
import { lacksTools } from "../../cases/draft/tool_use.ts";
import { isReadable } from "../../rules/remove/readable.ts";
import { isOverruled, safetyWords } from "../../rules/remove/safety.ts";
import type { Unit } from "../../rules/units/units.ts";
import { ratesOf } from "../counts.ts";
import type { Verdict } from "../plan.ts";
import type { Summary } from "../stored.ts";
import { casesOf, draftNote } from "../tasks/evidence.ts";
import { notRuledOut, type UnitVerdict } from "../tasks/verdicts.ts";

export type UnitState =
  | "keep"
  | "inert"
  | "rewrite"
  | "undecided"
  | "untestable"
  | "needs the repository"
  | "safety"
  | "unread"
  | "pinned"
  | "untested"
  | "stale";

export interface UnitStatus {
  unit: Unit;
  state: UnitState;
  why: string | null;
  /** The words that make it a safety rule, unless it was a model that said so. */
  matched?: string[];
  cases: CaseFolder[];
  /** The result for the unit's present words, when there is one. */
  summary: Summary | null;
  /** Set when tasks measure it. */
  onTasks?: UnitVerdict;
  /** Set when it has neither tasks nor cases that could measure it. */
  needsDraft?: true;
}

const BY_VERDICT: Record<Verdict, [UnitState, string | null]> = {
  "keep": ["keep", null],
  "inert": ["inert", null],
  "harmful": ["rewrite", "its cases do worse with it"],
  "inert-fail": ["rewrite", "its cases fail with it as they do without"],
  "undecided": ["undecided", null],
};

/** What the history says: of cases by name, and of tasks by unit. */
export interface Measured {
  summaries: ReadonlyMap<string, Summary>;
  verdicts: ReadonlyMap<string, UnitVerdict>;
}

function measuredStatus(unit: Unit, all: readonly CaseFolder[], { summaries, verdicts }: Measured): UnitStatus {
  const cases = casesOf(unit, all);
  const is = (state: UnitState, why: string | null, summary: Summary | null = null): UnitStatus => (
    { unit, state, why, cases, summary }
  );
  if (unit.rule?.status === "pinned") return is("pinned", null);
  if (unit.pinnedWith) return is("pinned", `it holds words of ${unit.pinnedWith}, which is pinned`);
  const matched = safetyWords(unit);
  if (matched) return { ...is("safety", "never proposed for deletion"), matched };
  const onTasks = verdicts.get(unit.id);
  if (onTasks) {
    const state = onTasks.lackedTools ? "needs the repository" : BY_VERDICT[onTasks.verdict][0];
    return { ...is(state, onTasks.why), onTasks };
  }
  const note = draftNote(unit);
  const needsTools = lacksTools(unit, cases);
  if (cases.length === 0 || needsTools) {
    if (note?.kind === "untestable" || (note?.kind === "safety" && !isOverruled(unit))) {
      return is(note.kind, note.reason);
    }
    const skipped = note?.kind === "rejected" ? `skipped: ${note.reason}` : null;
    return { ...is(needsTools ? "needs the repository" : "untested", skipped), needsDraft: true };
  }
  const summary = summaries.get(cases[0]!.name);
  if (!summary?.verdict || summary.flaw || summary.rules_sha256?.[unit.id] !== sha256(unit.text)) {
    return is("undecided", "not measured as it now reads");
  }
  const { passes, measured } = summary;
  if (summary.verdict === "inert" && passes && measured) {
    return is("inert", notRuledOut(ratesOf({ passes, measured }).without), summary);
  }
  if (summary.verdict === "keep" && asksOnlyForFacts(readableCases(cases))) return is("keep", ONLY_READ, summary);
  const [state, why] = BY_VERDICT[summary.verdict];
  const unfinished = summary.status === "unmeasurable" ? "its runs give no answer to grade" : null;
  return is(state, why ?? summary.why ?? unfinished, summary);
}

/** What is known about a unit, from stored results alone. */
export function statusOf(unit: Unit, all: readonly CaseFolder[], measured: Measured): UnitStatus {
  const entry = measuredStatus(unit, all, measured);
  const { state, why } = entry;
  if ((state !== "untested" && state !== "inert") || isOverruled(unit) || isReadable(unit)) return entry;
  const inert = `inert, but the safety check cannot read it; --unit ${unit.id} lets it go`;
  return { ...entry, state: "unread", why: state === "inert" ? inert : why };
}
