// Puts a hand-written unit back into a file that has been edited since. It has no marker, so its words identify it.
import { Refusal } from "../base/errors.ts";
import { lineKinds } from "../base/markdown.ts";
import { oneLine, plainText } from "../base/text.ts";
import type { RowOf } from "./ledger/rows.ts";
import type { Rule } from "./ledger/rule.ts";
import { knownOf, sight } from "./units/sighting.ts";
import { type Piece, splitPieces } from "./units/split.ts";
import { findBlocks } from "./blocks.ts";
import { appendBlock } from "./insert.ts";
import { insertAtPlace } from "./place.ts";
import type { RuleFile } from "./rule_files.ts";

export function notOnThisMachine({ id }: Rule): Refusal {
  return new Refusal(
    `the text of ${id} is private, so it was kept in TRIMWRIT_HOME and not in the ledger, and it is not there. ` +
      "Restore it on the machine that removed it.",
  );
}

/** Where the unit lands, and the text with it. */
export function putUnitBack(
  rule: Rule,
  { text: words, lead, place }: RowOf<"removal">,
  file: RuleFile,
  text: string,
): ["present" | "nearby" | "end", string] {
  if (words === undefined) throw notOnThisMachine(rule);
  const piecesOf = (content: string): Piece[] => splitPieces(content, findBlocks(file.path, content), () => true);
  const before = piecesOf(text);
  const { hash } = sight(file.name, [{ text: plainText(words), headings: [] }])[0]!;
  // The same words under another heading are a twin, which was there all along.
  const section = knownOf(rule)?.section;
  if (sight(file.name, before).some((unit) => unit.hash === hash && unit.section === section)) return ["present", text];
  const own = plainText(words).trimEnd();
  if (before.some(({ kin }) => kin.includes(own))) return ["present", text];

  const withLead = (lead ?? "") + words;
  const leadStands = lead !== undefined && before.some(({ headings }) => headings.at(-1) === oneLine(lead));
  const nearby = place && insertAtPlace(file.path, text, leadStands ? words : withLead, place);
  if (nearby) {
    const after = piecesOf(nearby);
    const standing = new Set(after.flatMap(({ text, kin }) => [text, ...kin]));
    const stands = ({ text, kin }: Piece): boolean =>
      standing.has(text) || (kin.length > 1 && kin.every((part) => standing.has(part)));
    const added = after.length === before.length + 1 || after.some(({ kin }) => kin.includes(own));
    const strayRow = own.startsWith("|") && after.some((piece) => piece.text === own && !piece.lead);
    if (added && !strayRow && before.every(stands)) return ["nearby", nearby];
  }
  if (!lineKinds(plainText(text).split("\n")).includes("unclosed")) return ["end", appendBlock(text, withLead)];
  throw new Refusal(`${file.name} has a code fence that never ends, and the rule would be inside it. Close it first.`);
}
