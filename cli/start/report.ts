import { count, excerpt } from "../../core/base/text.ts";
import { type Sharing } from "../../core/rules/ledger/sharing.ts";
import { everyChange } from "../../core/measure/trim/plan.ts";
import { TRIAL_DAYS as DAYS } from "../../gates/kit/backtest/trial.ts";
import { findGate } from "../../gates/registry.ts";
import { print } from "../output.ts";
import { printTable } from "../table.ts";
import type { Json } from "../json.ts";
import type { Commands, Start } from "./offers.ts";
import type { View } from "../../core/host/harness/views.ts";
import { costFor, hostsJson } from "../reports/hosts.ts";

const MOST_SHOWN = 5;

export function printSaving({ saving: { changes, tokens } }: Start, { next }: Commands): void {
  if (changes.length === 0) return;
  const saved = tokens.before - tokens.after;
  const what = saved > 0 ? `can save about ${count(saved, "token")} on every request` : "can be made";
  const share = saved > 0 ? ` (${Math.max(1, Math.round(100 * saved / tokens.before))}%)` : "";
  const amount = count(everyChange({ changes }).length, "change");
  print(`${amount} ${what}${share}, with no model call. To see the diff:`, "green");
  print(`  ${next.command}\n`, "bold");
}

export function printCost({ views }: Start): void {
  printCostliest(views[0]!, views.length === 1);
  for (const view of views.slice(1)) {
    print(`${costFor(view)}. trimwrit init --host ${view.host.name} offers its gates.`);
  }
}

function printCostliest(view: View, isAlone: boolean): void {
  const { pieces, tokens, unreadable } = view.harness;
  if (pieces.length === 0 && unreadable.length > 0) return print("This harness could not be read.", "bold");
  if (pieces.length === 0) return print(`${view.host.title} loads no rule file, skill or memory here.`, "bold");
  const cost = isAlone ? `This harness costs about ${count(tokens, "token")} on every request` : costFor(view);
  print(`${cost} (an estimate).`, "bold");
  const costly = pieces.filter(({ always }) => always).sort((a, b) => b.tokens - a.tokens);
  const rows = costly.slice(0, MOST_SHOWN).map(({ tokens, name }) => [`${tokens}`, name]);
  printTable([{ align: "right", gap: 2 }, { gap: 2 }], rows);
  if (costly.length > MOST_SHOWN) print(`  and ${costly.length - MOST_SHOWN} more: trimwrit lint lists them.`);
}

export function printFindings({ findings }: Start): void {
  if (findings.length === 0) return print("\nNo lint findings.", "bold");
  print(`\n${count(findings.length, "lint finding")}.`, "bold");
  // A file that does not load matters more than any one line.
  const ranked = findings.toSorted((a, b) => Number(b.kind === "unreadable") - Number(a.kind === "unreadable"));
  for (const { file, line, message, remedy } of ranked.slice(0, MOST_SHOWN)) {
    print(`  ${file}:${line}: ${message}`);
    print(`    ${remedy}`, "dim");
  }
  if (findings.length > MOST_SHOWN) print(`  and ${findings.length - MOST_SHOWN} more: trimwrit lint lists them.`);
}

function printGate({ trial: { sessions, fired } }: Start, gate: string): void {
  print(`  ${gate}: ${findGate(gate).summary}.`);
  if (sessions === 0) return;
  const report = fired.find((report) => report.gate === gate);
  print(`    Would have fired ${report ? count(report.fired, "time") : "on nothing"}.`, "dim");
  const last = report?.examples[0]?.excerpt;
  if (last) print(`    Last on: ${excerpt(last, 100)}`, "dim");
}

export function printGates(start: Start): void {
  const { recommended, asked } = start;
  if (recommended.length === 0) print("\nThe recommended gates are on.", "bold");
  else print("\nRecommended gates, which seldom fire:", "bold");
  for (const gate of recommended) printGate(start, gate);
  if (asked.length > 0) print("Gates that your own words ask for:", "bold");
  for (const { gate, where, words } of asked) {
    printGate(start, gate);
    print(`    ${where}: ${words}`, "yellow");
  }
  if (recommended.length + asked.length === 0) return;
  const { sessions, complete } = start.trial;
  if (sessions === 0) return print(`No session of the last ${DAYS} days was read, so no gate was tried.`);
  print(`Tried on ${count(sessions, "session")} of the last ${DAYS} days.`);
  if (!complete) print("That is the newest part of your history. trimwrit backtest GATE replays all of it.");
}

const SHARING: Record<Sharing, string> = {
  "no-repository": "This folder is in no git repository, so it stays here.",
  tracked: "Git tracks it, so whoever reads the repository can read them.",
  ignored: "Git ignores it, so it stays on this machine.",
  untracked: "Commit it if your team is to share the rules' history. Otherwise keep it out of git.",
};

export function printLedger({ sharing }: Start): void {
  print("\nThe ledger, .trimwrit/ledger.jsonl, holds your corrections word for word.", "bold");
  print(SHARING[sharing]);
}

export function startJson(start: Start, commands: Commands): Json["init"] {
  const { harness, findings, suggestions, saving, trial, sharing, recommended, asked } = start;
  return {
    tokens: harness.tokens,
    estimate: true,
    pieces: harness.pieces,
    hosts: hostsJson(start.views),
    findings,
    suggestions,
    saving: { changes: everyChange(saving).length, ...saving.tokens },
    history: { days: DAYS, sessions: trial.sessions, complete: trial.complete },
    gates: trial.fired.map(({ gate, fired, events, installed, examples }) => (
      { gate, fired, events, installed, examples }
    )),
    offers: { recommended, asked_for: asked },
    ledger: sharing,
    commands: { install: commands.install, ignore_ledger: commands.ignoreLedger, next: commands.next.command },
  };
}
