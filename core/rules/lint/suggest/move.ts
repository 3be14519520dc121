import { dirname } from "@std/path";
import { headingOf } from "../../../base/markdown.ts";
import { displayPath } from "../../../base/store/paths.ts";
import { count } from "../../../base/text.ts";
import { estimateTokens } from "../../../host/tokens.ts";
import { isLeadIn } from "../../units/wording.ts";
import { type Lines, overlap } from "../finding.ts";
import { textOf } from "../markdown/document.ts";
import { leansOnFile, relink } from "./links.ts";
import { appliesAlways, namesOf, type Reason, reasonToMove, withTerms } from "./needs.ts";
import { forbidsAct, insists } from "./orders.ts";
import { ancestry, isTop, type Section, within } from "./outline.ts";
import type { Places } from "./places.ts";
import { isDetachable, type Proposal, type Source } from "./source.ts";

/** A smaller saving is not worth a file. */
const LEAST_TOKENS = { folder: 30, job: 30, reference: 150 };
/** Neighbours under one heading share a file until it has this many. */
const OWN_FILE_TOKENS = 400;
/** Past these, what has to stay is the section's point, and no exception. */
const MOST_KEPT = { rules: 3, share: 0.4 };
const REFERS_BACK =
  /^\W*(?:this|that|these|those|it|they|then|otherwise|also|but|so|afterwards?)\b|\b(?:above|below|step \d)\b/i;

/** Lines that go to one file together. */
export interface Movable extends Lines {
  /** For the message: `"Releasing"`. */
  subject: string;
  reason: Reason;
  /** The sections that it consists of, when it is whole ones. */
  sections: Section[];
  /** What has to load in every session, and so stays where it is, with the headings and lead-ins above it. */
  kept: Lines[];
}

function rulesThatStay({ rules, lines, safety }: Source, range: Lines, { kind }: Reason): Lines[] {
  const mustStay = kind === "folder" ? forbidsAct : insists;
  return rules.filter((rule) => overlap(rule, range))
    .filter((rule) => safety.some((one) => overlap(one, rule) && overlap(one, range)) || mustStay(textOf(lines, rule)));
}

/** Whether the lines can go with nothing left behind. */
export function canMove(source: Source, range: Lines, reason: Reason): boolean {
  return isDetachable(source, range) && !leansOnFile(textOf(source.lines, range)) &&
    rulesThatStay(source, range, reason).length === 0;
}

