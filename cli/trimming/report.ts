import { sumOf } from "@std/collections/sum-of";
import { count, excerpt } from "../../core/base/text.ts";
import { spendingUnit } from "../../core/host/runner.ts";
import { amountIn } from "../../core/host/spender.ts";
import { ARMS, countsOf } from "../../core/measure/counts.ts";
import type { Review } from "../../core/measure/prune/review.ts";
import type { Session } from "../../core/measure/session.ts";
import type { UnitState, UnitStatus } from "../../core/measure/trim/state.ts";
import type { TrimmedJson, UnitJson } from "../json_measuring.ts";
import { keptJson, printDeletions } from "../measuring/review.ts";
import { spentJson } from "../measuring/session.ts";
import { type Color, print } from "../output.ts";
import { printTable } from "../table.ts";
import { placeOf } from "./proposal.ts";

const COLORS: Partial<Record<UnitState, Color>> = {
  keep: "green",
  inert: "cyan",
  rewrite: "yellow",
  stale: "red",
  untested: "dim",
};

export function unitJson(
  { unit: { id, file, line: start, end, tokens, text }, state, why, matched, summary, onTasks }: UnitStatus,
): UnitJson {
  const { passes = null, measured = null } = onTasks ? countsOf(onTasks) : summary ?? {};
  return { id, file: file.name, start, end, tokens, state, why, matched: matched ?? null, passes, measured, text };
}

/** One row per unit, then the reasons. */
export function printUnits(units: readonly UnitStatus[]): void {
  const arms = units.some(({ summary, onTasks }) => summary || onTasks) ? ARMS : [];
  printTable(
    [
      { title: "unit" },
      { title: "lines", gap: 2 },
      { title: "tokens", align: "right" },
      { title: "state", gap: 2 },
      ...arms.map((arm) => ({ title: arm, align: "right" as const })),
      { title: "text", gap: 2 },
    ],
    units.map(unitJson).map(({ id, file, start, end, tokens, state, passes, measured, text }) => {
      const lines = placeOf({ file, line: start, end });
      const cells = arms.map((arm) => passes && measured ? `${passes[arm]}/${measured[arm]}` : "-");
      return [id, lines, `${tokens}`, { text: state, color: COLORS[state] }, ...cells, excerpt(text, 48)];
    }),
  );
  for (const { unit, why, matched } of units) {
    if (matched) print(`${unit.id}: safety, by the words ${matched.map((word) => `"${word}"`).join(" and ")}`, "dim");
    else if (why) print(`${unit.id}: ${why}`, "dim");
  }
  if (units.some(({ state }) => state === "unread")) {
    print("The safety check cannot read an unread unit. It is measured, and goes only when --unit ID names it.", "dim");
  }
  if (units.some(({ state }) => state === "safety")) {
    print("If one protects nothing: trimwrit rule pin ID --not-safety", "dim");
  }
}

/** `others` names the files that a session does not start with. */
export function printTotals(units: readonly UnitStatus[], others: readonly string[] = []): void {
  const later = sumOf(units, ({ unit }) => others.includes(unit.file.name) ? unit.tokens : 0);
  const tokens = count(sumOf(units, ({ unit }) => unit.tokens) - later, "token");
  const elsewhere = later > 0 ? ` and ${later} in other files` : "";
  const states = [...Map.groupBy(units, ({ state }) => state)].map(([state, group]) => `${group.length} ${state}`);
  print(
    `\n${count(units.length, "unit")}, about ${tokens} per request${elsewhere}${
      states.length ? `: ${states.join(", ")}` : ""
    }.`,
  );
}

/** What one call of `trim` came to. */
export interface Outcome {
  units: UnitStatus[];
  review: Review;
  applied: boolean;
  /** Null when it only read stored runs. */
  session: Session | null;
}

export function printOutcome({ units, review, applied, session }: Outcome): void {
  printUnits(units.filter(({ state, why }) => state !== "untested" || why !== null));
  printTotals(units);
  const more = units.some(({ state, needsDraft, onTasks, summary }) =>
    (needsDraft && state !== "stale") || onTasks?.status === "open" || /^(budget|stopped)$/.test(`${summary?.status}`)
  );
  const cost = session?.cap.total ?? amountIn(spendingUnit(), 0);
  print(
    `This call: ${count(session?.finished ?? 0, "run")}, cost ${cost}.${more ? " The next goes on from here." : ""}`,
  );
  const kept = review.kept.filter(({ finding }) => finding.kind === "inert");
  printDeletions({ ...review, kept }, applied, "With no more runs, --apply --budget 0");
}

/** `removed` are all the rules that the call removed, before this review too. */
export function outcomeJson({ units, review, applied, session }: Outcome, removed: string[]): TrimmedJson {
  return {
    units: units.map(unitJson),
    removable: review.removable,
    applied,
    removed,
    kept: keptJson(review.kept),
    tokens_saved: review.tokensSaved,
    ...spentJson(session),
  };
}
