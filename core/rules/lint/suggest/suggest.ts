import { basename } from "@std/path";
import { sha256 } from "../../../base/hash.ts";
import { redact } from "../../../base/redact.ts";
import { compareText } from "../../../base/text.ts";
import { textOrNote } from "../../../host/harness/piece.ts";
import { ruleTokens } from "../../../host/rule_tokens.ts";
import { isInside, realPath } from "../../../base/store/paths.ts";
import type { LintInput } from "../check.ts";
import type { Document } from "../markdown/document.ts";
import { type Finding, type Lines, overlap } from "../finding.ts";
import type { Suggestion } from "../suggestion.ts";
import { asksNothing } from "./asks_nothing.ts";
import { allGone } from "./all_gone.ts";
import { linksToHeadings } from "./links.ts";
import { listable } from "./listable.ts";
import { canMove, moveOf, parcelsUnder } from "./move.ts";
import { isTop, linesOf, textOf } from "./outline.ts";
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
function allowsMoves({ document: { piece }, repository }: Source): boolean {
  return piece.always && piece.kind !== "rule" && !piece.path.endsWith(".local.md") &&
    !!repository?.files.includes(repository.pathOf(realPath(piece.path)) ?? "");
}

/** Where taking them all would leave a heading over nothing, the smallest under it is dropped. */
function keepingHeadings({ sections }: Source, proposals: Proposal[]): Proposal[] {
  let kept = proposals;
  for (const section of sections.toReversed().filter((one) => !isTop(one))) {
    const inside = kept.filter(({ change }) => change.line > section.heading && change.end <= section.end);
    const emptying = inside.filter(({ change }) => change.action === "cut" || change.leave === "");
    const goes = ({ line, end }: Lines): boolean =>
      emptying.some(({ change }) => change.line <= line && end <= change.end);
    if (inside.length === 0 || ![...section.body.map(linesOf), ...section.children].every(goes)) continue;
    const move = inside.findLast(({ change }) => change.action === "move")?.change;
    if (move?.action === "move") move.leave = `The rest is in \`${move.to}\`.\n`;
    else {
      const [smallest] = inside.toSorted(({ change: a }, { change: b }) => a.end - a.line - (b.end - b.line));
      kept = kept.filter((one) => one !== smallest);
    }
  }
  return kept;
}

async function proposalsFor(
  whole: Source,
  findings: readonly Finding[],
  places: Places,
  dir: string,
): Promise<Proposal[]> {
  const gone = allGone(whole, findings);
  // No move carries off what should be deleted.
  const source = { ...whole, locked: [...whole.locked, ...gone.map(({ change }) => change)] };
  const { cuts: lists, trees } = listable(source);
  const cuts = [...asksNothing(source), ...lists]
    .filter(({ change }) => isDetachable(source, change) && !source.safety.some((rule) => overlap(rule, change)));
  const parcels = allowsMoves(source)
    ? [...parcelsUnder(source, source.sections[0]!), ...trees.filter((tree) => canMove(source, tree, tree.reason))]
    : [];
  const chosen = [...gone];
  const isOpen = (range: Lines): boolean => !chosen.some(({ change }) => overlap(change, range));
  for (const parcel of parcels) {
    const isCut = cuts.some(({ change }) => change.line <= parcel.line && parcel.end <= change.end);
    const move = !isCut && isOpen(parcel) && await moveOf(source, parcel, places, dir);
    if (move) chosen.push(move);
  }
  for (const cut of cuts) if (isOpen(cut.change)) chosen.push(cut);
  return keepingHeadings(source, chosen).sort((a, b) => a.change.line - b.change.line);
}

/** The savings that the project's own files offer, by file and line. Any of them can be taken without the others. */
export async function suggest(input: LintInput, findings: readonly Finding[]): Promise<Suggestion[]> {
  const { documents, repository, harness: { dir, pieces, others } } = input;
  const links = linksToHeadings(
    [...pieces, ...others].filter(({ scope }) => scope === "project").map(({ path }) => ({
      path,
      text: textOrNote(path, []) ?? "",
    })),
  );
  const places = new Places(input);
  const suggestions = new Map<string, Suggestion>();
  const own = documents.filter((one) => isForAgents(one, dir)).sort((a, b) => compareText(a.piece.name, b.piece.name));
  for (const document of own) {
    const file = document.piece.name;
    if (document.text.split("\n").length > MOST_LINES) {
      input.skip("suggestions", `${file} has more than ${MOST_LINES} lines.`);
      continue;
    }
    const source = readSource(
      document,
      repository,
      findings,
      input.ledger,
      links.get(realPath(document.piece.path)) ?? [],
    );
    for (const { kind, message, remedy, change, added = 0 } of await proposalsFor(source, findings, places, dir)) {
      const { line, end } = change;
      const text = textOf(source.lines, change);
      const tokens = ruleTokens(`${text}\n`) - added -
        (change.action === "move" ? ruleTokens(change.leave) : 0);
      let hash = sha256(`${file}\n${text}`);
      while (suggestions.has(hash.slice(0, ID_LENGTH))) hash = sha256(hash);
      const id = hash.slice(0, ID_LENGTH);
      if (tokens > 0) {
        suggestions.set(id, {
          id,
          kind,
          file,
          line,
          end,
          tokens,
          message: redact(message),
          remedy: redact(remedy),
          change,
        });
      }
    }
  }
  return [...suggestions.values()];
}
