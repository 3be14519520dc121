// A file as all the lines that it has had, each with the changes that hide, add or alter it. Any set of applied
// changes then gives one text, which is why they can be undone in any order.
import { diffArrays } from "diff";
import { sha256 } from "../../base/hash.ts";
import { chomp, fileLines, isBlank } from "../../rules/files/blocks.ts";
import type { Stretch } from "../../rules/ledger/rows.ts";

export interface Line<Id = string> {
  /** Null for a line of which the ledger has only `key`. With no line end, it takes the file's. */
  text: string | null;
  key?: string;
  /** It is gone while all of these are applied. */
  gone?: Id[];
  /** It is there while any of these is applied. */
  added?: Id[];
  head?: boolean;
  swaps?: { change: Id; from: string; to: string }[];
}

type IsApplied<Id> = (change: Id) => boolean;

/**
 * A file's lines, with their line ends only where those differ from each other. The last is what follows the last line
 * end, so it is empty in most files.
 */
export function linesOf(exactText: string): string[] {
  const { lines } = fileLines(exactText);
  const ends = new Set(lines.map((line) => line.slice(chomp(line).length)).filter(Boolean));
  const rest = lines.length > 0 && !hasEnd(lines.at(-1)!) ? [] : [""];
  return [...ends.size > 1 ? lines : lines.map(chomp), ...rest];
}

function hasEnd(line: string): boolean {
  return chomp(line) !== line;
}

export function shows<Id>({ gone, added }: Line<Id>, isApplied: IsApplied<Id>): boolean {
  return (added?.some(isApplied) ?? true) && !gone?.every(isApplied);
}

export function wordsOf<Id>({ text, swaps = [] }: Line<Id>, isApplied: IsApplied<Id>): string {
  return swaps.filter(({ change }) => isApplied(change)).reduce(
    (now, { from, to }) => now.replace(from, () => to),
    text!,
  );
}

/** The text that the applied changes give. It has a byte order mark if the text `like` has. */
export function render<Id>(
  lines: readonly Line<Id>[],
  isApplied: IsApplied<Id>,
  like: string,
  lineEnd: string,
): string {
  const shown = lines.filter((line) => shows(line, isApplied)).map((line) => wordsOf(line, isApplied));
  return fileLines(like).bom + chomp(shown.map((line) => hasEnd(line) ? line : line + lineEnd).join(""));
}

function keyOf(text: string): string {
  return isBlank(text) ? "" : sha256(chomp(text)).slice(0, 6);
}

/** The form that the ledger stores. */
export function toStretches(lines: readonly Line<number>[]): Stretch[] {
  const runs: { marks: Omit<Line<number>, "text">; texts: string[] }[] = [];
  let last = "";
  for (const { text, ...marks } of lines) {
    const same = JSON.stringify(marks);
    if (same !== last) runs.push({ marks, texts: [] });
    runs.at(-1)!.texts.push(text!);
    last = same;
  }
  return runs.map(({ marks, texts }) =>
    marks.gone || marks.added || marks.swaps ? { lines: texts, ...marks } : { kept: texts.map(keyOf).join(",") }
  );
}

/** What names a change among those of every call. */
export function changeKey(call: string, n: number): string {
  return `${call}:${n}`;
}

function fromStretches(call: string, stretches: readonly Stretch[]): Line[] {
  const name = (n: number): string => changeKey(call, n);
  return stretches.flatMap(({ kept, lines = [], gone, added, head, swaps }): Line[] => {
    if (kept !== undefined) return kept.split(",").map((key) => ({ text: null, key }));
    const named = swaps?.map((swap) => ({ ...swap, change: name(swap.change) }));
    return lines.map((text) => ({ text, gone: gone?.map(name), added: added?.map(name), head, swaps: named }));
  });
}

type Pair = [old: number, now: number];

function matches(old: string[], now: string[]): Pair[] {
  const pairs: Pair[] = [];
  let [a, b] = [0, 0];
  for (const { added, removed, count } of diffArrays(old, now)) {
    for (let n = 0; n < count; n++) {
      if (!added && !removed) pairs.push([a, b]);
      if (!added) a++;
      if (!removed) b++;
    }
  }
  return pairs;
}

/** Pairs of equal keys, in order, among those that each side has once. */
function anchors(old: readonly (string | null)[], now: readonly string[]): Pair[] {
  const once = (keys: readonly (string | null)[]): Map<string, number> =>
    new Map(
      [...Map.groupBy(keys.keys(), (at) => keys[at])].flatMap(([key, at]) =>
        key && at.length < 2 ? [[key, at[0]!]] : []
      ),
    );
  const [a, b] = [once(old), once(now)];
  const [left, right] = [[...a.keys()].filter((key) => b.has(key)), [...b.keys()].filter((key) => a.has(key))];
  return matches(left, right).map(([at]) => [a.get(left[at]!)!, b.get(left[at]!)!]);
}

