// Marker pairs that a merge or an edit has broken, so that a block no longer says where its rule ends.
import { lineKinds } from "../../base/markdown.ts";
import { oneLine, plainText } from "../../base/text.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { isActive, type Rule } from "../ledger/rule.ts";
import { type Fault, type Lines, overlap } from "../lint/finding.ts";
import { realPath, userPath } from "../../base/store/paths.ts";
import { editsAmong } from "../units/similarity.ts";
import type { Block } from "./blocks.ts";
import { isEndMarker } from "./markers.ts";
import { recordedBlocks, type RuleFile } from "./rule_files.ts";

/** The words of a rule, whatever their bullet, wrapping, emphasis or letter case. */
export function bareWords(text: string): string {
  return oneLine(text.replace(/^[ \t]*(?:[-*+]|\d+[.)]) /gm, "").replaceAll("*", "")).toLowerCase();
}

function ownWords(text: string): string[] {
  return text.split("\n").map(bareWords).filter(Boolean);
}

/** The live rules that were written into this file and whose words, or an edit of them, stand under no marker of theirs. */
export function unmarkedRules({ root, rules }: Ledger, file: RuleFile): (Lines & { rule: Rule })[] {
  const marked = new Set(file.blocks.map(({ rule }) => rule));
  const lost = rules.filter((rule) =>
    isActive(rule) && rule.origin !== "adopted" && rule.text && rule.target && !marked.has(rule.id) &&
    realPath(userPath(root.dir, rule.target)) === realPath(file.path)
  );
  if (lost.length === 0) return [];
  const recorded = new Map(rules.map(({ id, text }) => [id, ownWords(text ?? "")]));
  const lines = plainText(file.text).split("\n").map((text, at) => ({ text: bareWords(text), line: at + 1 }));
  // A line of another rule's own words is that rule's, however alike the two are.
  for (const { rule, line, end } of file.blocks) {
    for (const one of lines.slice(line - 1, end)) {
      if (one.line === line || recorded.get(rule)?.includes(one.text)) one.text = "";
    }
  }
  const editsOf = editsAmong(lines);
  return lost.flatMap((rule) => {
    const first = ownWords(rule.text!)[0] ?? "";
    const at = lines.find(({ text }) => text !== "" && text.includes(first)) ?? editsOf(first)[0]?.item;
    return at ? { rule, line: at.line, end: at.line + rule.text!.split("\n").length - 1 } : [];
  });
}

/** The rules with this block's id, in its order, when git has made one block of theirs and nothing else is in it. */
export function fusedRules({ rules }: Pick<Ledger, "rules">, block: Block): Rule[] {
  const namesakes = rules.filter((rule) => rule.id === block.rule && isActive(rule) && rule.text);
  if (namesakes.length < 2 || namesakes.some(({ text }) => text === block.text)) return [];
  const lines = ownWords(block.text);
  const inside = namesakes.filter(({ text }) => ownWords(text!).every((line) => lines.includes(line)));
  const known = new Set(inside.flatMap(({ text }) => ownWords(text!)));
  if (inside.length < 2 || !lines.every((line) => known.has(line))) return [];
  const place = ({ text }: Rule): number => Math.max(...ownWords(text!).map((line) => lines.indexOf(line)));
  return inside.sort((a, b) => place(a) - place(b));
}

/** Each place in a file where the markers do not pair up. */
export function brokenMarkers(ledger: Ledger, file: RuleFile): (Lines & Fault)[] {
  const unmarked = unmarkedRules(ledger, file);
  const inBlocks = recordedBlocks(ledger, file).flatMap((block) => {
    const { rule, line, end } = block;
    if (fusedRules(ledger, block).length > 0) {
      const message = `A merge has made one block of two rules that are both ${rule}.`;
      return { line, end, message, remedy: "Run trimwrit doctor --fix." };
    }
    const other = unmarked.find((one) => overlap(block, { line: one.line, end: one.line }));
    if (!other) return [];
    const message = `The block of ${rule}, lines ${line} to ${end}, also holds the words of ${other.rule.id}.`;
    const remedy =
      `Put back the end marker of ${rule}, and the start marker of ${other.rule.id} above line ${other.line}.`;
    return { line, end, message, remedy };
  });
  if (!file.text.includes("/trimwrit")) return inBlocks;
  const lines = plainText(file.text).split("\n");
  const kinds = lineKinds(lines);
  const closers = new Set(file.blocks.map(({ end }) => end));
  const strays = lines.flatMap((text, at) => {
    if (kinds[at] !== "prose" || !isEndMarker(text) || closers.has(at + 1)) return [];
    const own = unmarked.find(({ end }) => end === at);
    return {
      line: own?.line ?? at + 1,
      end: at + 1,
      message: `The end marker on line ${at + 1} has no start marker.`,
      remedy: own ? `Put back the start marker of ${own.rule.id}.` : "Put the start marker back, or take this one out.",
    };
  });
  return [...inBlocks, ...strays];
}
