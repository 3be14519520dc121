import { basename } from "@std/path";
import { sha256 } from "../../../base/hash.ts";
import { isInside, realPath } from "../../../base/store/paths.ts";
import { compareText } from "../../../base/text.ts";
import { ruleTokens } from "../../../host/rule_tokens.ts";
import type { LintInput } from "../check.ts";
import { contains, type Finding, type Lines, overlap, type Suggestion } from "../finding.ts";
import { type Document, textOf } from "../markdown/document.ts";
import { allGone } from "./all_gone.ts";
import { asksNothing } from "./asks_nothing.ts";
import { linksToHeadings } from "./links.ts";
import { listable } from "./listable.ts";
import { canMove, movablesUnder, moveOf } from "./move.ts";
import { isTop } from "./outline.ts";
import { Places } from "./places.ts";
import { isDetachable, type Proposal, readSource, type Source } from "./source.ts";

const MOST_LINES = 3000;
const ID_LENGTH = 6;

/** An imported README or guide is written for people too, so it is left alone. */
function isForAgents({ piece: { scope, kind, path } }: Document, dir: string): boolean {
  const real = realPath(path);
  const isRuleFile = kind !== "import" || /^(?:AGENTS|CLAUDE)\b/.test(basename(path));
  return scope === "project" && isRuleFile && isInside(dir, real) &&
    !/^(?:README|CONTRIBUTING)\b/i.test(basename(real));
}

/** Text moves only out of the main files that every session loads, and never from a private file to one that is committed. */
function allowsMoves({ piece, repository }: Source): boolean {
  return piece.always && piece.kind !== "rule" && !piece.path.endsWith(".local.md") &&
    !!repository?.files.includes(repository.pathOf(realPath(piece.path)) ?? "");
}

/** Where taking them all would leave a heading over nothing, the smallest under it is dropped. */
function keepingHeadings({ sections }: Source, proposals: Proposal[]): Proposal[] {
  let kept = proposals;
  for (const section of sections.toReversed().filter((one) => !isTop(one))) {
    const inside = kept.filter(({ change }) => change.line > section.heading && change.end <= section.end);
    const emptying = inside.filter(({ change }) => change.action === "cut" || change.leave === "");
    const goes = (range: Lines): boolean => emptying.some(({ change }) => contains(change, range));
    if (inside.length === 0 || ![...section.body, ...section.children].every(goes)) continue;
    const move = inside.findLast(({ change }) => change.action === "move")?.change;
    if (move?.action === "move") move.leave = `The rest is in \`${move.to}\`.\n`;
    else {
      const [smallest] = inside.toSorted(({ change: a }, { change: b }) => a.end - a.line - (b.end - b.line));
      kept = kept.filter((one) => one !== smallest);
    }
  }
  return kept;
}

async function proposalsFor(whole: Source, findings: readonly Finding[], places: Places): Promise<Proposal[]> {
  const gone = allGone(whole, findings);
  // No move carries off what should be deleted.
  const source = { ...whole, locked: [...whole.locked, ...gone.map(({ change }) => change)] };
  const { cuts: lists, trees } = listable(source);
  const cuts = [...asksNothing(source), ...lists]
    .filter(({ change }) => isDetachable(source, change) && !source.safety.some((rule) => overlap(rule, change)));
  const movables = allowsMoves(source)
    ? [...movablesUnder(source, source.sections[0]!), ...trees.filter((tree) => canMove(source, tree, tree.reason))]
    : [];
  const chosen = [...gone];
  const isOpen = (range: Lines): boolean => !chosen.some(({ change }) => overlap(change, range));
  for (const movable of movables) {
    const isCut = cuts.some(({ change }) => contains(change, movable));
    const move = !isCut && isOpen(movable) && await moveOf(source, movable, places);
    if (move) chosen.push(move);
  }
  for (const cut of cuts) if (isOpen(cut.change)) chosen.push(cut);
  return keepingHeadings(source, chosen).sort((a, b) => a.change.line - b.change.line);
}

/** The savings that the project's own files offer, by file and line. Any of them can be taken without the others. */
export async function suggest(input: LintInput, findings: readonly Finding[]): Promise<Suggestion[]> {
  const { documents, harness: { dir, pieces, others } } = input;
  const links = linksToHeadings([...pieces, ...others].flatMap(({ scope, path }) => scope === "project" ? path : []));
  const places = new Places(input);
  const suggestions = new Map<string, Suggestion>();
  for (const document of documents.filter((one) => isForAgents(one, dir)).sort((a, b) => compareText(a.name, b.name))) {
    const { name: file, lines } = document;
    if (lines.length > MOST_LINES) {
      input.skip("suggestions", `${file} has more than ${MOST_LINES} lines.`);
      continue;
    }
    const real = realPath(document.path);
    const own = findings.filter((finding) => finding.file === file);
    const source = readSource(document, input, own, links.flatMap(({ target, link }) => target === real ? link : []));
    for (const { kind, message, remedy, change, added = 0 } of await proposalsFor(source, own, places)) {
      const { line, end } = change;
      const text = textOf(lines, change);
      const tokens = ruleTokens(`${text}\n`) - added - (change.action === "move" ? ruleTokens(change.leave) : 0);
      let hash = sha256(`${file}\n${text}`);
      while (suggestions.has(hash.slice(0, ID_LENGTH))) hash = sha256(hash);
      const id = hash.slice(0, ID_LENGTH);
      if (tokens > 0) suggestions.set(id, { id, kind, file, line, end, tokens, message, remedy, change });
    }
  }
  return [...suggestions.values()];
}