/** What stays of a section that moves, with its headings and lead-ins. Null when that would not mean what it did. */
function keptOf(source: Source, section: Section, reason: Reason): Lines[] | null {
  const { lines } = source;
  const text = textOf(lines, section);
  if (!isDetachable(source, section) || leansOnFile(text)) return null;
  const inner = within(section);
  const whole = reason.kind === "folder" ? [] : inner.filter(({ title }) => appliesAlways(title));
  const rules = rulesThatStay(source, section, reason).filter((rule) => !whole.some((one) => overlap(one, rule)));
  if (rules.length + whole.length === 0) return [];
  // Both copies of a rule would load in the folder.
  if (reason.kind === "folder" || section.line !== section.heading || rules.length > MOST_KEPT.rules) return null;
  const kept: Lines[] = [];
  for (const range of [...whole, ...rules]) {
    const { body, heading } = inner.findLast((one) => overlap(one, range))!;
    const at = body.findIndex(({ line }) => line === range.line);
    if (rules.includes(range) && (at < 0 || body[at]!.numbered || REFERS_BACK.test(body[at]!.words))) return null;
    const lead = body[at]?.kind === "item" && body.slice(0, at).findLast(({ kind }) => kind !== "item");
    if (lead && isLeadIn(lead.words)) kept.push({ line: lead.line, end: lead.end });
    const above = ancestry(inner.find((one) => one.heading === heading)!).filter((one) => inner.includes(one));
    if (above.some(({ heading }) => !/^ {0,3}#/.test(lines[heading - 1]!))) return null;
    const titles = above.filter(({ line }) => line < range.line).map(({ heading }) => ({
      line: heading,
      end: heading,
    }));
    kept.push(range, ...titles);
  }
  const distinct = kept.sort((a, b) => a.line - b.line || b.end - a.end)
    .filter((range, at) => !kept.slice(0, at).some((earlier) => overlap(earlier, range)));
  const length = distinct.map((range) => textOf(lines, range)).join("").length;
  return length <= text.length * MOST_KEPT.share ? distinct : null;
}

function joined(parent: Section, first: Movable, next: Movable): Movable {
  const sections = [...first.sections, ...next.sections];
  const titles = sections.map(({ title }) => title);
  return {
    ...first,
    end: next.end,
    sections,
    subject: `"${titles[0]}" to "${titles.at(-1)}"`,
    reason: {
      ...first.reason,
      names: [...sections.length === parent.children.length ? namesOf(parent) : [], ...namesOf(sections[0]!)],
      when: `when the task involves ${parent.title}: ${titles.join(", ")}`,
    },
  };
}

/** The largest sections under this one that can go. */
export function movablesUnder(source: Source, parent: Section): Movable[] {
  const isSmall = (range: Lines): boolean => estimateTokens(textOf(source.lines, range)) < OWN_FILE_TOKENS;
  const isPlain = ({ reason, kept }: Movable): boolean => reason.kind === "reference" && kept.length === 0;
  const movables: Movable[] = [];
  for (const [at, section] of parent.children.entries()) {
    const reason = reasonToMove(source, section);
    const kept = reason && keptOf(source, section, reason);
    if (!reason || !kept) {
      // The parts of one procedure, or the rules of one folder, belong together.
      if (!reason || reason.kind === "reference") movables.push(...movablesUnder(source, section));
      continue;
    }
    const { line, end, title } = section;
    const movable = { line, end, subject: `"${title}"`, reason, sections: [section], kept };
    const last = movables.at(-1);
    const follows = last && last.sections.at(-1) === parent.children[at - 1] &&
      !/[^\s-]/.test(textOf(source.lines, { line: last.end + 1, end: line - 1 }));
    if (follows && !isTop(parent) && [last, movable].every(isPlain) && [last, movable].some(isSmall)) {
      movables[movables.length - 1] = joined(parent, last, movable);
    } else movables.push(movable);
  }
  return movables;
}

/** A line with no heading would read as part of the section above, so what is left has one. */
function leftOf({ lines }: Source, { sections, kept }: Movable, pointer: string): string {
  const [heading, ...rest] = kept.map((range) => textOf(lines, range));
  const title = sections[0] && `${"#".repeat(sections[0].depth)} ${sections.map(({ title }) => title).join(", ")}`;
  const parts = heading ? [heading, pointer, ...rest] : pointer ? [title, pointer] : [];
  return parts.filter(Boolean).map((part) => `${part}\n`).join("\n");
}

/** A heading or a lead-in, which both files need. */
function isIntroduction(text: string): boolean {
  return !text.includes("\n") && (headingOf(text) !== null || isLeadIn(text));
}

/** Null where no place would keep it reachable, or the saving is too small. */
export async function moveOf(source: Source, movable: Movable, places: Places): Promise<Proposal | null> {
  const { lines } = source;
  const { line, end, subject, reason, kept } = movable;
  const text = textOf(lines, movable);
  const saving = estimateTokens(text) - estimateTokens(leftOf(source, movable, "") + reason.when);
  if (saving < LEAST_TOKENS[reason.kind]) return null;
  const rest = lines.slice(line - 1, end).filter((_, at) =>
    !kept.some((one) => overlap(one, { line: line + at, end: line + at }))
  );
  const place = await places.find(source, { ...reason, when: withTerms(reason, rest.join("\n")) });
  if (!place) return null;
  const to = displayPath(places.input.harness.dir, place.path);
  const staying = kept.filter((range) => !isIntroduction(textOf(lines, range))).map(({ line, end }) => ({ line, end }));
  const stays = staying.length > 0 ? ` What must always load (${count(staying.length, "passage")}) stays here.` : "";
  return {
    kind: "move",
    message: `${subject} ${reason.evidence}.`,
    remedy: `Move it to ${to}, ${place.what} that is read only when it is needed.${stays}`,
    added: place.tokens,
    change: {
      action: "move",
      line,
      end,
      to,
      head: place.head ?? "",
      text: `${relink(text, dirname(source.path), dirname(place.path))}\n`,
      leave: leftOf(source, movable, place.pointer || (kept.length > 0 ? `The rest is in \`${to}\`.` : "")),
      ...staying.length > 0 && { staying },
    },
  };
}
