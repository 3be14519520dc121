// What rules did in production, from a log of their evaluations that the user's own programs keep.
import * as v from "valibot";
import { compareText } from "../../base/text.ts";
import type { Log } from "./log.ts";
import { rounded } from "../../base/numbers.ts";
import { sumOf } from "@std/collections/sum-of";

const name = v.pipe(v.union([v.string(), v.number()]), v.transform(String), v.nonEmpty());
const surface = v.fallback(v.optional(v.string(), ""), "");
const outcome = { status: v.string(), margin: v.optional(v.unknown()) };
const FLAT = v.object({ surface, rule: name, ...outcome });
const NESTED = v.object({
  surface,
  gates: v.array(v.fallback(v.nullable(v.object({ gate: name, ...outcome })), null)),
});
const ROW = v.lazy((row) => Array.isArray(Object(row).gates) ? NESTED : FLAT);

type Thresholds = Record<"min_fires" | "close_margin" | "friction_fires" | "friction_rate", number>;

export interface RuleStats {
  surface: string;
  rule: string;
  fires: number;
  fail: number;
  skip: number;
  decided: number;
  /** Null when nothing was decided. */
  fail_rate: number | null;
  /** How many evaluations had a margin. */
  margins: number;
  median_margin: number | null;
  min_margin: number | null;
  close_calls: number;
  dead_weight: boolean;
  friction: boolean;
}

export interface Stats {
  total_rows: number;
  malformed: number;
  /** The fires of each. */
  surfaces: Record<string, number>;
  thresholds: Thresholds;
  /** By surface, then rule. */
  rules: RuleStats[];
  /** The most fires first. */
  dead_weight: RuleStats[];
  /** The highest fail rate first. */
  friction: RuleStats[];
}

interface Counts extends Pick<RuleStats, "surface" | "rule" | "fires" | "fail" | "skip"> {
  margins: number[];
}

function judge({ margins: unsorted, ...counts }: Counts, limits: Thresholds): RuleStats {
  const { fires, fail, skip } = counts;
  const margins = Float64Array.from(unsorted).sort();
  const [decided, size] = [fires - skip, margins.length];
  const closeCalls = margins.findLastIndex((margin) => margin <= limits.close_margin) + 1;
  return {
    ...counts,
    decided,
    fail_rate: decided === 0 ? null : rounded(fail / decided, 3),
    margins: size,
    median_margin: size === 0 ? null : rounded((margins[(size - 1) >> 1]! + margins[size >> 1]!) / 2, 1),
    min_margin: margins[0] ?? null,
    close_calls: closeCalls,
    dead_weight: fires >= limits.min_fires && fail === 0 && closeCalls === 0,
    friction: decided >= limits.friction_fires && fail / decided >= limits.friction_rate,
  };
}

/** Adds up flat and nested rows by surface and rule, and flags dead weight and friction. */
export function ruleStats(log: Log, limits: Thresholds): Stats {
  const all = new Map<string, Counts>();
  const add = (surface: string, rule: string, { status, margin }: { status: string; margin?: unknown }): void => {
    const key = `${surface.length} ${surface}${rule}`;
    let counts = all.get(key);
    if (!counts) all.set(key, counts = { surface, rule, fires: 0, fail: 0, skip: 0, margins: [] });
    counts.fires++;
    if (status === "FAIL") counts.fail++;
    else if (status === "SKIP") counts.skip++;
    else if (/^\s*(?:fail|skip)/i.test(status)) log.mark("miscased");
    const amount = typeof margin === "string" && margin.trim() !== "" ? Number(margin) : margin;
    if (Number.isFinite(amount)) counts.margins.push(amount as number);
  };
  let rows = 0;
  for (const row of log.rows(ROW)) {
    rows++;
    if ("rule" in row) add(row.surface, row.rule, row);
    for (const one of "gates" in row ? row.gates : []) {
      if (one) add(row.surface, one.gate, one);
      else log.mark("shapeless");
    }
  }
  const rules = [...all.values()].map((counts) => judge(counts, limits))
    .sort((a, b) => compareText(a.surface, b.surface) || compareText(a.rule, b.rule));
  const surfaces = [...Map.groupBy(rules, ({ surface }) => surface)]
    .map(([name, own]) => [name, sumOf(own, ({ fires }) => fires)]);
  return {
    total_rows: rows,
    malformed: log.malformed,
    surfaces: Object.fromEntries(surfaces),
    thresholds: limits,
    rules,
    dead_weight: rules.filter(({ dead_weight }) => dead_weight).sort((a, b) => b.fires - a.fires),
    friction: rules.filter(({ friction }) => friction).sort((a, b) => b.fail_rate! - a.fail_rate!),
  };
}
