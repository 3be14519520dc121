// What must go along with a cut: whatever only introduced the lines that are gone, and the blank lines around them.
import { FENCE_MARK, headingOf, lineKinds, LIST_ITEM } from "../../base/markdown.ts";
import { isLeadIn, onlyIntroduces } from "../../rules/units/wording.ts";

/** By line, from 0: the changes that must all stand for it to be gone. */
export type Gone = (number[] | undefined)[];

/** The lines from `start` to before `end` serve only those from there to before `until`. */
interface Frame {
  start: number;
  end: number;
  until: number;
  /** It also says something of its own, so it cannot go. */
  mustStay?: boolean;
  /** One more line that goes with it: the end of a fence. */
  closer?: number;
}

const RULER = /^ {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$/;
const TABLE_RULE = /^[\s|:-]+$/;

class Outline {
  readonly code: boolean[];
  /** By line, the depth of the heading that starts there, or 0. */
  readonly depths: number[];
  /** By the line that opens a fence, the one that closes it. */
  readonly fences = new Map<number, number>();

  constructor(readonly lines: readonly string[]) {
    this.code = lineKinds(lines).map((kind) => kind !== "prose");
    this.depths = lines.map((line, at) => {
      if (this.code[at] || this.blank(at)) return 0;
      const underlined = /^(?:={3,}|-{3,})\s*$/.test(lines[at + 1] ?? "") && !LIST_ITEM.test(line) &&
        !RULER.test(line) &&
        (at === 0 || this.blank(at - 1));
      return headingOf(line)?.level ?? (underlined ? lines[at + 1]![0] === "=" ? 1 : 2 : 0);
    });
    for (let at = 0; at < lines.length; at++) {
      const run = this.code[at] && /`{3,}|~{3,}/.exec(lines[at]!)?.[0];
      if (!run) continue;
      const close = this.next(
        at + 1,
        (n) => !this.code[n] || (lines[n]!.trim().startsWith(run) && /^[`~]+$/.test(lines[n]!.trim())),
      );
      if (this.code[close]) this.fences.set(at, close);
      at = close;
    }
  }

  blank(at: number): boolean {
    return this.lines[at]?.trim() === "";
  }

  next(from: number, test: (at: number) => boolean): number {
    while (from < this.lines.length && !test(from)) from++;
    return from;
  }

  indent(at: number): number {
    return this.lines[at]!.search(/\S/);
  }

  isRuler(at: number): boolean {
    return !this.code[at] && RULER.test(this.lines[at]!) && this.blank(at - 1);
  }

  /** Where the list, fence or table that starts at this line ends. The line itself when none does. */
  blockEnd(at: number): number {
    const { lines } = this;
    if (at >= lines.length) return at;
    if (this.fences.has(at)) {
      const next = this.next(this.fences.get(at)! + 1, (n) => !this.blank(n));
      return this.fences.has(next) ? this.blockEnd(next) : next;
    }
    if (lines[at]!.trimStart().startsWith("|")) return this.next(at, (n) => !lines[n]!.includes("|"));
    if (!LIST_ITEM.test(lines[at]!)) return at;
    const margin = this.indent(at);
    return this.next(at, (n) => !this.blank(n) && this.indent(n) < margin + (LIST_ITEM.test(lines[n]!) ? 0 : 1));
  }

  frameAt(start: number): Frame | null {
    const { lines, depths } = this;
    const line = lines[start]!;
    const end = start + 1;
    const closer = this.fences.get(start);
    if (closer !== undefined) return FENCE_MARK.test(line) ? { start, end, until: closer, closer } : null;
    if (this.code[start] || this.blank(start)) return null;
    if (depths[start]) {
      const until = this.next(end, (n) => depths[n]! > 0 && depths[n]! <= depths[start]!);
      return { start, end: line.trimStart().startsWith("#") ? end : end + 1, until };
    }
    if (line.includes("|") && lines[end]?.includes("|") && lines[end]!.includes("-") && TABLE_RULE.test(lines[end]!)) {
      return { start, end: end + 1, until: this.next(end + 1, (n) => !lines[n]!.includes("|")) };
    }
    const words = line.replace(LIST_ITEM, "").trim();
    const label = /^(?:\*\*[^*]+\*\*|`[^`]+`)(?: ?\([^()]*\))?$/.test(words) && !/[.!]/.test(words.slice(-3));
    if (LIST_ITEM.test(line)) {
      const until = this.next(end, (n) => !this.blank(n) && this.indent(n) <= this.indent(start));
      const nests = this.blockEnd(this.next(end, (n) => !this.blank(n))) > end;
      return nests && isLeadIn(words) ? { start, end, until, mustStay: !onlyIntroduces(words) && !label } : null;
    }
    if (!isLeadIn(words) && !(label && words.endsWith(")"))) return null;
    const first = this.next(end, (n) => !this.blank(n));
    const until = this.blockEnd(first);
    if (until === first) return null;
    let top = start;
    const prose = (n: number): boolean => !this.blank(n) && !this.code[n] && !depths[n] && !/^\s*[<|@]/.test(lines[n]!);
    while (!words.startsWith("**") && top > 0 && prose(top - 1) && !LIST_ITEM.test(lines[top - 1]!)) top--;
    const whole = lines.slice(top, end).map((part) => part.trim()).join(" ");
    const continuesItem = top > 0 && LIST_ITEM.test(lines[top - 1]!) && !words.startsWith("**");
    if (!/[:\uff1a]\W{0,2}$/.test(whole) && !label) return null;
    return { start: top, end, until, mustStay: continuesItem || (!label && !onlyIntroduces(whole)) };
  }
}

/** The changes that empty these lines, or null when something in them stays. Rulers and blank lines do not count. */
function emptiedBy(
  outline: Outline,
  gone: Gone,
  filled: ReadonlySet<number>,
  from: number,
  to: number,
): number[] | null {
  const changes = new Set<number>();
  for (let at = from; at < to; at++) {
    if (filled.has(at)) return null;
    if (outline.blank(at) || outline.isRuler(at)) continue;
    if (!gone[at]) return null;
    for (const change of gone[at]!) changes.add(change);
  }
  return changes.size > 0 ? [...changes] : null;
}

/** Of two rulers with nothing left between them, or one with nothing left below it, one goes. */
function dropRulers(outline: Outline, gone: Gone, filled: ReadonlySet<number>): void {
  const rulers = [...outline.lines.keys()].filter((at) => outline.isRuler(at) && !gone[at]);
  for (const [index, at] of rulers.entries()) {
    gone[at] = emptiedBy(outline, gone, filled, at + 1, rulers[index + 1] ?? outline.lines.length) ?? undefined;
  }
  // On the first line, a ruler would open front matter.
  const first = rulers.find((at) => !gone[at]);
  if (first !== undefined) gone[first] = emptiedBy(outline, gone, filled, 0, first) ?? undefined;
}

/** A paragraph that goes whole takes the blank lines below it or, when nothing is left below, those above it. */
function dropGaps(outline: Outline, gone: Gone, filled: ReadonlySet<number>, from: number, to: number): void {
  const paragraphs: { start: number; end: number; by: number[] | null }[] = [];
  const skip = (at: number): number => outline.fences.get(at) ?? at;
  for (let start = from; start < to; start++) {
    if (outline.blank(start)) continue;
    let end = start;
    while (end < to && !outline.blank(end)) end = skip(end) + 1;
    const ruler = end === start + 1 && outline.isRuler(start);
    paragraphs.push({ start, end, by: ruler ? gone[start] ?? null : emptiedBy(outline, gone, filled, start, end) });
    start = end;
  }
  const lastKept = paragraphs.findLastIndex(({ by }) => by === null);
  for (const [index, { start, end, by }] of paragraphs.entries()) {
    if (by === null) continue;
    if (index < lastKept) gone.fill(by, end, paragraphs[index + 1]!.start);
    else if (index > 0) gone.fill(by, paragraphs[index - 1]!.end, start);
  }
}

/**
 * Adds to `gone` the headings, labels, table headers, fences, rulers and blank lines that the cuts leave with nothing
 * to do. `filled` are the lines in whose place something else will stand. Returns the changes that cannot be made,
 * since a sentence that must stay would lead nowhere.
 */
export function tidy(lines: readonly string[], gone: Gone, filled: ReadonlySet<number>): number[] {
  const outline = new Outline(lines);
  const dangling: number[] = [];
  // From the bottom up, so that an inner frame has gone before its outer one is looked at.
  for (let at = lines.length - 1; at >= 0; at--) {
    const frame = gone[at] ? null : outline.frameAt(at);
    const by = frame && emptiedBy(outline, gone, filled, frame.end, frame.until);
    if (!by) continue;
    if (frame.mustStay) dangling.push(...by);
    else {
      for (let n = frame.start; n < frame.end; n++) gone[n] ??= by;
      if (frame.closer !== undefined) gone[frame.closer] ??= by;
    }
  }
  dropRulers(outline, gone, filled);
  for (const [open, close] of outline.fences) {
    if (!gone[open]) dropGaps(outline, gone, filled, open + 1, close);
    else for (let at = open; at < close; at++) gone[at] ??= gone[open];
  }
  dropGaps(outline, gone, filled, 0, lines.length);
  return dangling;
}
