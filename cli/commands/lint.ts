import { join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { didYouMean } from "../../core/base/nearest.ts";
import { kindOf } from "../../core/base/store/folders.ts";
import { displayPath, userPath } from "../../core/base/store/paths.ts";
import { privacyIn } from "../../core/base/store/private.ts";
import type { Root } from "../../core/base/store/root.ts";
import { commaList, count } from "../../core/base/text.ts";
import type { LoadedPiece } from "../../core/host/harness/piece.ts";
import type { View } from "../../core/host/harness/views.ts";
import { withHost } from "../../core/host/registry.ts";
import { baselinePath, newFindings, writeBaseline } from "../../core/rules/lint/baseline.ts";
import { type Budget, readBudgets } from "../../core/rules/lint/budget.ts";
import { FINDING_KINDS } from "../../core/rules/lint/checks.ts";
import { type Finding, SUGGESTION_KINDS } from "../../core/rules/lint/finding.ts";
import { type HostedFinding, lintHarness, type LintResult } from "../../core/rules/lint/lint.ts";
import { enforcingScopes } from "../../gates/kit/install/switched_on.ts";
import { defineCommand, EXIT, HOSTS_FLAG, JSON_FLAG } from "../command.ts";
import type { Json } from "../json.ts";
import { note, print, printJson, warn } from "../output.ts";
import { annotation, BUDGET, sarif } from "../reports/findings.ts";
import { costFor, findingsOfAll, hostOption, hostsJson, viewsInUse } from "../reports/hosts.ts";
import { printTable } from "../table.ts";
import { byKind, printSkipped, printSuggestions } from "../trimming/proposal.ts";

const MANY = 10;

function kindsIn(list: string): string[] {
  const kinds: string[] = [...Object.keys(FINDING_KINDS), ...SUGGESTION_KINDS];
  const unknown = commaList(list).find((kind) => !kinds.includes(kind));
  if (unknown === undefined) return commaList(list);
  const advice = didYouMean(unknown, kinds) || ` The kinds are ${kinds.join(", ")}.`;
  throw new Refusal(`--skip: there is no kind of finding "${unknown}".${advice}`);
}

function overBy({ name, tokens, budget }: Budget): string {
  return `${name} is about ${tokens} tokens, over its budget of ${budget}.`;
}

/** A paragraph for each file. Among many findings, a remedy is given once. */
function printFindings(findings: readonly Finding[]): void {
  const given = new Set<string>();
  for (const group of Map.groupBy(findings, ({ file }) => file).values()) {
    print();
    for (const { file, line, kind, message, remedy } of group) {
      print(`${file}:${line}: ${kind}: ${message}`);
      if (findings.length <= MANY || !given.has(remedy)) print(`  ${remedy}`, "dim");
      given.add(remedy);
    }
  }
}

function pieceName({ name, always, cutAt }: LoadedPiece): string {
  if (cutAt) return `${name} (${always ? `cut at line ${cutAt}` : "past the limit of size"})`;
  return always ? name : `${name} (only with a matching file)`;
}

function printLoaded(view: View, isAlone: boolean): void {
  const { host, harness: { dir, pieces, others, tokens, idleImports } } = view;
  const isClaude = host.name === "claude";
  if (!isAlone || !isClaude) print(`${costFor(view)} (an estimate).`, "bold");
  if (pieces.length > 0) {
    const columns = ["scope", "kind", "file"].map((title) => ({ title, gap: 2 }));
    const rows = pieces.map((piece) => [`${piece.tokens}`, piece.scope, piece.kind, pieceName(piece)]);
    printTable([{ title: "tokens", align: "right" }, ...columns], rows);
  }
  if (isAlone && isClaude) {
    print(`About ${count(tokens, "token")} on every request (an estimate from the size of the text).`, "bold");
  }
  const [hidden, later] = [others.filter(({ hidden }) => hidden), others.filter(({ hidden }) => !hidden)];
  if (later.length > 0) print(`Also checked: ${count(later.length, "file")} of subfolders, loaded with work there.`);
  if (hidden.length > 0) {
    const more = hidden.length > 1 ? ` and ${hidden.length - 1} more` : "";
    const why = isClaude ? ", since there is a CLAUDE.md" : "";
    print(`Also checked: ${hidden[0]!.name}${more}, which ${host.title} does not load${why}.`);
  }
  for (const target of new Set(idleImports.filter(({ why }) => why === "outside").map(({ target }) => target))) {
    const fate = isClaude ? "needs your approval" : `${host.title} refuses`;
    print(`Not counted: ${displayPath(dir, target)}, an import from outside the project, which ${fate}.`);
  }
}

function printReport(
  views: View[],
  budgets: Budget[],
  { findings, suggestions, skipped }: Omit<LintResult, "silenced"> & { findings: HostedFinding[] },
): void {
  const leading = views[0]!.host.name;
  for (const [at, view] of views.entries()) {
    if (at > 0) print();
    printLoaded(view, views.length === 1);
  }
  for (const one of budgets) {
    if (one.over) print(overBy(one), "red");
    else print(`${one.name} uses about ${one.tokens} of its ${one.budget} tokens.`);
  }
  printFindings(findings);
  printSuggestions(suggestions, hostOption(leading));
  printSkipped(skipped);
  if (findings.length === 0) return print("\nNo findings.", "green");
  print(`\n${count(findings.length, "finding")}${findings.length > MANY ? `: ${byKind(findings)}` : ""}.`, "yellow");
  const fixable: HostedFinding[] = findings.filter(({ fix }) => fix);
  for (const [name, { length }] of Map.groupBy(fixable, ({ host }) => host ?? leading)) {
    print(`trimwrit trim${hostOption(name)} --budget 0 shows the fix for ${length}, and --apply makes it.`);
  }
}

function leftOutText({ baseline, silenced }: Json["lint"]["left_out"]): string {
  const parts = [
    ...baseline > 0 ? [`${count(baseline, "finding")} in the baseline (trimwrit trim --budget 0 lists them)`] : [],
    ...silenced > 0 ? [`${count(silenced, "finding")} silenced by a comment`] : [],
  ];
  return parts.length > 0 ? `Left out: ${parts.join(", and ")}.` : "";
}

/** A SARIF log is made to be uploaded, so it holds nothing of a private file. */
function printSarif(root: Root, dir: string, findings: Finding[], skipped: LintResult["skipped"]): void {
  const isPrivate = privacyIn(root);
  const shared = findings.filter(({ file, kind }) => kind === BUDGET || !isPrivate(userPath(dir, file)));
  print(JSON.stringify(sarif(dir, shared, skipped), null, 2));
  const hidden = findings.length - shared.length;
  if (hidden > 0) note(`Not in the log: ${count(hidden, "finding")} in private files, which trimwrit lint shows.`);
}

function saveBaseline(root: Root, dir: string, findings: Finding[]): void {
  writeBaseline(root, dir, findings);
  const left = newFindings(root, dir, findings).length;
  const name = displayPath(root.dir, baselinePath(root));
  print(`Wrote ${count(findings.length - left, "finding")} to ${name}. Commit it, and lint reports only new ones.`);
  if (left > 0) print(`Not written: ${count(left, "finding")} in private files, which a comment can silence.`);
}

export default defineCommand({
  details: "Calls no model. Exits 3 over a limit of .trimwrit/budget.json, else 1 on a finding. To silence one, " +
    "write <!-- trimwrit-ignore KIND: why --> above its line.",
  flags: {
    skip: { type: "text", value: "KINDS", help: "Kinds of finding or suggestion to leave out, as a comma list" },
    github: { type: "switch", help: "Print GitHub Actions annotations, and look for no program outside the project" },
    sarif: { type: "switch", help: "As --github, but print a SARIF 2.1.0 log" },
    "write-baseline": { type: "switch", help: "Record the present findings, so that only new ones are reported" },
    host: HOSTS_FLAG,
    json: JSON_FLAG,
  },
  example: "trimwrit lint --skip vague",
  async run({ flags, root }): Promise<number> {
    const [format, second] = (["json", "github", "sarif"] as const).filter((name) => flags[name]);
    if (second) throw new Refusal(`--${format} and --${second} are two formats. Choose one.`);
    const other = format ?? (["skip", "host"] as const).find((name) => flags[name] !== undefined);
    if (flags["write-baseline"] && other) throw new Refusal(`--write-baseline records every finding. Drop --${other}.`);
    const ci = flags.github || flags.sarif;
    const unwanted = kindsIn(flags.skip ?? "");
    const budgets = readBudgets(root);
    for (const { name, path } of budgets) {
      // Files of the user's own are absent on most machines.
      const shared = path === join(root.dir, name) && name !== "CLAUDE.local.md";
      if (shared && kindOf(path) === "missing") warn(`${name} has a budget, and does not exist.`);
    }
    const views = viewsInUse(root, flags.host);
    const [{ host, harness }] = views;
    const { dir, tokens, pieces, others } = harness;
    const result = await withHost(
      host,
      async () => lintHarness(root, { installed: await enforcingScopes(dir), harness, ci }),
    );
    const all = await findingsOfAll(root, views, result, ci);
    if (flags["write-baseline"]) {
      saveBaseline(root, dir, all.findings);
      return EXIT.done;
    }
    const isWanted = ({ kind }: { kind: string }): boolean => !unwanted.includes(kind);
    const wanted = all.findings.filter(isWanted);
    const findings = newFindings(root, dir, wanted);
    const leftOut = { baseline: wanted.length - findings.length, silenced: all.silenced.filter(isWanted).length };
    const suggestions = result.suggestions.filter(isWanted);
    const skipped = result.skipped.filter(({ check }) => !unwanted.includes(check));
    const over = budgets.filter(({ over }) => over);

    if (flags.json) {
      printJson<"lint">({
        tokens,
        estimate: true,
        pieces,
        others,
        hosts: hostsJson(views),
        budgets,
        findings,
        suggestions,
        skipped,
        left_out: leftOut,
      });
    } else if (ci) {
      const file = ".trimwrit/budget.json";
      const faults = [
        ...over.map((one) => ({ file, line: 1, kind: BUDGET, message: overBy(one), remedy: "" })),
        ...findings,
      ];
      if (flags.sarif) printSarif(root, dir, faults, skipped);
      else for (const one of faults) print(annotation(dir, one));
      for (const { check, why } of skipped) note(`Not checked (${check}): ${why}`);
    } else printReport(views, budgets, { findings, suggestions, skipped });
    const rest = leftOutText(leftOut);
    if (rest && !flags.json) (ci ? note : print)(rest);
    return over.length > 0 ? EXIT.overBudget : findings.length > 0 ? EXIT.finding : EXIT.done;
  },
});
