import { dirname } from "@std/path";
import { estimateTokens } from "../../host/tokens.ts";
import { displayPath } from "../../store/paths.ts";
import { isLeadIn } from "../../units/wording.ts";
import type { Lines } from "../finding.ts";
import { leansOnFile, relink } from "./links.ts";
import { namesOf, type Reason, reasonToMove } from "./needs.ts";
import { isTop, overlap, type Section, textOf } from "./outline.ts";
import type { Places } from "./places.ts";
import { isDetachable, type Proposal, type Source } from "./source.ts";
import { forbidsAct, insists } from "./voice.ts";

/** A smaller saving is not worth a file. */
const LEAST_TOKENS = { folder: 30, job: 30, reference: 150 };
/** Neighbours under one heading share a file until it has this many. */
const OWN_FILE_TOKENS = 400;

/** Lines that go to one file together. */
export interface Parcel extends Lines {
  /** For the message: `"Releasing"`. */
  subject: string;
  reason: Reason;
  /** The section that it is taken from. */
  parent: Section;
  /** The sections that it consists of, when it is whole ones. */
  sections: Section[];
}

/** The rules in the lines that have to load in every session. */
function standingRules({ document, lines, safety }: Source, range: Lines, { kind }: Reason): Lines[] {
  const stands = kind === "reference" ? insists : forbidsAct;
  return document.rules.filter((rule) => overlap(rule, range))
    .filter((rule) => safety.includes(rule) || stands(textOf(lines, rule)));
}

export function canMove(source: Source, range: Lines, reason: Reason): boolean {
  return isDetachable(source, range) && !leansOnFile(textOf(source.lines, range)) &&
    standingRules(source, range, reason).length === 0;
}

function joined(first: Parcel, next: Parcel): Parcel {
  const sections = [...first.sections, ...next.sections];
  const titles = sections.map(({ title }) => title);
  const { parent } = first;
  return {
    ...first,
    end: next.end,
    sections,
    subject: `"${titles[0]}" to "${titles.at(-1)}"`,
    reason: {
      kind: "reference",
      names: [...sections.length === parent.children.length ? namesOf(parent) : [], ...namesOf(sections[0]!)],
      when: `when the task involves ${parent.title}: ${titles.join(", ")}`,
      evidence: "is reference: its prose describes, and orders next to nothing",
    },
  };
}

/** The largest sections under this one that can go. */
export function parcelsUnder(source: Source, parent: Section): Parcel[] {
  const isSmall = (range: Lines): boolean => estimateTokens(textOf(source.lines, range)) < OWN_FILE_TOKENS;
  const parcels: Parcel[] = [];
  for (const [at, section] of parent.children.entries()) {
    const reason = reasonToMove(source, section);
    if (!reason || !canMove(source, section, reason)) {
      parcels.push(...parcelsUnder(source, section));
      continue;
    }
    const { line, end, title } = section;
    const parcel = { line, end, subject: `"${title}"`, reason, parent, sections: [section] };
    const last = parcels.at(-1);
    const follows = last && last.sections.at(-1) === parent.children[at - 1] &&
      !/[^\s-]/.test(textOf(source.lines, { line: last.end + 1, end: line - 1 }));
    const alike = follows && !isTop(parent) && last.reason.kind === "reference" && reason.kind === "reference";
    if (alike && (isSmall(last) || isSmall(parcel))) parcels[parcels.length - 1] = joined(last, parcel);
    else parcels.push(parcel);
  }
  return parcels;
}

/** The move of a parcel, or null where no place would keep it reachable, or the saving is too small. */
export async function moveOf(source: Source, parcel: Parcel, places: Places, dir: string): Promise<Proposal | null> {
  const { document, lines } = source;
  const { line, end, subject, reason, parent, sections } = parcel;
  const text = textOf(lines, parcel);
  if (estimateTokens(text) - estimateTokens(reason.when) < LEAST_TOKENS[reason.kind]) return null;
  const place = await places.find(document, reason);
  if (!place) return null;
  const to = displayPath(dir, place.path);
  const announced = parent.body.length > 0 && isLeadIn(parent.body.at(-1)!.words) && parent.children[0] === sections[0];
  const pointer = place.pointer || (announced ? `See \`${to}\`.` : "");
  // A line without its heading would read as part of the section above.
  const heading = pointer && sections.length > 0
    ? `${"#".repeat(sections[0]!.depth)} ${sections.map(({ title }) => title).join(", ")}\n\n`
    : "";
  return {
    kind: "move",
    message: `${subject} ${reason.evidence}.`,
    remedy: `Move it to ${to}, ${place.what} that is read only ${reason.kind === "folder" ? "there" : "when needed"}.`,
    added: place.tokens,
    change: {
      action: "move",
      line,
      end,
      to,
      head: place.head,
      text: `${relink(text, dirname(document.piece.path), dirname(place.path))}\n`,
      leave: pointer && `${heading}${pointer}\n`,
    },
  };
}
