// The one answer to whether text may be removed or rewritten. Whatever does either asks here, under the lock.
import { Refusal } from "../../base/errors.ts";
import { plainText } from "../../base/text.ts";
import { isReadable, linesOfOwnTree } from "./readable.ts";
import { isOverruled, safetyWords } from "./safety.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isActive, type Rule } from "../ledger/rule.ts";
import { contains, type Lines, overlap } from "../lint/finding.ts";
import { displayPath, isInside, realPath, userPath } from "../../base/store/paths.ts";
import { generatedBlocks } from "../units/foreign.ts";
import { isCalledSafety } from "../units/fingerprint.ts";
import { splitPieces } from "../units/split.ts";
import { listUnits } from "../units/units.ts";
import type { Block } from "../files/blocks.ts";
import { bareWords, brokenMarkers, unmarkedRules } from "../files/broken_markers.ts";
import { isMarkdown } from "../files/markers.ts";
import type { Placed, RuleFile } from "../files/rule_files.ts";

/**
 * Why text should go: a finding of lint, a suggestion that the user took, a confirmed measurement, a rule whose cases
 * are gone, or a command of the user's about this one rule.
 */
export type Ground = "finding" | "suggestion" | "measurement" | "orphan" | "named";

/** What the user typed beside a ground: files by their real path, and rules or units by id. */
export interface Named {
  files: readonly string[];
  ids: readonly string[];
}

export function namedIn(dir: string, files: readonly string[], ids: readonly string[] = []): Named {
  return { files: files.map((name) => realPath(userPath(dir, name))), ids };
}

export interface Request extends Lines {
  file: RuleFile;
  ground: Ground;
  action: "cut" | "move" | "replace";
  named?: Named;
  /** Set when the lines are one rule, which goes whole. */
  whole?: { rule: Rule; block: Block };
  /** What a move leaves in the place of the lines. */
  leave?: string;
  /** The lines are a whole block of another tool's run state. */
  isRunState?: boolean;
  /** Whether the words of these lines also stand elsewhere, in text that always loads and that stays. */
  staysElsewhere?(lines: Lines): boolean;
}

/** Lines that no change may touch, but for the exceptions that their kind allows. */
export interface Guarded extends Lines {
  kind: "broken" | "pinned" | "marker" | "generated" | "safety" | "restored" | "unread";
  why: string;
  id?: string;
}

interface Words {
  id?: string;
  text: string;
  headings?: readonly string[];
  rule?: Rule | null;
}

/** What keeps a rule, by its own words and history. */
function guardsOf({ moves }: Ledger, words: Words, { line, end }: Lines): Guarded[] {
  const { rule, id } = words;
  const guards: Guarded[] = [];
  const add = (kind: Guarded["kind"], why: string): number => guards.push({ kind, why, id, line, end });
  const naming = rule && rule.origin !== "adopted" ? `prune --rule ${id}` : `trim --unit ${id ?? "ID"}`;
  if (rule?.status === "pinned") add("pinned", `it is pinned; trimwrit rule pin --clear ${id} lifts that`);
  if (isOverruled(words)) { /* The owner has read it. */ }
  else if (safetyWords(words) || isCalledSafety(words)) add("safety", "it holds a safety rule");
  else if (!isReadable(words)) {
    add("unread", `the safety check cannot read its language; trimwrit ${naming} lets it go`);
    guards.at(-1)!.end = Math.max(line, end - linesOfOwnTree(words.text));
  }
  const last = rule &&
    moves.findLast((move) => move.ref === rule.uid && !("route" in move && move.route === "renumber"));
  if (last?.kind === "promotion" && last.route === "restore") {
    add("restored", `it was restored; trimwrit ${naming} lets it go again`);
  }
  return guards;
}

function findGuarded(ledger: Ledger, file: RuleFile, withIds: boolean): Guarded[] {
  const adopted = withIds || ledger.rules.some(({ origin }) => origin === "adopted");
  const units = new Map((adopted ? listUnits(ledger, [file]) : []).map((unit) => [unit.start, unit]));
  const fixed = splitPieces(file.text, file.blocks).filter(({ start, fixed }) =>
    !adopted || (fixed && !units.has(start))
  );
  return [
    ...brokenMarkers(ledger, file).map(({ line, end, message, remedy }): Guarded => (
      { kind: "broken", line, end, why: `its markers are broken. ${message} ${remedy.slice(0, -1)}` }
    )),
    ...unmarkedRules(ledger, file).filter(({ rule }) => rule.status === "pinned").map(({ rule, ...lines }): Guarded => (
      { kind: "pinned", ...lines, why: `${rule.id} is pinned` }
    )),
    ...[...units.values()].flatMap(({ pinnedWith: id, start: line, end }): Guarded[] =>
      id ? [{ kind: "pinned", line, end, why: `it holds words of ${id}, which is pinned` }] : []
    ),
    ...file.blocks.map(({ rule: id, line, endLine: end }): Guarded => (
      { kind: "marker", line, end, why: `it is part of the block of ${id}` }
    )),
    ...generatedBlocks(file.text).map(({ line, end }): Guarded => (
      { kind: "generated", line, end, why: "it is part of a block that another tool writes" }
    )),
    ...[...units.values(), ...fixed].flatMap((one) => guardsOf(ledger, one, { line: one.start, end: one.end })),
  ];
}

