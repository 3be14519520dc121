// The lines of a rule file that say how the project is now, which are the only ones that it can disprove.
import type { Document, Fence } from "./document.ts";
import type { Cut } from "../finding.ts";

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

export interface Statement {
  document: Document;
  line: number;
  text: string;
  /** The paragraph, item or row that it is part of. In a fence, the lead-in and the comment of the line. */
  passage: string;
  /** From the outermost to the nearest. */
  headings: readonly string[];
  fence?: Fence;
}

const OPENS = /^\s*(?:$|[-*+]\s|\d+[.)]\s|[|#]|```|~~~)/;

/** Those of the project's own files. Logs of changes, plans, front matter and comments are left out. */
export function statementsOf(document: Document): Statement[] {
  if (document.piece.scope !== "project") return [];
  const lines = document.text.split("\n");
  const fences = new Map(document.fences.map((fence) => [fence.line, fence]));
  const statements: Statement[] = [];
  let headings: string[] = [];
  let isLog = false;
  for (let at = lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0; at < lines.length;) {
    const [first, fence] = [at, fences.get(at + 1)];
    const add = (text: string, line: number, passage: string): void => {
      if (isLog || text.length > LONGEST_LINE || DATED_ITEM.test(passage)) return;
      statements.push({ document, line, text, passage, headings, fence });
    };
    const level = /^#{1,6}(?=\s)/.exec(lines[at]!)?.[0].length;
    if (fence) {
      fence.lines.forEach((text, n) =>
        add(text, fence.line + 1 + n, `${fence.context}\n${/(?:^|\s)(?:#|\/\/).*/.exec(text)?.[0] ?? ""}`)
      );
      at = Math.max(fence.end, at + 1);
    } else if (lines[at]!.startsWith("<!--")) {
      while (at < lines.length && !lines[at++]!.includes("-->"));
    } else {
      if (level) {
        headings = [...headings.filter((heading) => heading.search(/[^#]/) < level), lines[at]!.slice(0, 200)];
        isLog = headings.some((heading) => LOG.test(heading) || DATE.test(heading));
      }
      do at++; while (!level && at < lines.length && at - first < 30 && !OPENS.test(lines[at]!) && !fences.has(at + 1));
      const own = lines.slice(first, at);
      const passage = own.join("\n");
      if (passage.trim() !== "") own.forEach((text, n) => add(text, first + 1 + n, passage));
    }
  }
  return statements;
}

const wordsOf = (text: string): string => text.replace(/`[^`]*`/g, " ");

/** Whether its words say that it is about the past or a plan. */
export function isOfOtherTime({ passage }: Statement): boolean {
  return OTHER_TIME.test(wordsOf(passage));
}

/** Whether the sentence that holds `word` gives an example, a condition or a thing not to do. */
export function isHypothetical({ passage, fence }: Statement, word: string): boolean {
  if (fence) return NOT_AS_FACT.test(passage);
  return passage.split(/(?<!e\.g)[.;!]\s+(?=[A-Z*`])/).some((sentence) => {
    const words = sentence.replace(/`[^`]*`/g, (span) => span.includes(word) ? word : " ");
    const at = words.indexOf(word);
    // A "never" far behind it is about something else.
    return at >= 0 &&
      NOT_AS_FACT.test(
        `${words.slice(0, at)} ${words.slice(at + word.length).split(/,| if you /)[0]!.split(/\s+/, 5).join(" ")}`,
      );
  });
}

/** The cut of an item or a row that starts with `subject` and only describes it. */
export function cutOfEntry({ document, line, text, passage, fence }: Statement, subject: string): Cut | undefined {
  if (fence || passage !== text) return undefined;
  const [, lead, rest] = /^\s*(?:[-*+]\s|\|)\s*[*`]+([^*`]+)[*`]+\s*([-:|(\u2013\u2014].*)?$/.exec(text) ??
    /^\s*\|([^|]+)(\|.*)/.exec(text) ?? [];
  if (lead?.trim().replace(/^[/@]|:$/g, "") !== subject || /`|[.;]\s+\w/.test(rest ?? "")) return undefined;
  const next = document.text.split("\n", line + 2).slice(line).find((other) => other.trim() !== "") ?? "";
  return next.search(/\S/) > text.search(/\S/) ? undefined : { action: "cut", line, end: line };
}
