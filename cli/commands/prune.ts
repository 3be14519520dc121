import { Refusal } from "../../core/base/errors.ts";
import { commaList, count } from "../../core/base/text.ts";
import { readLedger } from "../../core/ledger/ledger.ts";
import { latestPath, readSummaries, type Summary } from "../../core/measure/latest.ts";
import type { Finding } from "../../core/prune/finding.ts";
import { type Review, reviewRules } from "../../core/prune/review.ts";
import { removeRules } from "../../core/rules/removal.ts";
import { statOf, userPath } from "../../core/store/paths.ts";
import type { Root } from "../../core/store/root.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { printDiff } from "../diff.ts";
import { printForeign, TARGET_FLAG, THRESHOLD_FLAG } from "../measuring/shared.ts";
import { print, printJson, warnDamage } from "../output.ts";
import { printTable } from "../table.ts";

function readResults(root: Root, typed: string): Map<string, Summary> {
  const path = typed === "" ? latestPath(root) : userPath(Deno.cwd(), typed);
  const summaries = readSummaries(typed === "" || statOf(path) ? path : userPath(root.dir, typed));
  if (summaries) return summaries;
  throw new Refusal(
    `there is no results file at ${path}. ${typed ? "Check --results." : "Run trimwrit run --decide."}`,
  );
}

function findingJson({ kind, placed, case: name, detail, numbers }: Finding): object {
  return { kind, rule: placed?.rule.id ?? null, case: name, target: placed?.file.name ?? null, detail, numbers };
}

function printReview(review: Review, applied: boolean): void {
  const { findings, removals } = review;
  if (findings.length === 0) print("no findings: nothing to prune.");
  else {
    printTable(
      [{ title: "kind", width: 12 }, { title: "rule", width: 8 }, { title: "why" }],
      findings.map(({ kind, placed, case: name, detail }) => [kind, placed?.rule.id ?? name.split("-")[0]!, detail]),
    );
  }
  printForeign(review.foreign);
  for (const { rule, why } of review.kept) print(`kept ${rule}: ${why}`, "yellow");
  for (const edit of review.edits) {
    print();
    printDiff(edit);
  }
  const saved = `about ${count(review.tokensSaved, "token")} saved per request`;
  if (applied && removals.length === 0) print("\n0 rule(s) removed.");
  else if (applied) print(`\n${removals.length} rule(s) removed, ${saved}. trimwrit rule restore ID undoes one.`);
  else if (removals.length > 0) print(`\n--apply would remove ${count(removals.length, "rule")}: ${saved}.`);
}

export default defineCommand({
  details: "Without --results it finds only orphans: rules whose cases are gone. Nothing is edited without --apply.",
  flags: {
    "target": TARGET_FLAG,
    "results": { type: "optional", value: "PATH", help: "Read verdicts from the last run, or from this file" },
    "apply": { type: "switch", help: "Delete the orphans and the rules decided inert" },
    "inert-only": { type: "switch", help: "Leave orphans alone, as an unattended job should" },
    "threshold": { ...THRESHOLD_FLAG, help: "The pass line for results that have no verdict" },
    "json": JSON_FLAG,
  },
  example: "trimwrit prune --results --apply",
  run({ root, flags }): void {
    const inertOnly = flags["inert-only"];
    if (inertOnly && flags.results === undefined) throw new Refusal("--inert-only needs --results, for the verdicts.");
    const summaries = flags.results === undefined ? null : readResults(root, flags.results);
    const ledger = readLedger(root);
    warnDamage(ledger.damage);
    const review = reviewRules(root, ledger, {
      targets: commaList(flags.target),
      summaries,
      threshold: flags.threshold,
      inertOnly,
    });
    if (flags.apply && review.removals.length > 0) removeRules(root, review.removals);

    const narrowing = inertOnly && !flags.apply;
    const isLeftOut = ({ kind, numbers }: Finding): boolean =>
      narrowing && (kind === "orphan" || (kind === "inert" && !("verdict" in numbers)));
    const findings = review.findings.filter((finding) => !isLeftOut(finding));
    if (!flags.json) return printReview({ ...review, findings }, flags.apply);
    const reasons = (kept: Review["kept"]): object[] => kept.map(({ rule, why }) => ({ rule, why }));
    printJson({
      findings: findings.map(findingJson),
      foreign: review.foreign,
      applied: flags.apply,
      removed: flags.apply ? review.removals.map(({ placed }) => placed.rule.id) : [],
      kept: reasons(review.kept.filter(({ finding }) => flags.apply && /^(orphan|inert)$/.test(finding.kind))),
      left_out: reasons(review.kept.filter(({ finding }) => isLeftOut(finding))),
      removable: review.removals.map(({ placed }) => placed.rule.id),
      tokens_saved: review.tokensSaved,
    });
  },
});
