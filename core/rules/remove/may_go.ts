// The one answer to whether text may be removed or rewritten. Whatever does either asks here, under the lock.
import { Refusal } from "../../base/errors.ts";
import { getOrMake } from "../../base/memo.ts";
import { plainText } from "../../base/text.ts";
import { isReadable, linesOfOwnTree } from "./readable.ts";
import { isCalledSafety, isOverruled, safetyWords, type Subject } from "./safety.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isActive, type Rule } from "../ledger/rule.ts";
import { contains, type Lines, overlap } from "../lint/finding.ts";
import { displayPath, isInside, realPath, userPath } from "../../base/store/paths.ts";
import { generatedBlocks } from "../units/foreign.ts";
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
interface Protected extends Lines {
  kind: "broken" | "pinned" | "marker" | "generated" | "safety" | "restored" | "unread";
  why: string;
  id?: string;
}

type Words = Subject & Lines & { id?: string; rule?: Rule | null };

/** What protects a rule, by its own words and history. */
function protectionsOf({ moves }: Ledger, words: Words): Protected[] {
  const { rule, id, line, end } = words;
  const found: Protected[] = [];
  const add = (kind: Protected["kind"], why: string, last = end): number =>
    found.push({ kind, why, id, line, end: last });
  const naming = rule && rule.origin !== "adopted" ? `prune --rule ${id}` : `trim --unit ${id ?? "ID"}`;
  if (rule?.status === "pinned") add("pinned", `it is pinned; trimwrit rule pin --clear ${id} lifts that`);
  if (isOverruled(words)) { /* The owner has read it. */ }
  else if (safetyWords(words) || isCalledSafety(words)) add("safety", "it holds a safety rule");
  else if (!isReadable(words)) {
    const last = Math.max(line, end - linesOfOwnTree(words.text));
    add("unread", `the safety check cannot read its language; trimwrit ${naming} lets it go`, last);
  }
  const last = rule &&
    moves.findLast((move) => move.ref === rule.uid && !("route" in move && move.route === "renumber"));
  if (last?.kind === "promotion" && last.route === "restore") {
    add("restored", `it was restored; trimwrit ${naming} lets it go again`);
  }
  return found;
}

function findProtected(ledger: Ledger, file: RuleFile, withIds: boolean): Protected[] {
  const adopted = withIds || ledger.rules.some(({ origin }) => origin === "adopted");
  const units = adopted ? listUnits(ledger, [file]) : [];
  const starts = new Set(units.map(({ line }) => line));
  const rest = splitPieces(file.text, file.blocks).filter(({ line, fixed }) =>
    !adopted || (fixed && !starts.has(line))
  );
  const found: Protected[] = [];
  const add = (kind: Protected["kind"], { line, end }: Lines, why: string): number =>
    found.push({ kind, line, end, why });
  for (const broken of brokenMarkers(ledger, file)) {
    add("broken", broken, `its markers are broken. ${broken.message} ${broken.remedy.slice(0, -1)}`);
  }
  for (const { rule, ...lines } of unmarkedRules(ledger, file)) {
    if (rule.status === "pinned") add("pinned", lines, `${rule.id} is pinned`);
  }
  for (const unit of units) {
    if (unit.pinnedWith) add("pinned", unit, `it holds words of ${unit.pinnedWith}, which is pinned`);
  }
  for (const block of file.blocks) add("marker", block, `it is part of the block of ${block.rule}`);
  for (const block of generatedBlocks(file.text)) {
    add("generated", block, "it is part of a block that another tool writes");
  }
  return found.concat(
    [...units, ...rest].flatMap((one) => protectionsOf(ledger, one)),
  );
}

const remembered = new WeakMap<Ledger, Map<string, { text: string; found: Protected[] }>>();

/** The protected lines of a file, for those who would rather not propose what will be refused. */
export function protectedIn(ledger: Ledger, file: RuleFile, withIds: boolean = false): Protected[] {
  const files = getOrMake(remembered, ledger, () => new Map());
  const key = `${withIds} ${file.path}`;
  if (files.get(key)?.text !== file.text) {
    files.set(key, { text: file.text, found: findProtected(ledger, file, withIds) });
  }
  return files.get(key)!.found;
}

function givesWay(protection: Protected, request: Request): boolean {
  const { kind } = protection;
  const { ground, action, file, named, leave } = request;
  if (kind === "broken") return false;
  // Rewording or deferring a pinned rule keeps it in force.
  if (ground === "named") return kind !== "pinned" || action !== "cut";
  if (kind === "pinned" || kind === "marker") return false;
  if (request.isRunState && contains(request, protection)) return true;
  if (kind === "generated") return false;
  if (kind !== "safety" && (action === "replace" || named?.ids.some((id) => id === protection.id))) return true;
  if (leave?.includes(plainText(file.text).split("\n").slice(protection.line - 1, protection.end).join("\n"))) {
    return true;
  }
  return kind !== "restored" && contains(request, protection) && request.staysElsewhere?.(protection) === true;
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
  const { file, line, end, ground, whole, named } = request;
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
  const inFile = isFiled ? protectedIn(ledger, file, !!named?.ids.length) : [];
  const forbids = (lines: Protected): boolean => overlap(lines, request) && !givesWay(lines, request);
  if (!whole) return inFile.find(forbids)?.why ?? null;

  const { block } = whole;
  const rule = ledger.rules.find(({ uid }) => uid === whole.rule.uid) ?? whole.rule;
  if (ledger.pinClashes.has(rule.uid) && !isActive(rule)) return "another branch pinned it; trimwrit doctor says more";
  const around = inFile.filter(({ kind }) => kind === "broken" || (!!block.unit && kind === "pinned"));
  const own = protectionsOf(ledger, { id: rule.id, text: block.text, headings: block.unit?.headings, rule, line, end });
  const protection = [...around, ...own].find(forbids);
  if (protection?.kind === "safety") {
    return `it is a safety prohibition, which only trimwrit rule retire ${rule.id} removes`;
  }
  if (protection) return protection.why;
  return ground !== "named" && isFiled && wasAddedTo({ rule, block })
    ? `its block has words that were written by hand; move them out of it, or run trimwrit rule retire ${rule.id}`
    : null;
}

/** The request about one whole rule. */
export function requestFor({ file, block, rule }: Placed, ground: Ground, action: Request["action"] = "cut"): Request {
  return { file, line: block.line, end: block.end, ground, action, whole: { rule, block } };
}

/** Refuses what `whyItStays` says no to. */
export function requireMayGo(ledger: Ledger, request: Request): void {
  const why = whyItStays(ledger, request);
  if (why === null) return;
  throw new Refusal(`${request.whole?.rule.id ?? `${request.file.name}:${request.line}`} stays: ${why}.`);
}
