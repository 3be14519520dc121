// A learned skill is a rule, so its birth, changes and retirement are lines of its root's ledger.
import { join } from "@std/path";
import { idDigits } from "../../base/numbers.ts";
import { appendRows } from "../../rules/ledger/append.ts";
import { readLedger, ruleRow } from "../../rules/ledger/ledger.ts";
import type { NewRow } from "../../rules/ledger/rows.ts";
import { isActive, type Rule } from "../../rules/ledger/rule.ts";
import { displayPath } from "../../base/store/paths.ts";
import { rootAt, withRootLock } from "../../base/store/root.ts";
import { type Layer, SKILL_FILE } from "./layers.ts";

/** What happened to a skill. Either way it gets a rule, if it had none. */
export interface Happened {
  skill: { name: string; uid: string; description: string };
  now: "live" | "archived";
  reason: string;
  numbers?: object;
}

/** The rules of the layer's root, by uid. */
export function rulesOf({ rootDir }: Layer): Map<string, Rule> {
  return new Map(readLedger(rootAt(rootDir)).rules.map((rule) => [rule.uid, rule]));
}

/** Appends the lines for some skills of one layer, in one write. */
export function record(layer: Layer, events: readonly Happened[]): void {
  if (events.length === 0) return;
  const root = rootAt(layer.rootDir);
  withRootLock(root, () => {
    const rules = rulesOf(layer);
    let highest = [...rules.values()].reduce(
      (top, { id }) => Math.max(top, Number(/^S(\d{1,9})$/.exec(id)?.[1] ?? 0)),
      0,
    );
    const rows = events.flatMap(({ skill: { name, uid, description }, now, reason, numbers }): NewRow[] => {
      const known = rules.get(uid);
      const id = known?.id ?? `S${idDigits(++highest)}`;
      const described = ruleRow({ id, uid }, {
        text: description,
        scope: layer.scope,
        delivery: "skill",
        origin: "learned",
        target: displayPath(root.dir, join(layer.skills, name, SKILL_FILE)),
        details: { skill: name, ...now === "live" && !known ? { why: reason } : {} },
      });
      const about = { rule: id, ref: uid };
      if (now === "archived") {
        // `was` says that no block left a file, so nothing will try to put one back.
        return [...known ? [] : [described], { kind: "removal", ...about, reason, numbers, was: "live" }];
      }
      if (known && isActive(known)) return [described];
      return [described, { kind: "promotion", ...about, route: known ? "restore" : "learned", consequence: reason }];
    });
    appendRows(root, rows);
  });
}
