import { sha256, shortHash } from "../../base/hash.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isActive } from "../ledger/rule.ts";
import { type Fingerprint, type Known, knownOf, wordsHash } from "./fingerprint.ts";
import { editsAmong, sharesWords } from "./similarity.ts";
import { join } from "@std/path";
import * as v from "valibot";
import { writeAtomic } from "../../base/store/files.ts";
import { realPath, stateDir } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { readCache, writeCache } from "../../base/store/cache.ts";
import { UNIT_HASHES } from "../ledger/details.ts";

/** Ways to be the same words, from the surest of which twin is which to the least. */
const SAME: readonly ((unit: Fingerprint) => string)[] = [
  ({ hash, section, copy, file }) => `${hash} ${section} ${copy} ${file}`,
  ({ hash, section, file }) => `${hash} ${section} ${file}`,
  ({ hash, file }) => `${hash} ${file}`,
  ({ hash }) => hash,
];

/** The earlier fingerprints whose ids can be handed on. The ledger's come first, and so win a tie. */
export function knownUnits(ledger: Ledger, cache: readonly Known[]): Known[] {
  const rules = new Map(ledger.rules.map((rule) => [rule.id, rule]));
  const adopted = ledger.rules.filter(isActive).flatMap((rule) => knownOf(rule) ?? []);
  const cachedIds = new Set(cache.map(({ id }) => id));
  const adoptedElsewhere = new Set(adopted.filter(({ id }) => !cachedIds.has(id)).map(({ hash }) => hash));
  return adopted.concat(cache.flatMap((unit) => {
    const rule = rules.get(unit.id);
    if (!rule) return adoptedElsewhere.has(unit.hash) ? [] : [unit];
    if (!isActive(rule) || rule.origin !== "adopted") return [];
    // Edits count from the ledger's words, or many small ones would carry a measured id over to another rule.
    return [rule.text === null ? unit : { ...unit, text: "" }];
  }));
}

function newId({ hash, file, section }: Fingerprint, attempt: number): string {
  return `U${(attempt === 0 ? hash : sha256([hash, file, section, attempt].join("\n"))).slice(0, 6)}`;
}

/** An id for each unit: that of a known one with the same words, else of one that it is an edit of, else a new one. */
export function identify(
  ledger: Ledger,
  known: readonly Known[],
  units: readonly Fingerprint[],
): Map<Fingerprint, string> {
  const ids = new Map<Fingerprint, string>();
  const given = new Set<string>();
  const give = (unit: Fingerprint, id: string): void => {
    ids.set(unit, id);
    given.add(id);
  };
  const nameless = (): Fingerprint[] => units.filter((unit) => !ids.has(unit));

  for (const key of SAME) {
    const waiting = Map.groupBy(nameless().reverse(), key);
    for (const earlier of known) {
      const unit = given.has(earlier.id) ? undefined : waiting.get(key(earlier))?.pop();
      if (unit) give(unit, earlier.id);
    }
  }

  const lost = known.filter(({ id, text }) => !given.has(id) && text !== "");
  const editsOf = editsAmong(lost.length > 0 ? nameless() : []);
  const edits = lost.flatMap(({ id, text, unlike }) =>
    editsOf(text).filter(({ item }) => !unlike?.includes(item.hash)).map((edit) => ({ id, ...edit }))
  );
  for (const { id, item } of edits.sort((a, b) => b.likeness - a.likeness)) {
    if (!given.has(id) && !ids.has(item)) give(item, id);
  }

  const reserved = new Set([...ledger.rules, ...known].map(({ id }) => id));
  for (const twins of Map.groupBy(nameless(), SAME[1]!).values()) {
    let attempt = 0;
    for (const unit of twins) {
      let id: string;
      do id = newId(unit, attempt++); while (given.has(id) || reserved.has(id));
      give(unit, id);
    }
  }
  return ids;
}

/** How far into a unit the words of a pin are looked for, when only their hash is known. */
const MOST_OPENING = 600;

function opensWith(text: string, hash: string): boolean {
  return [...text.slice(0, MOST_OPENING).matchAll(/[,;:.!\u3002\uff0c]?(?:\s|$)|[\u3002\uff0c]/g)]
    .some(({ index }) => ["", ".", "\u3002"].some((stop) => wordsHash(text.slice(0, index) + stop) === hash));
}

/**
 * The pin that each unit inherits from a pinned rule that was edited. An id passes only to a sure edit, since cases go
 * with it. A pin passes to every likely one, since a wrong guess only keeps a line.
 */
export function inheritedPins(ledger: Ledger, ids: ReadonlyMap<Fingerprint, string>): Map<Fingerprint, string> {
  const present = new Set([...ids.keys()].map(({ hash }) => hash));
  const found = new Set(ids.values());
  const edited = ledger.rules.filter(({ status }) => status === "pinned").flatMap((rule) => knownOf(rule) ?? [])
    .filter(({ hash }) => !present.has(hash));
  return new Map(edited.flatMap(({ id, file, text, hash, unlike }) => {
    const fits = text === "" ? (other: string): boolean => opensWith(other, hash) : sharesWords(text);
    return [...ids].filter(([unit, own]) =>
      own !== id && (unit.file === file || !found.has(id)) && !unlike?.includes(unit.hash) && fits(unit.text)
    ).map(([unit]) => [unit, id] as const);
  }));
}

const CACHE = v.array(v.object({ ...UNIT_HASHES.entries, id: v.string(), file: v.string(), text: v.string() }));

function cachePath(root: Root): string {
  return join(stateDir(), "units", `${shortHash(realPath(root.dir))}.json`);
}

/** The units as last listed, if known, so that an edited one keeps its id before it is ever in the ledger. */
export function lastListed(root: Root): Known[] {
  return readCache(cachePath(root), (path) => v.parse(CACHE, JSON.parse(Deno.readTextFileSync(path)))) ?? [];
}

export function keepListed(root: Root, units: readonly Known[]): void {
  writeCache(cachePath(root), (path) => writeAtomic(path, JSON.stringify(units)));
}
