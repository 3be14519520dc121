// Sections that are about nothing but agents and files that a commit has removed.
import { FENCE_MARK } from "../../../base/markdown.ts";
import { count, excerpt } from "../../../base/text.ts";
import type { Node } from "../../units/nodes.ts";
import { cut, type Finding, type Lines, overlap } from "../finding.ts";
import { spansIn, textOf } from "../markdown/document.ts";
import { insists, isEnglish, orders, plainSentences } from "./orders.ts";
import { isTop, type Section, within } from "./outline.ts";
import { isDetachable, type Proposal, type Source } from "./source.ts";

const FEWEST = 2;
/** The rest may introduce or explain them, if it orders nothing and names no code. */
const LEAST_SHARE = 0.7;

/** Of a thing that was removed, and has no successor. */
function isRemoval({ kind, message, remedy }: Finding): boolean {
  return (kind === "missing-agent" || kind === "missing-path") && / removed /.test(message) &&
    !remedy.startsWith("If it is now");
}

/** The passages of a node that each have to name something that is gone: a table's rows, a diagram's boxes, or all of it. */
function passagesOf(lines: readonly string[], node: Node): Lines[] {
  const rows = lines.slice(node.line - 1, node.end).map((text, at) => ({ text, line: node.line + at }));
  const first = rows[0]!.text;
  let own: typeof rows = [];
  if (/mermaid/.test(first)) own = rows.filter(({ text }) => /\w[[({]/.test(text));
  else if (FENCE_MARK.test(first)) own = rows.slice(1, -1).filter(({ text }) => /\w/.test(text));
  else if (first.startsWith("|")) own = rows.slice(2);
  return own.length > 0 ? own.map(({ line }) => ({ line, end: line })) : [{ line: node.line, end: node.end }];
}

/** The largest such sections, each as one cut. `findings` are the file's. */
export function allGone(source: Source, findings: readonly Finding[]): Proposal[] {
  const { lines, safety, sections } = source;
  const removals = findings.filter(isRemoval);
  const removalsIn = (range: Lines): Finding[] =>
    removals.filter(({ line, end = line }) => overlap({ line, end }, range));
  const isDead = (node: Node): boolean =>
    passagesOf(lines, node).every((passage) => {
      const [text, said] = [textOf(lines, passage), removalsIn(passage).map(({ message }) => message).join(" ")];
      const saysMore = insists(text) || plainSentences(text).slice(1).some(orders);
      return said !== "" && !saysMore && spansIn(text).every((span) => said.includes(span.replace(/^[/@]|\/$/g, "")));
    });
  const cutsIn = (section: Section): Proposal[] => {
    const things = new Set(removalsIn(section).map(({ message }) => message));
    if (things.size < FEWEST) return [];
    const nodes = within(section).flatMap(({ body }) => body);
    const wordsOf = (some: Node[]): string => some.map((node) => textOf(lines, node)).join("\n\n");
    const rest = wordsOf(nodes.filter((node) => !isDead(node)));
    const isWhole = !isTop(section) && rest.length <= wordsOf(nodes).length * (1 - LEAST_SHARE) &&
      !/`|\]\(|^\|/m.test(rest) && isEnglish(rest) && !plainSentences(rest).some(orders) &&
      isDetachable(source, section) && !safety.some((rule) => overlap(rule, section));
    if (!isWhole) return section.children.flatMap(cutsIn);
    const [first] = things;
    const message = `"${excerpt(section.title, 60)}" is about ${count(things.size, "thing")} that are gone. ${first}`;
    return [{ kind: "all-gone", message, remedy: "Delete the section.", change: cut(section) }];
  };
  return cutsIn(sections[0]!);
}
