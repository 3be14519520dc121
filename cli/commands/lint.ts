import { join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { didYouMean } from "../../core/base/nearest.ts";
import { commaList, count } from "../../core/base/text.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { kindOf } from "../../core/base/store/folders.ts";
import type { View } from "../../core/host/harness/views.ts";
import { withHost } from "../../core/host/registry.ts";
import type { HostedFinding } from "../../core/rules/lint/every_host.ts";
import { type Budget, readBudgets } from "../../core/rules/lint/budget.ts";
import { FINDING_KINDS } from "../../core/rules/lint/checks.ts";
import type { Finding } from "../../core/rules/lint/finding.ts";
import { lintHarness, type LintResult } from "../../core/rules/lint/lint.ts";
import { SUGGESTION_KINDS } from "../../core/rules/lint/suggestion.ts";
import { displayPath, userPath } from "../../core/base/store/paths.ts";
import { enforcingScopes } from "../../gates/kit/install/switched_on.ts";
import { defineCommand, EXIT, HOSTS_FLAG, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warn } from "../output.ts";
import { costFor, findingsOfAll, hostOption, hostsJson, viewsInUse } from "../reports/hosts.ts";
import { printTable } from "../table.ts";
import { byKind, printSkipped, printSuggestions } from "../trimming/proposal.ts";
import type { LoadedPiece } from "../../core/host/harness/piece.ts";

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
    printTable(
      [{ title: "tokens", align: "right" }, { title: "scope", gap: 2 }, { title: "kind", gap: 2 }, {
        title: "file",
        gap: 2,
      }],
      pieces.map((piece) => [`${piece.tokens}`, piece.scope, piece.kind, pieceName(piece)]),
    );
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
  { findings, suggestions, skipped }: LintResult & { findings: HostedFinding[] },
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

/** GitHub reads a path from the top of the repository, and a line break or a comma as the end of a field. */
function annotate(
  level: string,
  dir: string,
  { file: path, line, end }: Pick<Finding, "file" | "line" | "end">,
  title: string,
  text: string,
): void {
  const file = displayPath(checkoutAt(dir)?.top ?? dir, userPath(dir, path)).replace(/[%\r\n:,]/g, encodeURIComponent);
  const lines = `line=${line}${end === undefined ? "" : `,endLine=${end}`}`;
  print(
    `::${level} file=${file},${lines},title=trimwrit ${title}::${text.replace(/[%\r\n]/g, encodeURIComponent)}`,
  );
}

export default defineCommand({
  details: "Calls no model and writes nothing. Exits 3 over a limit of .trimwrit/budget.json, else 1 on a finding.",
  flags: {
    skip: { type: "text", value: "KINDS", help: "Kinds of finding or suggestion to leave out, as a comma list" },
    github: { type: "switch", help: "Print GitHub Actions annotations, and look for no program outside the project" },
    host: HOSTS_FLAG,
    json: JSON_FLAG,
  },
  example: "trimwrit lint --skip vague",
  async run({ flags, root }): Promise<number> {
    if (flags.json && flags.github) throw new Refusal("--json and --github are two formats. Choose one.");
    const unwanted = kindsIn(flags.skip ?? "");
    const budgets = readBudgets(root);
    for (const { name, path } of budgets) {
      // Files of the user's own are absent on most machines.
      const shared = path === join(root.dir, name) && name !== "CLAUDE.local.md";
      if (shared && kindOf(path) === "missing") warn(`${name} has a budget, and does not exist.`);
    }
    const views = await viewsInUse(root, flags.host);
    const [{ host, harness }] = views;
    const { dir, tokens, pieces, others } = harness;
    const result = await withHost(
      host,
      () => lintHarness(root, { installed: enforcingScopes(dir), harness, ci: flags.github }),
    );
    const findings = (await findingsOfAll(root, views, result.findings, flags.github)).filter(({ kind }) =>
      !unwanted.includes(kind)
    );
    const suggestions = result.suggestions.filter(({ kind }) => !unwanted.includes(kind));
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
      });
    } else if (flags.github) {
      for (const one of over) annotate("error", dir, { file: ".trimwrit/budget.json", line: 1 }, "budget", overBy(one));
      for (const one of findings) annotate("warning", dir, one, one.kind, `${one.message}\n${one.remedy}`);
      for (const { check, why } of skipped) note(`Not checked (${check}): ${why}`);
    } else printReport(views, budgets, { findings, suggestions, skipped });
    return over.length > 0 ? EXIT.overBudget : findings.length > 0 ? EXIT.finding : EXIT.done;
  },
});
