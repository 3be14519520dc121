// What each file of a harness costs, and each section of it.
import { count } from "../../base/text.ts";
import type { LoadedPiece } from "../../host/harness/piece.ts";
import { ruleTokens } from "../../host/rule_tokens.ts";
import type { FreeStep } from "../../measure/trim/free_step.ts";
import { findSections } from "../inventory/sections.ts";
import { sumOf } from "@std/collections/sum-of";

/** A file with its sections, or all the skills, commands or agents with a part for each. Tokens are estimates. */
export interface Cost {
  name: string;
  always: boolean;
  tokens: number;
  parts: { name: string; tokens: number; line?: number; end?: number }[];
}

function sectionsOf({ path, cutAt }: LoadedPiece, whole: readonly string[]): Cost["parts"] {
  const lines = cutAt ? whole.slice(0, cutAt - 1) : whole;
  const sections = findSections(path, lines.join("\n"));
  const opening = { heading: "Before the first section", start: 1, end: (sections[0]?.start ?? 1) - 1 };
  return [opening, ...sections].map(({ heading: name, start: line, end }) => (
    { name, line, end, tokens: ruleTokens(lines.slice(line - 1, end).join("\n")) }
  )).filter(({ tokens }) => tokens > 0);
}

/** What loads on every request comes first, and then the largest. */
export function costsOf(free: FreeStep): Cost[] {
  const { pieces, others } = free.harness;
  const isListed = ({ kind }: LoadedPiece): boolean => ["skill", "command", "agent"].includes(kind);
  const files = [...pieces, ...others].filter((piece) => !isListed(piece)).map((piece): Cost => {
    const { name, always, tokens } = piece;
    return { name, always, tokens, parts: sectionsOf(piece, free.linesOf(name)) };
  });
  const listed = Map.groupBy(pieces.filter((piece) => isListed(piece) && piece.always), ({ kind }) => kind);
  const lists = [...listed].map(([kind, group]): Cost => ({
    name: count(group.length, `${kind} description`),
    always: true,
    tokens: sumOf(group, ({ tokens }) => tokens),
    parts: group.map(({ name, tokens }) => ({ name, tokens })),
  }));
  return [...files, ...lists].sort((a, b) => +b.always - +a.always || b.tokens - a.tokens);
}
