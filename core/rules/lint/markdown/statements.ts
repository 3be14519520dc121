// The lines of a rule file that say how the project is now, which are the only ones that it can disprove.
import { FENCE_MARK, LIST_ITEM, splitFrontMatter } from "../../../base/markdown.ts";
import type { Document, Fence, Heading } from "./document.ts";

const LOG =
  /change ?log|history|release notes|recent (?:changes|updates)|migrati|roadmap|planned|future|deprecated|removed|变更|更新日志|変更履歴/i;
const DATE = /\b20\d\d[-/.年]\d\d?[-/.月]\d\d?/;
const DATED_ITEM = new RegExp(`^[\\s|*_[(+-]*${DATE.source}`);
const OTHER_TIME = new RegExp(
  "\\b(?:formerly|previously|used to|no longer|removed|deleted|dropped|renamed|replace[sd]|retired|deprecated|legacy|" +
    "old|was|were|gone|planned|not yet|will be|todo|upcoming)\\b",
  "i",
);
const NOT_AS_FACT = /\b(?:e\.g|examples?|such as|never|not|no|avoid|instead|rather than|bad|wrong|if)\b|n['’]t\b|❌/i;
const LONGEST_LINE = 5000;
const LONGEST_PASSAGE = 30;

export interface Statement {
  document: Document;
  line: number;
  text: string;
  /** The paragraph, item or row that it is part of. In a fence, the lead-in and the comment of the line. */
  passage: string;
  /** From the outermost to the nearest. */
  headings: readonly Heading[];
  fence?: Fence;
}

const opensBlock = (line: string): boolean => [/^\s*(?:$|[|#])/, LIST_ITEM, FENCE_MARK].some((it) => it.test(line));

/** Those of the project's own files. Logs of changes, plans, front matter and comments are left out. */
export function statementsOf(document: Document): Statement[] {
  if (document.piece.scope !== "project") return [];
  const { lines } = document;
  const fences = new Map(document.fences.map((fence) => [fence.line, fence]));
  const statements: Statement[] = [];
  for (let at = splitFrontMatter(document.text).headLines; at < lines.length;) {
    const [first, fence, headings] = [at, fences.get(at + 1), document.headings[at]!];
    const isLog = headings.some(({ text }) => LOG.test(text) || DATE.test(text));
    const add = (text: string, line: number, passage: string): void => {
      if (isLog || text.length > LONGEST_LINE || DATED_ITEM.test(passage)) return;
      statements.push({ document, line, text, passage, headings, fence });
    };
    if (fence) {
      fence.lines.forEach((text, n) =>
        add(text, fence.line + 1 + n, `${fence.context}\n${/(?:^|\s)(?:#|\/\/).*/.exec(text)?.[0] ?? ""}`)
      );
      at = Math.max(fence.end, at + 1);
    } else if (lines[at]!.startsWith("<!--")) {
      while (at < lines.length && !lines[at++]!.includes("-->"));
    } else {
      const last = Math.min(lines.length, first + (headings.at(-1)?.line === first + 1 ? 1 : LONGEST_PASSAGE));
      do at++; while (at < last && !opensBlock(lines[at]!) && !fences.has(at + 1));
      const own = lines.slice(first, at);
      const passage = own.join("\n");
      if (passage.trim() !== "") own.forEach((text, n) => add(text, first + 1 + n, passage));
    }
  }
  return statements;
}

/** Whether its words say that it is about the past or a plan. */
export function isOfOtherTime({ passage }: Statement): boolean {
  return OTHER_TIME.test(passage.replace(/`[^`]*`/g, " "));
}

/** Whether it says of `word` how things are now. */
export function statesAsFact(statement: Statement, word: string): boolean {
  return !isOfOtherTime(statement) && !isHypothetical(statement, word);
}

/** Whether the sentence that holds `word` gives an example, a condition or a thing not to do. */
export function isHypothetical({ passage, fence }: Statement, word: string): boolean {
  if (fence) return NOT_AS_FACT.test(passage);
  return passage.split(/(?<!e\.g)[.;!]\s+(?=[A-Z*`])/).some((sentence) => {
    const words = sentence.replace(/`[^`]*`/g, (span) => span.includes(word) ? word : " ");
    const at = words.indexOf(word);
    // A "never" far behind it is about something else.
    const after = words.slice(at + word.length).split(/,| if you /)[0]!.split(/\s+/, 5).join(" ");
    return at >= 0 && NOT_AS_FACT.test(`${words.slice(0, at)} ${after}`);
  });
}
