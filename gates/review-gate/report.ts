import { excerpt, plainText } from "../../core/base/text.ts";

export interface Report {
  critical: string[];
  /** Whether it reaches a verdict. One that was cut short clears nothing. */
  complete: boolean;
}

const LONGEST_FINDING = 300;
const LIST_MARK = /^(?:[-+]|\d+[.)])\s/;
/** What stands before a line's first word: list marks, numbers, brackets, symbols and a label. */
const LEAD = /^[^A-Za-z]*(?:severity[^A-Za-z]*)?/i;
/** In capitals, or else set off from what follows, unlike "Critical paths are covered". */
const SEVERITY = /^(?:CRITICAL(?![\w-])|[Cc]ritical(?= ?(?:[:\]|(]|- |$)| (?:[Ff]inding|[Ii]ssue)s?:?$))/;
const OTHER_SECTION = /^(?:major|minor|verdict|summary)\b/i;
const NOTHING = /^(?:0|n\/a|no|none(?: .{0,40})?|no (?:\w+ ){0,2}(?:findings?|issues?|problems?)(?: \w+)?)[\s.)|]*$/i;
const SETTLED = /^(?:fixed|resolved)[\]):]|[[(](?:fixed|resolved)[\])]\.?$/i;

/** The words after "CRITICAL", without such a label as "findings (2):". */
function bodyOf(text: string): string {
  return text.replace(/^(?: (?:finding|issue)s?\b)?(?: ?\([1-9]\d*\))?[^\w./`]*/i, "");
}

/** Reads the reviewer's format, and the Markdown that a model dresses it in: bold, lists, tables and headings. */
export function readReport(message: string): Report {
  const critical = new Set<string>();
  let verdict: string | undefined;
  let underHeading = false;
  for (const raw of plainText(message).split("\n")) {
    const line = raw.slice(0, 4 * LONGEST_FINDING).replace(/^\* /, "- ").replaceAll("*", "").trimEnd();
    const words = line.replace(LEAD, "");
    verdict = /^verdict\W*(pass|fail)/i.exec(words)?.[1]?.toUpperCase() ?? verdict;
    let finding = "";
    if (SEVERITY.test(words)) {
      finding = bodyOf(words.slice("critical".length));
      underHeading = finding === "";
    } else if (OTHER_SECTION.test(words) || /^##? /.test(line)) underHeading = false;
    else if (underHeading && LIST_MARK.test(line)) finding = line.replace(LIST_MARK, "");
    if (finding && !NOTHING.test(finding) && !SETTLED.test(finding)) critical.add(excerpt(finding, LONGEST_FINDING));
  }
  if (verdict === "FAIL" && critical.size === 0) critical.add("The review's verdict was FAIL: see its report.");
  return { critical: [...critical], complete: verdict !== undefined };
}
