import { Refusal } from "../../core/base/errors.ts";
import { realPath, statOf, userPath } from "../../core/base/store/paths.ts";
import type { Root } from "../../core/base/store/root.ts";
import { commaList } from "../../core/base/text.ts";
import { targetFiles } from "../../core/host/harness/harness.ts";
import { otherHostAdvice } from "../../core/host/harness/views.ts";
import type { Finding } from "../../core/measure/prune/orphans.ts";
import type { Review } from "../../core/measure/prune/review.ts";
import { latestPath } from "../../core/measure/results_folder.ts";
import { readSummaries } from "../../core/measure/stored.ts";
import { type Foreign, readTargets } from "../../core/measure/suite.ts";
import { findRule, type Ledger, readLedger } from "../../core/rules/ledger/ledger.ts";
import { pinClashes } from "../../core/rules/ledger/pin.ts";
import { namedIn } from "../../core/rules/remove/may_go.ts";
import { removeRules } from "../../core/rules/remove/removal.ts";
import { defineCommand, HOST_FLAG, JSON_FLAG } from "../command.ts";
import type { Json } from "../json.ts";
import { checkModels, CLAUDE_FLAG, forHost } from "../measuring/model.ts";
import {
  keptJson,
  printDeletions,
  readStored,
  resumeRemovals,
  reviewStored,
  type Stored,
} from "../measuring/review.ts";
import { printForeign, TARGET_FLAG, THRESHOLD_FLAG } from "../measuring/shared.ts";
import { print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";

/** The verdicts of the history, or those of a results file from elsewhere. Null when nothing was ever stored. */
function readResults(root: Root, typed: string): Stored | null {
  const stored = readStored(root);
  const path = typed === "" ? latestPath(root) : userPath(Deno.cwd(), typed);
  const found = statOf(path) || typed === "" ? path : userPath(root.dir, typed);
  if (realPath(found) === realPath(latestPath(root))) {
    return stored.summaries.size + stored.history.taskLines.length > 0 || statOf(found) ? stored : null;
  }
  const summaries = readSummaries(found);
  if (!summaries) throw new Refusal(`there is no results file at ${path}. Check --results.`);
  return { ...stored, summaries };
}

/** A removed rule is back in its file when git or a person has put it there. */
function warnPutBack({ rules }: Ledger, foreign: readonly Foreign[]): void {
  for (const { rule, target } of foreign) {
    if (!rules.some((one) => one.status === "removed" && one.id === rule && one.target === target)) continue;
    warn(`the ledger has ${rule} as removed, but it is in ${target}. trimwrit rule restore ${rule} makes it live.`);
  }
}

function findingJson({ kind, placed, case: name, detail, numbers }: Finding): Json["prune"]["findings"][number] {
  return { kind, rule: placed?.rule.id ?? null, case: name, target: placed?.file.name ?? null, detail, numbers };
}

function rowOf({ kind, placed, case: name, detail }: Finding): string[] {
  return [kind, placed?.rule.id ?? /^\d+(?=-)/.exec(name)?.[0] ?? name, detail];
}

function printReview(review: Review, foreign: readonly Foreign[], applied: boolean): void {
  const { findings } = review;
  if (findings.length === 0) print("no findings: nothing to prune.");
  else printTable([{ title: "kind", width: 12 }, { title: "rule", width: 8 }, { title: "why" }], findings.map(rowOf));
  printForeign(foreign);
  for (const { case: name, why } of review.stale) print(`stale ${name}: ${why}`, "yellow");
  printDeletions(review, applied, "--apply");
}

export default defineCommand({
  details: "Without --results it finds only orphans: rules whose cases are gone. Nothing is edited without --apply.",
  flags: {
    "target": TARGET_FLAG,
    "results": { type: "optional", value: "PATH", help: "Read verdicts from the last run, or from this file" },
    "apply": { type: "switch", help: "Delete the orphans and the rules decided inert" },
    "rule": { type: "texts", value: "ID", help: "Delete only this rule, even if it was restored or is not in English" },
    "inert-only": { type: "switch", help: "Leave orphans alone, as an unattended job should" },
    "threshold": { ...THRESHOLD_FLAG, help: "The pass line for results that have no verdict" },
    "model": { type: "text", value: "ID", help: "Verdicts on any other model are stale (default: your current one)" },
    "claude": CLAUDE_FLAG,
    "host": { ...HOST_FLAG, help: "The agent client whose verdicts alone count" },
    "json": JSON_FLAG,
  },
  example: "trimwrit prune --results --apply",
  async run(typed): Promise<void> {
    const { root, flags } = forHost(typed);
    checkModels({ model: flags.model });
    const inertOnly = flags["inert-only"];
    if (inertOnly && flags.results === undefined) throw new Refusal("--inert-only needs --results, for the verdicts.");
    const stored = flags.results === undefined ? null : readResults(root, flags.results);
    const ledger = readLedger(root);
    const resumed = resumeRemovals(ledger, flags.apply);
    const names = targetFiles(root.dir, flags.target);
    const targets = readTargets(root, ledger, names);
    if (targets.files.length + targets.own.length === 0) {
      const advice = flags.target === undefined ? otherHostAdvice(root.dir) : null;
      throw new Refusal(`no target file exists: ${names.join(", ")}. ${advice ?? "Check --target."}`);
    }
    warnPutBack(ledger, targets.foreign);
    for (const { message, remedy } of pinClashes(ledger)) warn(`${message} ${remedy}`);
    const ids = flags.rule.flatMap(commaList).map((id) => findRule(ledger, id).id);
    const named = namedIn(root.dir, flags.target === undefined ? [] : names, ids);
    const review = await reviewStored(ledger, targets, stored, { ...flags, inertOnly, named });
    // With no rule that a run could measure, no results are what a run leaves.
    const orphans = new Set(review.findings.flatMap(({ kind, placed }) => kind === "orphan" ? [placed?.rule.uid] : []));
    const canBeRun = targets.own.some(({ rule }) => rule.cases.length > 0 && !orphans.has(rule.uid));
    if (flags.results !== undefined && stored === null && canBeRun) {
      throw new Refusal(`there are no results in ${root.results}. Run trimwrit run --decide --ablate rule.`);
    }
    if (flags.apply && review.removals.length > 0) removeRules(root, review.removals);

    const narrowing = inertOnly && !flags.apply;
    const isLeftOut = ({ kind, numbers }: Finding): boolean =>
      narrowing && (kind === "orphan" || (kind === "inert" && !("verdict" in numbers)));
    const findings = review.findings.filter((finding) => !isLeftOut(finding));
    if (!flags.json) return printReview({ ...review, findings }, targets.foreign, flags.apply);
    printJson<"prune">({
      findings: findings.map(findingJson),
      foreign: targets.foreign,
      applied: flags.apply,
      removed: flags.apply ? [...resumed, ...review.removable] : [],
      kept: keptJson(review.kept.filter(({ finding }) => flags.apply && /^(orphan|inert)$/.test(finding.kind))),
      left_out: keptJson(review.kept.filter(({ finding }) => isLeftOut(finding))),
      removable: review.removable,
      stale: review.stale,
      tokens_saved: review.tokensSaved,
    });
  },
});
