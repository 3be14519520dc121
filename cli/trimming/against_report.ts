// What `trim --against` says: on a terminal, in a pull request and as JSON.
import { dollars } from "../../core/base/numbers.ts";
import { hideSecrets } from "../../core/base/secrets.ts";
import { count, excerpt } from "../../core/base/text.ts";
import { spendingUnit } from "../../core/host/runner.ts";
import type { ComparisonPrice, Result } from "../../core/measure/against/comparison.ts";
import type { Session } from "../../core/measure/session.ts";
import { EXIT } from "../command.ts";
import type { AgainstJson } from "../json_measuring.ts";
import { spentJson } from "../measuring/session.ts";
import { inCents } from "./price.ts";
import { asText, code } from "./pull_request.ts";

export interface Compared {
  ref: string;
  commit: string;
  isChanged: boolean;
  added: number;
  results: Result[];
  /** Of what is left to measure. */
  price: ComparisonPrice | null;
  session: Session | null;
}

const ORDER: Result["verdict"][] = ["lost", "safety removed", "unmeasured", "no worse", "intact"];

function outcomeOf({ isChanged, results, session }: Compared): AgainstJson["outcome"] {
  if (!isChanged) return "unchanged";
  if (results.some(({ verdict }) => verdict === "lost" || verdict === "safety removed")) return "lost";
  const isHole = ({ verdict }: Result): boolean => verdict === "unmeasured";
  // Rules that the edit left alone do not speak for those that it changed.
  const changed = results.filter(({ rule }) => rule.change !== "unchanged");
  if ((changed.length > 0 ? changed : results).every(isHole) || session?.outage) return "unmeasured";
  return results.some(isHole) ? "partly measured" : "intact";
}

export function exitOf(compared: Compared): number {
  const outcome = outcomeOf(compared);
  return outcome === "lost" ? EXIT.finding : outcome === "unmeasured" ? EXIT.unmeasured : EXIT.done;
}

export function priceLine({ rules, runs, usd }: ComparisonPrice): string {
  const cost = spendingUnit() === "dollars" ? ` and ${dollars(usd.low)} to ${dollars(usd.high)}` : "";
  return `Testing ${count(rules, "rule")} takes about ${runs.low} to ${runs.high} runs${cost}.`;
}

function headline(compared: Compared, ref: string): string {
  const { results, added } = compared;
  const some = (verdict: Result["verdict"]): number => results.filter((one) => one.verdict === verdict).length;
  const [lost, safety, holes] = [some("lost"), some("safety removed"), some("unmeasured")];
  const findings = [
    ...lost > 0 ? [`${count(lost, "behaviour")} lost`] : [],
    ...safety > 0 ? [`${count(safety, "safety rule")} removed`] : [],
    ...holes > 0 ? [`${count(holes, "rule")} not measured`] : [],
  ].join(", ");
  const adds = `It adds ${count(added, "rule")}, and no task checks the old ones`;
  const texts: Record<AgainstJson["outcome"], string> = {
    "unchanged": "no rule changed.",
    "lost": `${findings}.`,
    "intact": `no behaviour was lost, of ${count(results.length, "rule")} measured.`,
    "partly measured": `${findings}. No behaviour was lost, of the other ${results.length - holes}.`,
    "unmeasured": `the edit was not measured, which is no pass. ${
      results.length > 0 ? findings || "The calls failed" : adds
    }.`,
  };
  return `Against ${ref}: ${texts[outcomeOf(compared)]}`;
}

function evidenceOf({ before, now, why }: Result): string {
  const counts = [
    ...before.of > 0 ? [`${before.followed} of ${before.of} before`] : [],
    ...now.of > 0 ? [`${now.followed} of ${now.of} now`] : [],
  ];
  return [...why ? [why] : [], ...counts.length > 0 ? [`followed ${counts.join(", ")}`] : []].join("; ");
}

function wordsOf({ rule }: Result): string {
  return excerpt(hideSecrets(rule.text).replace(/^[-*+] /, ""), 100);
}

export function lineOf(result: Result): string {
  const { verdict, rule: { file, line, change } } = result;
  const evidence = evidenceOf(result);
  return `${verdict}: ${file}:${line} (${change}) ${wordsOf(result)}${evidence && `\n  ${evidence}`}`;
}

/** The worst first, less the rules that neither changed nor suffered. */
function shown({ results }: Compared): Result[] {
  return results.filter(({ rule, verdict }) => rule.change !== "unchanged" || verdict !== "intact")
    .sort((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict));
}

function closing({ session, price }: Compared): string[] {
  return [
    ...session ? [`${count(session.finished, "run")}, ${session.cap.total} spent.`] : [],
    ...price ? [`Still to do: ${priceLine(price)}`] : [],
  ];
}

export function summaryText(compared: Compared): string {
  return [...shown(compared).map(lineOf), headline(compared, compared.ref), ...closing(compared)].join("\n");
}

/** Markdown. Every file in it is one that git shares. */
export function checkText(compared: Compared): string {
  const lines = shown(compared).map((result) => {
    const { verdict, rule: { file, line, change } } = result;
    const [place, evidence] = [code(`${file}:${line}`), asText(evidenceOf(result))];
    return `- **${verdict}** ${place} (${change}) ${code(wordsOf(result))}${evidence && `: ${evidence}`}`;
  });
  const list = lines.length > 0 ? [lines.join("\n"), `Lines are those of commit ${compared.commit.slice(0, 12)}.`] : [];
  return `${["## Rule files", headline(compared, code(compared.ref)), ...list, ...closing(compared)].join("\n\n")}\n`;
}

export function againstJson(compared: Compared): AgainstJson {
  const { ref, commit, added, results, price, session } = compared;
  return {
    ref,
    commit,
    outcome: outcomeOf(compared),
    added,
    rules: results.map(({ rule: { id, file, line, end, text, change }, ...result }) => (
      { id, file, line, end, text: hideSecrets(text), change, ...result }
    )),
    price: price && inCents(price),
    ...spentJson(session),
  };
}
