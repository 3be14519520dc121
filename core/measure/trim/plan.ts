// Turns changes into edits of files. It writes nothing.
import { sumOf } from "@std/collections/sum-of";
import { basename } from "@std/path";
import { lineKinds, splitFrontMatter } from "../../base/markdown.ts";
import { getOrMake } from "../../base/memo.ts";
import { compareText, plainText } from "../../base/text.ts";
import { readHead } from "../../host/harness/harness.ts";
import { ruleTokens } from "../../host/rule_tokens.ts";
import { listingTokens } from "../../host/tokens.ts";
import { chomp, isBlank, lineEndOf } from "../../rules/files/blocks.ts";
import { type Edit, editOf, type RuleFile } from "../../rules/files/rule_files.ts";
import { contains, type Lines, overlap } from "../../rules/lint/finding.ts";
import { redrawings } from "../../rules/lint/markdown/trees.ts";
import type { Change } from "./changes.ts";
import { type Line, linesOf, render } from "./line_history.ts";
import { type Gone, tidy } from "./tidy.ts";

/** Its lines name each change by its place in the plan's `changes`. */
interface FileEdit extends Edit {
  lines: Line<number>[];
  /** By line, from 0, what it has become in another file. */
  departures: Map<number, Line<number>>;
}

interface Blocked {
  change: Change;
  why: string;
}

export interface Plan {
  /** By file and line. Each with the changes that it makes needless, since they lie inside it. */
  changes: (Change & { covers: Change[] })[];
  /** Those that were asked for and cannot be made. */
  blocked: Blocked[];
  /** A move's destination comes before its source. */
  edits: FileEdit[];
}

/** The changes as they are shown. Lines that a move leaves out are a deletion, which its id undoes too. */
export function everyChange({ changes }: Pick<Plan, "changes">): Change[] {
  return changes.flatMap((change) => [
    change,
    ...change.edit.action === "move" ? change.covers.map((cut) => ({ ...cut, id: change.id })) : [],
  ]);
}

/** Gives the same object for every name of one file. */
type Open = (name: string) => RuleFile;

/** Of two that overlap, the outer one is made. A replacement inside moved text travels with it, and a cut is left out. */
function resolve(wanted: readonly Change[], open: Open): Pick<Plan, "changes" | "blocked"> {
  const rank = ({ edit }: Change): number => ["cut", "move", "replace"].indexOf(edit.action);
  const changes: Plan["changes"] = [];
  const blocked: Blocked[] = [];
  for (const group of Map.groupBy(wanted, ({ file }) => open(file)).values()) {
    const owners: Plan["changes"] = [];
    for (const change of group.toSorted((a, b) => (b.end - b.line) - (a.end - a.line) || rank(a) - rank(b))) {
      const { line, end, edit } = change;
      const outer = owners.slice(line, end + 1).find((owner) => owner && overlap(owner, change));
      if (!outer || (outer.edit.action === "move" && edit.action === "replace")) {
        changes.push({ ...change, covers: [] });
        if (edit.action !== "replace") { for (let at = line; at <= end; at++) owners[at] = changes.at(-1)!; }
      } else if (!contains(outer, change)) blocked.push({ change, why: `it overlaps ${outer.id}; run trim again` });
      else outer.covers.push(change);
    }
  }
  return { changes: changes.sort((a, b) => compareText(a.file, b.file) || a.line - b.line), blocked };
}

/** The lines of a text that has LF line ends. */
function split(text: string): string[] {
  return text === "" ? [] : chomp(text).split("\n");
}

/** A file while its edit is worked out. */
class Draft {
  readonly lines: Line<number>[];
  /** The nothing that follows a final line end. */
  readonly rest: Line<number>[];
  readonly gone: Gone = [];
  /** By line, from 0, what a move leaves in its place. */
  readonly left = new Map<number, Line<number>[]>();
  readonly arrivals: Line<number>[] = [];
  readonly departures: FileEdit["departures"] = new Map();

  lineEnd: string;

  constructor(readonly file: RuleFile) {
    this.lineEnd = lineEndOf(file.text);
    this.lines = linesOf(file.text).map((text) => ({ text }));
    this.rest = this.lines.at(-1)!.text === "" ? [this.lines.pop()!] : [];
  }

  receive(n: number, head: string, moved: readonly Line<number>[]): void {
    if (this.lines.length + this.arrivals.length === 0) {
      for (const text of split(head)) this.arrivals.push({ text, added: [], head: true });
    }
    for (const line of this.arrivals) if (line.head) line.added!.push(n);
    const last = this.arrivals.at(-1) ?? this.lines.at(-1);
    if (last && !isBlank(last.text!)) this.arrivals.push({ text: "", added: [n] });
    for (const line of moved) this.arrivals.push(line);
  }

  /** `dangling` are the changes that would leave a sentence leading nowhere. */
  finish(): { edit: FileEdit; dangling: number[] } {
    const { file, gone, left } = this;
    gone.length = this.lines.length;
    const texts = this.lines.map(({ text }) => chomp(text!));
    const dangling = tidy(texts, gone, new Set(left.keys()));
    for (const { at, cut, from, to } of redrawings(texts, (at) => !!gone[at])) {
      (this.lines[at]!.swaps ??= []).push({ change: gone[cut]![0]!, from, to });
    }
    const lines = this.lines.flatMap((line, at) => [{ ...line, gone: gone[at] }, ...left.get(at) ?? []])
      .concat(this.arrivals, this.rest);
    return {
      edit: { ...editOf(file, render(lines, () => true, file.text, this.lineEnd)), lines, departures: this.departures },
      dangling,
    };
  }
}

