import type { Rule } from "../../rules/ledger/rule.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import { ensurePrivateRoot, type Root, withRootLock } from "../../base/store/root.ts";
import { appendEvidence, readEvidence } from "../evidence.ts";
import { proposeRules } from "../propose.ts";
import { markDistilled, readRemarks } from "../remarks.ts";
import { admit } from "./admit.ts";
import { Batch, type Outcome } from "./batch.ts";
import type { CandidateFile } from "./candidate.ts";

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
  onDamage: (damage: Damage) => void;
}

/** Checks candidates, and records those that pass in the private root. Doing it again changes nothing. */
export async function ingest(
  file: CandidateFile,
  { root, onDamage }: IngestOptions,
  signal: AbortSignal,
): Promise<Ingested[]> {
  const results = await admit(file.candidates, signal);
  const remarks = readRemarks(onDamage);
  return withRootLock(ensurePrivateRoot(), () => {
    const batch = new Batch(root, [...new Set(remarks.map((each) => each.project_name))], readEvidence(onDamage));
    const decided = results.map((each) => "reason" in each ? each : { ...each, ...batch.decide(each) });
    const ids = new Map(proposeRules(batch.proposals).map(({ uid, id }) => [uid, id]));
    if (batch.evidence.length > 0) appendEvidence(batch.evidence);

    const read = new Set(file.read);
    const cited = new Set(batch.evidence.map(({ uuid }) => uuid).filter(Boolean));
    const done = remarks.filter(({ id, uuid }) => read.has(id) || cited.has(uuid)).map(({ id }) => id);
    if (done.length > 0) markDistilled(done);

    return decided.map((each): Ingested => {
      if ("reason" in each) return { outcome: "rejected", text: each.text, rule: null, notes: [each.reason] };
      const { outcome, notes, candidate, about: { name, uid, scope, status } } = each;
      return { outcome, text: candidate.rule, rule: { id: name ?? ids.get(uid)!, uid, scope, status }, notes };
    });
  });
}
