// What rules did in production, from a log of their evaluations that the user's own programs keep.
import * as v from "valibot";
import { compareText } from "../../base/text.ts";
import type { Lines, Log } from "./log.ts";
import { rounded } from "../../base/numbers.ts";

const name = v.pipe(v.union([v.string(), v.number()]), v.transform(String), v.nonEmpty());
const surface = v.fallback(v.optional(v.string(), ""), "");
const outcome = { status: v.string(), margin: v.optional(v.unknown()) };
const FLAT = v.object({ surface, rule: name, ...outcome });
const NESTED = v.object({
  surface,
  gates: v.array(v.fallback(v.nullable(v.object({ gate: name, ...outcome })), null)),
});
const ROW = v.lazy((row) => Array.isArray(Object(row).gates) ? NESTED : FLAT);

export interface Thresholds {
  minFires: number;
  closeMargin: number;
  frictionFires: number;
  frictionRate: number;
}

export interface RuleStats {
  surface: string;
  rule: string;
  fires: number;
  fail: number;
  skip: number;
  decided: number;
  /** Null when nothing was decided. */
  failRate: number | null;
  /** How many evaluations had a margin. */
  margins: number;
  medianMargin: number | null;
  minMargin: number | null;
  closeCalls: number;
  deadWeight: boolean;
  friction: boolean;
}

export interface Stats {
  rows: number;
  /** By surface, then rule. */
  rules: RuleStats[];
  /** The most fires first. */
  deadWeight: RuleStats[];
  /** The highest fail rate first. */
  friction: RuleStats[];
  /** Evaluations with a status such as `fail`, which counts as a pass. */
  miscased: Lines;
  /** Entries of a `gates` list that are no evaluation. The rest of their line counts. */
  shapeless: Lines;
}

interface Counts extends Pick<RuleStats, "surface" | "rule" | "fires" | "fail" | "skip"> {
  margins: number[];
}

function judge(counts: Counts, limits: Thresholds): RuleStats {
  const { fires, fail, skip } = counts;
  const margins = Float64Array.from(counts.margins).sort();
  const [decided, size] = [fires - skip, margins.length];
  const closeCalls = margins.findLastIndex((margin) => margin <= limits.closeMargin) + 1;
  return {
    ...counts,
    decided,
    failRate: decided === 0 ? null : rounded(fail / decided, 3),
    margins: size,
    medianMargin: size === 0 ? null : rounded((margins[(size - 1) >> 1]! + margins[size >> 1]!) / 2, 1),
    minMargin: margins[0] ?? null,
    closeCalls,
    deadWeight: fires >= limits.minFires && fail === 0 && closeCalls === 0,
    friction: decided >= limits.frictionFires && fail / decided >= limits.frictionRate,
  };
}

/** Adds up flat and nested rows by surface and rule, and flags dead weight and friction. */
export function ruleStats(log: Log, limits: Thresholds): Stats {
  const all = new Map<string, Counts>();
  const [miscased, shapeless] = [{ count: 0, first: 0 }, { count: 0, first: 0 }];
  const add = (surface: string, rule: string, { status, margin }: { status: string; margin?: unknown }): void => {
    const key = `${surface.length} ${surface}${rule}`;
    let counts = all.get(key);
    if (!counts) all.set(key, counts = { surface, rule, fires: 0, fail: 0, skip: 0, margins: [] });
    counts.fires++;
    if (status === "FAIL") counts.fail++;
    else if (status === "SKIP") counts.skip++;
    else if (/^\s*(?:fail|skip)/i.test(status)) log.mark(miscased);
    const amount = typeof margin === "string" && margin.trim() !== "" ? Number(margin) : margin;
    if (Number.isFinite(amount)) counts.margins.push(amount as number);
  };
  let rows = 0;
  for (const row of log.rows(ROW)) {
    rows++;
    if ("rule" in row) add(row.surface, row.rule, row);
    for (const one of "gates" in row ? row.gates : []) {
      if (one) add(row.surface, one.gate, one);
      else log.mark(shapeless);
    }
  }
  const rules = [...all.values()].map((counts) => judge(counts, limits))
    .sort((a, b) => compareText(a.surface, b.surface) || compareText(a.rule, b.rule));
  return {
    rows,
    rules,
    deadWeight: rules.filter(({ deadWeight }) => deadWeight).sort((a, b) => b.fires - a.fires),
    friction: rules.filter(({ friction }) => friction).sort((a, b) => b.failRate! - a.failRate!),
    miscased,
    shapeless,
  };
}
