import { catalogFrom } from "../../rules/catalog.ts";
import { readEvidence } from "../evidence.ts";
import { checkQuotes, type QuoteFault } from "../quotes.ts";
import type { IngestOptions } from "./ingest.ts";

interface Verified {
  /** The rule's name, or its uid when it belongs to another root. */
  rule: string;
  session: string;
  quote: string;
  /** `expired` says nothing against the quote: its transcript is gone. */
  result: "verified" | QuoteFault;
}

/** Checks every stored quote against its transcript again. Writes nothing. */
export function verifyEvidence({ root, onDamage }: IngestOptions): Verified[] {
  const { rules, ledgers } = catalogFrom(root);
  for (const line of ledgers.flatMap(({ damage }) => damage)) onDamage(line);
  const names = new Map(rules.map(({ rule, name }) => [rule.uid, name]));
  const rows = readEvidence(onDamage);
  return checkQuotes(rows, { strict: false }).map(({ fault }, at) => {
    const { rule, session, quote } = rows[at]!;
    return { rule: names.get(rule) ?? rule, session, quote, result: fault ?? "verified" };
  });
}