/** Follows a file through what the ledger says of it, and through the edits that people made in between. */
export class LineHistory {
  lines: Line[] = [];

  constructor(readonly isApplied: IsApplied<string>) {}

  #key(line: Line): string {
    return line.text === null ? line.key! : keyOf(wordsOf(line, this.isApplied));
  }

  /** Lays one call's edit over the earlier ones. */
  add(call: string, stretches: readonly Stretch[]): void {
    const all = fromStretches(call, stretches);
    const found = this.#align(all.filter(({ added }) => !added).map(({ text, key }) => ({ text, key })));
    let at = 0;
    const following = new Map<Line | undefined, Line[]>();
    let previous: Line | undefined;
    for (const line of all) {
      if (line.added) following.get(previous)?.push(line) ?? following.set(previous, [line]);
      else {
        previous = found[at++]!;
        if (line.gone) previous.gone = line.gone;
        if (line.swaps) previous.swaps = [...previous.swaps ?? [], ...line.swaps];
      }
    }
    // Front matter stays for as long as anything that was moved under it.
    const arrivals = [...new Set(all.flatMap(({ added }) => added ?? []))];
    for (const line of found) if (line.head && line.added) line.added = [...line.added, ...arrivals];
    this.lines = [
      ...following.get(undefined) ?? [],
      ...this.lines.flatMap((line) => [line, ...following.get(line) ?? []]),
    ];
  }

  /** Takes in the file as it is now. */
  alignWith(exactText: string): void {
    const lines = linesOf(exactText);
    // No line at all, and one empty line, are the same text.
    if (lines.length === 1 && lines[0] === "" && !this.lines.some((line) => shows(line, this.isApplied))) return;
    this.#align(lines.map((text) => ({ text })));
  }

  /** Makes the lines that show equal to `now`, and returns them. */
  #align(now: Line[]): Line[] {
    const old = this.lines;
    const keys = old.map((line) => shows(line, this.isApplied) ? this.#key(line) : null);
    const wanted = now.map((line) => this.#key(line));
    const lines: Line[][] = [];
    let [a, b] = [0, 0];
    for (const [i, j] of [...anchors(keys, wanted), [old.length, now.length] as Pair]) {
      lines.push(this.#between(old.slice(a, i), now.slice(b, j)));
      if (i < old.length) lines.push([this.#same(old[i]!, now[j]!)]);
      [a, b] = [i + 1, j + 1];
    }
    this.lines = lines.flat();
    return this.lines.filter((line) => shows(line, this.isApplied));
  }

  /** An old line that is found again. One that should be gone has been put back by hand. */
  #same(old: Line, now: Line): Line {
    if (!shows(old, this.isApplied)) return now;
    return now.text === null || old.swaps ? old : { ...old, text: now.text };
  }

  #between(old: Line[], now: Line[]): Line[] {
    const wanted = now.map((line) => this.#key(line));
    const visible = [...old.keys()].filter((at) => shows(old[at]!, this.isApplied));
    const pairsAmong = (places: number[]): Pair[] =>
      matches(places.map((at) => this.#key(old[at]!)), wanted).map(([i, j]) => [places[i]!, j]);
    const worth = (pairs: Pair[]): number => pairs.filter(([, j]) => wanted[j] !== "").length;
    let pairs = pairsAmong(visible);
    if (pairs.length < now.length && visible.length < old.length) {
      const withHidden = pairsAmong([...old.keys()]);
      if (worth(withHidden) > worth(pairs)) pairs = withHidden;
    }
    const lines: Line[] = [];
    let [a, b] = [0, 0];
    for (const [i, j] of [...pairs, [old.length, now.length] as Pair]) {
      for (const line of old.slice(a, i)) {
        if (!shows(line, this.isApplied)) lines.push(line);
        else if (b < j) lines.push(this.#reworded(line, now[b++]!));
      }
      while (b < j) lines.push(now[b++]!);
      if (i < old.length) lines.push(this.#same(old[i]!, now[j]!));
      [a, b] = [i + 1, j + 1];
    }
    return lines;
  }

  /** A line in the place of another keeps the replacements whose words it still has. */
  #reworded(old: Line, now: Line): Line {
    const swaps = old.swaps?.filter(({ change, to }) => this.isApplied(change) && now.text?.includes(to));
    if (!swaps?.length) return now;
    const line = { text: swaps.reduceRight((text, { from, to }) => text.replace(to, () => from), now.text!), swaps };
    return wordsOf(line, this.isApplied) === now.text ? line : now;
  }
}
