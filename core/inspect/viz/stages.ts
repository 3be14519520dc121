// `viz --json`: the life cycle as a pipeline of stages.
import { localStamp } from "../../base/time.ts";
import { type Correction, type Ledger, namer } from "../../rules/ledger/ledger.ts";
import { COUNTER_THRESHOLD } from "../../rules/ledger/promotion.ts";
import { isActive } from "../../rules/ledger/rule.ts";
import { blockFinder, readRuleFiles } from "../../rules/files/rule_files.ts";
import { listUnits } from "../../rules/units/units.ts";
import { type KnownCase, readCases, type Troubles } from "./cases.ts";
import { resultOf } from "./result.ts";
import { twoPlaces } from "../../base/numbers.ts";

interface Stage {
  id: string;
  /** Here a gate is the threshold that a tag must reach. */
  kind: "correction" | "gate" | "case" | "rule";
  label: string;
  status: "passed" | "pending" | "failed" | "skipped";
  meta: { label: string; value: string }[];
  next: string[];
}

export interface Pipeline {
  v: 1;
  name: string;
  generated_at: string;
  stages: Stage[];
  roots: string[];
}

function meta(values: Record<string, string | null | undefined>): Stage["meta"] {
  return Object.entries(values).flatMap(([label, value]) => value ? [{ label, value }] : []);
}

function caseStage(known: KnownCase, id: string, next: string[]): Stage {
  const { with: { rate: ahead }, without: { rate: behind } } = resultOf([known]);
  const delta = ahead === null || behind === null ? null : ahead - behind;
  const wasRun = known.rounds.length > 0 || known.summary;
  const numbers = wasRun ? { with: twoPlaces(ahead), without: twoPlaces(behind), delta: twoPlaces(delta) } : {};
  const status = delta === null ? "pending" : delta > 0 ? "passed" : "failed";
  const graders = `${known.graders.length}`;
  return { id, kind: "case", label: known.name, status, meta: meta({ graders, ...numbers }), next };
}

export function readPipeline(ledger: Ledger, target: string, troubles: Troubles): Pipeline {
  const { root, corrections } = ledger;
  const { all, cited } = readCases(root, troubles);
  const rules = ledger.rules.filter(({ status }) => status !== "proposed");
  const [correctionName, ruleName] = [namer(corrections), namer(rules)];
  const correctionId = (correction: Correction): string => `c${correctionName(correction)}`;
  const caseId = ({ name }: KnownCase): string => {
    const number = name.split("-", 1)[0]!;
    return `k${cited.get(number)!.length > 1 ? name : number}`;
  };

  const files = readRuleFiles(root, [target]);
  const blocksOf = blockFinder(root, files);
  const units = new Set(listUnits(ledger, files).map(({ rule }) => rule));
  const citing = new Map(all.map((known) => [known, new Set<string>()]));
  const ruleStages = rules.map((rule): Stage => {
    const id = ruleName(rule);
    const [found] = isActive(rule) ? blocksOf(rule) : [];
    for (const item of found?.block.cases ?? rule.cases) {
      for (const known of cited.get(item) ?? []) citing.get(known)!.add(id);
    }
    const status = found || units.has(rule) ? "passed" : "skipped";
    const facts = meta({ incident: rule.incident, target: rule.target ?? target });
    return { id, kind: "rule", label: rule.id, status, meta: facts, next: [] };
  });

  const correctionStage = (one: Correction): Stage => ({
    id: correctionId(one),
    kind: "correction",
    label: `${one.tag ?? "untagged"} #${one.id}`,
    status: one.promoted ? "passed" : "pending",
    meta: meta({ date: one.at.slice(0, 10), quote: one.text }),
    next: one.tag ? [`g-${one.tag}`] : [],
  });
  const gateStage = ([tag, tagged]: [string, Correction[]]): Stage => {
    const consequence = tagged.find((one) => one.consequence)?.consequence;
    const cases = tagged.flatMap((one) => one.case === null ? [] : cited.get(one.case) ?? []);
    return {
      id: `g-${tag}`,
      kind: "gate",
      label: consequence && tagged.length < COUNTER_THRESHOLD
        ? "important"
        : `counter ${tagged.length}/${COUNTER_THRESHOLD}`,
      status: tagged.some(({ promoted }) => promoted) ? "passed" : "pending",
      meta: meta({ consequence }),
      next: [...new Set(cases.map(caseId))],
    };
  };
  const stages = [
    ...corrections.map(correctionStage),
    ...[...Map.groupBy(corrections.filter(({ tag }) => tag), ({ tag }) => tag!)].map(gateStage),
    ...all.map((known) => caseStage(known, caseId(known), [...citing.get(known)!])),
    ...ruleStages,
  ];
  return { v: 1, name: target, generated_at: localStamp(), stages, roots: corrections.map(correctionId) };
}
