import { readInstructions } from "../../../host/harness/harness.ts";
import { protectedIn } from "../../remove/may_go.ts";
import type { Node } from "../../units/nodes.ts";
import { isLeadIn } from "../../units/wording.ts";
import type { LintInput } from "../check.ts";
import { contains, type Finding, type Lines, overlap, type Suggestion } from "../finding.ts";
import { type Document, lockedIn, textOf } from "../markdown/document.ts";
import type { Repository } from "../project/repository.ts";
import { pointsAt } from "./links.ts";
import { ancestry, isTop, type Section, sectionsOf } from "./outline.ts";

/** One file, as every kind of suggestion reads it. */
export interface Source extends Document {
  sections: Section[];
  repository: Repository | null;
  /** What no suggestion touches: another owner's blocks. */
  locked: Lines[];
  /** What findings cut. A suggestion holds each whole, or keeps clear of it. */
  fixes: Lines[];
  /** Its safety rules, and those that may be, since the safety check cannot read them. */
  safety: Lines[];
  /** The links of other files to its headings. */
  inbound: readonly string[];
}

/** A suggestion before it has an id. `added` is the tokens that it adds to every request from another file. */
export type Proposal = Pick<Suggestion, "kind" | "message" | "remedy" | "change"> & { added?: number };

/** `findings` are the file's own. */
export function readSource(
  document: Document,
  { repository, ledger }: LintInput,
  findings: readonly Finding[],
  inbound: readonly string[],
): Source {
  const fixes = findings.flatMap(({ fix }) => fix?.action === "cut" ? fix : []);
  const safety = protectedIn(ledger, document).filter(({ kind }) => kind === "safety" || kind === "unread");
  const [sections, locked] = [sectionsOf(document), lockedIn(document)];
  return { ...document, sections, repository, locked, fixes, safety, inbound };
}

/** Whether the lines can leave the file with no effect on another owner's text, an import or a link to them. */
export function isDetachable({ lines, locked, fixes, sections, inbound }: Source, range: Lines): boolean {
  if (locked.some((one) => overlap(one, range))) return false;
  const isWithin = (fix: Lines): boolean => contains(range, fix) && !contains(fix, range);
  if (fixes.some((fix) => overlap(fix, range) && !isWithin(fix))) return false;
  if (readInstructions(textOf(lines, range)).imports.some((path) => /\.\w|^README/.test(path))) return false;
  const titles = sections.filter(({ heading }) => range.line <= heading && heading <= range.end).map((it) => it.title);
  return titles.length === 0 ||
    !pointsAt(lines.toSpliced(range.line - 1, range.end - range.line + 1).concat(inbound).join("\n"), titles);
}

/** The lines to take so that these nodes go and leave neither their lead-in nor an empty heading. */
export function withIntroduction(section: Section, first: Node, last: Node): Lines {
  const { body, children } = section;
  const before = body[body.indexOf(first) - 1];
  const isWhole = body[body.indexOf(last) + 1]?.kind !== first.kind || first.kind !== "item";
  const start = isWhole && before?.kind === "paragraph" && isLeadIn(before.words) ? before : first;
  if (start !== body[0] || last !== body.at(-1) || children.length > 0 || isTop(section)) {
    return { line: start.line, end: last.end };
  }
  const outer = ancestry(section).find(({ parent }) =>
    isTop(parent!) || parent!.body.length + parent!.children.length > 1
  )!;
  return { line: outer.line, end: outer.end };
}
