import type { Rule } from "../../rules/ledger/rule.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { ensurePrivateRoot, type Root, withRootLock } from "../../base/store/root.ts";
import { EVIDENCE, readEvidence } from "../evidence.ts";
import { proposeRules } from "../propose.ts";
import { markDistilled, readRemarks } from "../remarks.ts";
import { admit } from "./admit.ts";
import { Batch, type Outcome } from "./batch.ts";
import type { CandidateFile } from "./candidate.ts";
import { excerpt } from "../../base/text.ts";
import { catalogFrom } from "../../rules/catalog.ts";
import { checkQuotes, type QuoteFault } from "../quotes.ts";

/** What became of one candidate. */
export interface Ingested {
  outcome: Outcome | "rejected";
  /** The candidate's rule. */
  text: string;
  /** The rule that it became, repeats or opposes. */
  rule: ({ id: string } & Pick<Rule, "uid" | "scope" | "status">) | null;
  notes: string[];
}

export interface IngestOptions {
  /** Its rules are compared with the candidates of its own project. */
  root: Root;
  /** Takes the lines of the logs that could not be read. */
  damage: Damage[];
}

/** Checks candidates, and records those that pass in the private root. Doing it again changes nothing. */
export async function ingest(
  file: CandidateFile,
  { root, damage }: IngestOptions,
  signal: AbortSignal,
): Promise<Ingested[]> {
  const results = await admit(file.candidates, signal);
  const remarks = readRemarks(damage);
  return withRootLock(ensurePrivateRoot(), () => {
    const batch = new Batch(root, [...new Set(remarks.map((each) => each.project_name))], readEvidence(damage));
    const decided = results.map((each) => "reason" in each ? each : { ...each, ...batch.decide(each) });
    const ids = new Map(proposeRules(batch.proposals).map(({ uid, id }) => [uid, id]));
    EVIDENCE.append(batch.evidence);

    const read = new Set(file.read);
    const cited = new Set(batch.evidence.map(({ uuid }) => uuid).filter(Boolean));
    markDistilled(remarks.filter(({ id, uuid }) => read.has(id) || cited.has(uuid)));

    return decided.map((each): Ingested => {
      if ("reason" in each) return { outcome: "rejected", text: each.text, rule: null, notes: [each.reason] };
      const { outcome, notes, candidate, about: { name, uid, scope, status } } = each;
      return { outcome, text: candidate.rule, rule: { id: name ?? ids.get(uid)!, uid, scope, status }, notes };
    });
  });
}

function headline({ outcome, rule }: Ingested): string {
  if (rule === null) return outcome;
  const { id, scope, status } = rule;
  if (outcome === "accepted") return `accepted as ${id} (${scope}, ${status})`;
  if (outcome === "violation") return `violation of ${id}`;
  if (outcome === "conflict") return `conflict with ${id}`;
  return `${outcome === "known" ? "already recorded for" : "repeat of"} ${id} (${status})`;
}

/** What became of a candidate, and the next step, for a person. */
export function describeIngested(result: Ingested): string {
  const { outcome, rule, text, notes } = result;
  const steps = outcome === "conflict"
    ? [`to let the new words win: trimwrit rule retire ${rule?.id}, then ingest the file again`]
    : outcome === "accepted" && rule?.status === "proposed"
    ? [`it does nothing until: trimwrit rule approve ${rule.id}`]
    : [];
  return [`${headline(result)}: ${excerpt(text, 100)}`, ...notes, ...steps].join("\n  ");
}

export interface Verified {
  /** The rule's name, or its uid when it belongs to another root. */
  rule: string;
  session: string;
  quote: string;
  /** `expired` says nothing against the quote: its transcript is gone. */
  result: "verified" | QuoteFault;
}

/** Checks every stored quote against its transcript again. Writes nothing. */
export function verifyEvidence({ root, damage }: IngestOptions): Verified[] {
  const { rules, ledgers } = catalogFrom(root);
  for (const line of ledgers.flatMap((ledger) => ledger.damage)) damage.push(line);
  const names = new Map(rules.map(({ uid, name }) => [uid, name]));
  const rows = readEvidence(damage);
  return checkQuotes(rows, { strict: false }).map(({ fault }, at) => {
    const { rule, session, quote } = rows[at]!;
    return { rule: names.get(rule) ?? rule, session, quote, result: fault ?? "verified" };
  });
}