function draw(changes: Plan["changes"], open: Open): { edits: FileEdit[]; dangling: Set<number> } {
  const drafts = new Map<RuleFile, Draft>();
  const draftOf = (name: string): Draft => getOrMake(drafts, open(name), (file) => new Draft(file));
  for (const { edit } of changes) if (edit.action === "move") draftOf(edit.to);
  for (const [n, { file, line, edit }] of changes.entries()) {
    if (edit.action !== "replace") continue;
    (draftOf(file).lines[line - 1]!.swaps ??= []).push({ change: n, from: edit.from, to: edit.to });
  }
  for (const [n, { file, line, end, edit, covers }] of changes.entries()) {
    if (edit.action === "replace") continue;
    const draft = draftOf(file);
    const own = [...draft.lines.slice(line - 1, end).entries()].filter(([, { text }]) => !isBlank(text!));
    if (own.length === 0) continue;
    // The blank lines at its edges are left to `tidy`.
    const [first, last] = [line - 1 + own[0]![0], line - 1 + own.at(-1)![0]];
    for (let at = first; at <= last; at++) draft.gone[at] = [n];
    if (edit.action === "cut" && edit.leave) draft.left.set(last, [{ text: edit.leave, added: [n] }]);
    if (edit.action !== "move") continue;
    const destination = draftOf(edit.to);
    if (destination.file.text === "") destination.lineEnd = draft.lineEnd;
    const texts = split(edit.text).slice(first + 1 - line, last + 2 - line);
    const isIn = (ranges: readonly Lines[], at: number): boolean =>
      ranges.some(({ line, end }) => line <= at + 1 && at < end);
    /** A text as it arrives, with the fixes of the line that it was. */
    const carry = (rows: string[], from: (number | undefined)[], without: readonly Lines[]): Line<number>[] => {
      const cuts: Gone = from.map((at) => at !== undefined && isIn(without, at) ? [n] : undefined);
      tidy(rows, cuts, new Set());
      for (const { at, from, to } of redrawings(rows, (at) => !!cuts[at])) rows[at] = rows[at]!.replace(from, to);
      return rows.flatMap((text, row) => {
        if (cuts[row]) return [];
        const at = from[row];
        const arrival = { text, added: [n], swaps: at === undefined ? undefined : draft.lines[at]!.swaps };
        if (at !== undefined) draft.departures.set(at, arrival);
        return arrival;
      });
    };
    const { staying = [] } = edit;
    const sources = texts.map((_, at) => first + at);
    destination.receive(n, edit.head, carry(texts, sources, [...covers, ...staying]));
    const waiting = sources.filter((at) => isIn(staying, at) && !isBlank(draft.lines[at]!.text!));
    const left = split(edit.leave);
    const origins = left.map((text) =>
      waiting.length > 0 && chomp(draft.lines[waiting[0]!]!.text!) === text ? waiting.shift() : undefined
    );
    if (edit.leave) draft.left.set(last, carry(left, origins, covers));
  }
  const finished = [...drafts.values()].map((draft) => draft.finish());
  return { edits: finished.map(({ edit }) => edit), dangling: new Set(finished.flatMap(({ dangling }) => dangling)) };
}

export function whyItDoesNotFit(
  { file, line, end, edit }: Change,
  lines: readonly string[],
  open: Open,
): string | null {
  if (line < 1 || end < line || end > lines.length) return "its lines are not in the file";
  if (edit.action === "replace" && !lines[line - 1]!.includes(edit.from)) return "its words are not on that line";
  if (edit.action !== "move") return null;
  if (open(edit.to) === open(file)) return `${edit.to} is the same file`;
  const unclosed = lineKinds(plainText(open(edit.to).text).split("\n")).includes("unclosed");
  return unclosed ? `${edit.to} has a code fence that never ends` : null;
}

/** The edits that make these changes, all of which fit and are allowed. */
export function planChanges(wanted: readonly Change[], open: Open): Plan {
  const { changes, blocked } = resolve(wanted, open);
  const { edits, dangling } = draw(changes, open);
  if (dangling.size === 0) return { changes, blocked, edits: edits.filter(({ before, after }) => before !== after) };
  const ids = new Set([...dangling].map((n) => changes[n]!.id));
  const plan = planChanges(wanted.filter(({ id }) => !ids.has(id)), open);
  const why = "the sentence above it would lead nowhere";
  return {
    ...plan,
    blocked: [...plan.blocked, ...wanted.filter(({ id }) => ids.has(id)).map((change) => ({ change, why }))],
  };
}

type FileLine = { file: string; line: number };

/** Gives the place that a line has once the plan is made. For a line that is cut, that is the next one's. */
export function placesAfter({ edits }: Plan, open: Open): (file: string, line: number) => FileLine {
  const places = new Map<Line<number>, FileLine>();
  for (const { name, lines } of edits) {
    let next = 1;
    for (const line of lines) places.set(line, { file: name, line: line.gone ? next : next++ });
  }
  const byPath = new Map(edits.map(({ path, lines, departures }) => [
    path,
    lines.filter(({ added }) => !added).map((line, at) => places.get(departures.get(at) ?? line)),
  ]));
  return (file, line) => byPath.get(open(file).path)?.[line - 1] ?? { file, line };
}

/** An estimate of what the edits save on every request. `always` tells the files that always load. */
export function tokensSaved(edits: readonly Edit[], always: (path: string) => boolean): number {
  const cost = (path: string, exactText: string): number => {
    const text = plainText(exactText);
    if (always(path)) return ruleTokens(splitFrontMatter(text).body);
    if (basename(path) !== "SKILL.md" || text === "") return 0;
    const { name, description } = readHead(text);
    return listingTokens(name, description);
  };
  return sumOf(edits, ({ path, before, after }) => cost(path, before) - cost(path, after));
}