const found = new WeakMap<Ledger, Map<string, { text: string; guards: Guarded[] }>>();

/** The protected lines of a file, for those who would rather not propose what will be refused. */
export function guardedIn(ledger: Ledger, file: RuleFile, withIds: boolean = false): Guarded[] {
  const files = found.get(ledger) ?? found.set(ledger, new Map()).get(ledger)!;
  const key = `${withIds} ${file.path}`;
  if (files.get(key)?.text !== file.text) {
    files.set(key, { text: file.text, guards: findGuarded(ledger, file, withIds) });
  }
  return files.get(key)!.guards;
}

function givesWay(guard: Guarded, request: Request): boolean {
  const { kind } = guard;
  const { ground, action, file, named, leave } = request;
  if (kind === "broken") return false;
  // Rewording or deferring a pinned rule keeps it in force.
  if (ground === "named") return kind !== "pinned" || action !== "cut";
  if (kind === "pinned" || kind === "marker") return false;
  if (request.isRunState && contains(request, guard)) return true;
  if (kind === "generated") return false;
  if (kind !== "safety" && (action === "replace" || named?.ids.some((id) => id === guard.id))) return true;
  if (leave?.includes(plainText(file.text).split("\n").slice(guard.line - 1, guard.end).join("\n"))) return true;
  return kind !== "restored" && contains(request, guard) && request.staysElsewhere?.(guard) === true;
}

/** The cases of a rule, or their absence, speak only of the words that it was written with. */
function wasAddedTo({ rule, block }: NonNullable<Request["whole"]>): boolean {
  return !block.unit && rule.text !== null && !bareWords(rule.text).includes(bareWords(block.text));
}

/** While a line of the ledger cannot be read, any rule may be pinned. Null when all can. */
export function whyPinsAreUnknown({ root, damage: [damage] }: Ledger): string | null {
  if (!damage) return null;
  return `line ${damage.line} of ${displayPath(root.dir, root.ledger)} is damaged, and may be a pin; mend or delete it`;
}

/** Why the text may not go on this ground, or null when it may. */
export function whyItStays(ledger: Ledger, request: Request): string | null {
  const { root } = ledger;
  const { file, ground, whole, named } = request;
  const real = realPath(file.path);
  // A retrieved rule is in no file but the ledger.
  const isFiled = file.path !== root.ledger;
  if (ground !== "named") {
    const unknown = whyPinsAreUnknown(ledger);
    if (unknown) return unknown;
    if (isFiled && !isInside(realPath(root.dir), real) && !named?.files.includes(real)) {
      return `the file is outside the project, at ${real}; name it to have it changed`;
    }
    if (!whole && !isMarkdown(real)) return "trim edits only Markdown";
  }
  const guards = isFiled ? guardedIn(ledger, file, !!named?.ids.length) : [];
  if (!whole) return guards.find((guard) => overlap(guard, request) && !givesWay(guard, request))?.why ?? null;

  const { block } = whole;
  const rule = ledger.rules.find(({ uid }) => uid === whole.rule.uid) ?? whole.rule;
  if (ledger.pinClashes.has(rule.uid) && !isActive(rule)) return "another branch pinned it; trimwrit doctor says more";
  const around = guards.filter(({ kind }) => kind === "broken" || (!!block.unit && kind === "pinned"));
  const own = guardsOf(ledger, { id: rule.id, text: block.text, headings: block.unit?.headings, rule }, request);
  const guard = [...around, ...own].find((guard) => overlap(guard, request) && !givesWay(guard, request));
  if (guard?.kind === "safety") return `it is a safety prohibition, which only trimwrit rule retire ${rule.id} removes`;
  if (guard) return guard.why;
  return ground !== "named" && isFiled && wasAddedTo({ rule, block })
    ? `its block has words that were written by hand; move them out of it, or run trimwrit rule retire ${rule.id}`
    : null;
}

/** The request about one whole rule. */
export function requestFor({ file, block, rule }: Placed, ground: Ground, action: Request["action"] = "cut"): Request {
  return { file, line: block.line, end: block.endLine, ground, action, whole: { rule, block } };
}

/** Refuses what `whyItStays` says no to. */
export function requireMayGo(ledger: Ledger, request: Request): void {
  const why = whyItStays(ledger, request);
  if (why === null) return;
  throw new Refusal(`${request.whole?.rule.id ?? `${request.file.name}:${request.line}`} stays: ${why}.`);
}
