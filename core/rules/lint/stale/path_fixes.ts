// The edits that mend a missing path without a person's judgement.
import { cutOfItem } from "../markdown/cuts.ts";
import type { Cut, Replace } from "../finding.ts";
import type { Claim } from "./path_claims.ts";
import type { Entry, Tree } from "../markdown/trees.ts";

/** A description that holds an order, a second sentence or other code says more than what the file is. */
const SAYS_MORE =
  /\b(?:must|never|always|should|only|not|use|run|see|keep|before|after)\b|n't|[.;!\u3002]\s*[^\s|\w]|[.;!] +\w|`|\]\(|\w\/\w/i;

const USES = new WeakMap<Tree, Map<string, number>>();

/** How often each word stands in a diagram. A box that another line names cannot go alone. */
function usesIn(tree: Tree): Map<string, number> {
  if (!USES.has(tree)) {
    const uses = new Map<string, number>();
    for (const word of tree.fence.lines.join(" ").split(/\W+/)) uses.set(word, (uses.get(word) ?? 0) + 1);
    USES.set(tree, uses);
  }
  return USES.get(tree)!;
}

export function lastLineOf({ line, children }: Entry): number {
  return children.length > 0 ? lastLineOf(children.at(-1)!) : line;
}

/** Only where the line has the old path once, so that no other text can be hit. */
export function replacement({ written, line }: Claim, to: string, lines: readonly string[]): Replace | undefined {
  if (lines[line - 1]?.split(written).length !== 2 || /[\s`"'()|]/.test(to)) return undefined;
  return { action: "replace", line, from: written, to };
}

/** The lines that are about nothing but the path. */
export function cutOf({ written, line, isSubject, drawn }: Claim, lines: readonly string[]): Cut | undefined {
  const text = lines[line - 1] ?? "";
  if (!isSubject || !text.includes(written)) return undefined;
  if (drawn?.tree.fence.language === "mermaid") {
    const id = /^\s*\w+ *--> *(\w+)\[[^\]]*\];?\s*$/.exec(text)?.[1];
    return id && usesIn(drawn.tree).get(id) === 1 ? { action: "cut", line, end: line } : undefined;
  }
  if (drawn && drawn.tree.fence.language !== "list") {
    const end = lastLineOf(drawn.entry);
    const noteGoesOn = /^[\s│|]+[^\s│|`├└+\\]/.test(lines[end] ?? "") &&
      !/^[\s│|]+(?:--|\S+(?:\/|\.\w+)(?:\s|$))/.test(lines[end]!);
    return noteGoesOn || /[\w/]\.\w|\//.test(drawn.entry.note.replace(/^\/\//, ""))
      ? undefined
      : { action: "cut", line, end };
  }
  const rest = text.slice(text.lastIndexOf(written) + written.length).replace(/^[`*)]+/, "");
  return SAYS_MORE.test(rest) ? undefined : cutOfItem(lines, line);
}
