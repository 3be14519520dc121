// How a learned skill comes and goes: its folder moves and, since it is a rule, its root's ledger gets a line.
import { basename, dirname, join } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { idDigits } from "../../base/numbers.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { withLock } from "../../base/store/lock.ts";
import { displayPath, ensureStateDir, statOf } from "../../base/store/paths.ts";
import { rootAt, withRootLock } from "../../base/store/root.ts";
import { appendRows } from "../../rules/ledger/append.ts";
import { readLedger, ruleRow } from "../../rules/ledger/ledger.ts";
import type { NewRow } from "../../rules/ledger/rows.ts";
import { isActive, type Rule } from "../../rules/ledger/rule.ts";
import { type Layer, SKILL_FILE } from "./layers.ts";

/** One lock for every layer, since each project shares the global one. Calls may nest. */
export function withSkillsLock<T>(work: () => T): T {
  return withLock(join(ensureStateDir("skills"), "library"), work);
}

/** Copies a folder. A link is copied as a link. */
export function copyFolder(from: string, to: string): void {
  Deno.mkdirSync(to, { recursive: true });
  for (const { name, isDirectory, isFile, isSymlink } of Deno.readDirSync(from)) {
    const [source, copy] = [join(from, name), join(to, name)];
    if (isDirectory) copyFolder(source, copy);
    else if (isSymlink) Deno.symlinkSync(Deno.readLinkSync(source), copy);
    else if (isFile) Deno.copyFileSync(source, copy);
  }
}

export type Move = readonly [from: string, to: string];

/** Makes the moves and then calls `finish`. If any of that fails, the moves are taken back. */
export function moveAll(moves: readonly Move[], finish: () => void): void {
  const done: Move[] = [];
  try {
    for (const move of moves) {
      Deno.mkdirSync(dirname(move[1]), { recursive: true });
      Deno.renameSync(...move);
      done.push(move);
    }
    finish();
  } catch (error) {
    for (const [from, to] of done.reverse()) Deno.renameSync(to, from);
    throw error;
  }
}

/** The moves that archive a skill. An earlier one of its name makes way, as `name~1`. */
export function archiveMoves(layer: Layer, name: string): Move[] {
  if (entriesOf(layer.skills)?.some((entry) => entry.isSymlink && entry.name === basename(layer.archive))) {
    throw new Refusal(`${layer.archive} is a link, which would take ${name} elsewhere. Make it a folder.`);
  }
  const place = join(layer.archive, name);
  const move: Move = [join(layer.skills, name), place];
  if (statOf(place) === null) return [move];
  let number = 1;
  while (statOf(`${place}~${number}`)) number++;
  return [[place, `${place}~${number}`], move];
}

/** What happened to a skill. Either way it gets a rule, if it had none. */
export interface SkillEvent {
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
export function record(layer: Layer, events: readonly SkillEvent[]): void {
  if (events.length === 0) return;
  const root = rootAt(layer.rootDir);
  withRootLock(root, () => {
    const rules = rulesOf(layer);
    const taken = [...rules.values()].map(({ id }) => Number(/^S(\d{1,9})$/.exec(id)?.[1] ?? 0));
    let highest = taken.reduce((top, number) => Math.max(top, number), 0);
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
