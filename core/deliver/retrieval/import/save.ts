import { shortHash } from "../../../base/hash.ts";
import { appendRows } from "../../../rules/ledger/append.ts";
import { readLedger, ruleRow } from "../../../rules/ledger/ledger.ts";
import type { NewRow } from "../../../rules/ledger/rows.ts";
import { isGlobalRoot } from "../../../rules/files/on_demand.ts";
import type { Damage } from "../../../base/store/jsonl.ts";
import { type Root, withRootLock } from "../../../base/store/root.ts";
import type { Incoming } from "./source.ts";

interface Saved {
  added: Incoming[];
  updated: string[];
  unchanged: number;
  /** Each rule that was left out, with the reason. */
  skipped: string[];
  damage: Damage[];
}

export function scopeOf(root: Root): "global" | "project" {
  return isGlobalRoot(root) ? "global" : "project";
}

/**
 * Makes the rules live in the root's ledger, under their own ids. A rule that is already there changes only if its
 * source has, and keeps its status and cases, so that importing again undoes nothing that the user decided.
 */
export function saveRules(root: Root, rules: readonly Incoming[]): Saved {
  return withRootLock(root, () => {
    const ledger = readLedger(root);
    const byUid = new Map(ledger.rules.map((rule) => [rule.uid, rule]));
    const taken = new Set(ledger.rules.map(({ id }) => id));
    const fresh = { scope: scopeOf(root), status: "live", origin: "imported" } as const;
    const saved: Saved = { added: [], updated: [], unchanged: 0, skipped: [], damage: ledger.damage };
    const seen = new Map<string, string>();
    const rows: NewRow[] = [];
    for (const rule of rules) {
      const { id, text, delivery } = rule;
      // Two branches that import the same file then merge into one rule.
      const uid = shortHash(`imported ${id}`);
      const source_hash = shortHash(JSON.stringify(rule));
      const known = byUid.get(uid);
      // Cues that were paid for stay, unless the file brings its own.
      const dropped = known?.details.cues?.imported ? { cues: null } : {};
      const set = { text, delivery, details: { ...dropped, ...rule.details, source_hash } };
      if (seen.has(id)) {
        if (seen.get(id) !== source_hash) saved.skipped.push(`a second ${id}: give it an id of its own`);
        continue;
      }
      seen.set(id, source_hash);
      if (known?.details.source_hash === source_hash) saved.unchanged++;
      else if (known?.target) {
        saved.skipped.push(`${id}: its words are now kept in ${known.target}, so edit them there`);
      } else if (!known && taken.has(id)) saved.skipped.push(`${id}: another rule has that id`);
      else {
        rows.push(known ? ruleRow(known, set) : ruleRow({ id, uid }, { ...fresh, ...set }));
        if (known) saved.updated.push(id);
        else saved.added.push(rule);
      }
    }
    if (rows.length > 0) appendRows(root, rows);
    return saved;
  });
}
