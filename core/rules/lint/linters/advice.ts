// A project's rules, each with the files that it is about.
import { FENCE_MARK, LIST_ITEM } from "../../../base/markdown.ts";
import { oneLine } from "../../../base/text.ts";
import { readHead } from "../../../host/harness/harness.ts";
import type { Document, WrittenRule } from "../markdown/document.ts";
import type { Repository } from "../project/repository.ts";
import { GO, PYTHON, SCRIPT } from "./config.ts";
import type { Scope } from "./linters.ts";

export interface Advice {
  document: Document;
  rule: WrittenRule;
  scope: Scope;
  /** Its headings and the line that leads its list, which may narrow it or turn it round. */
  context: string;
  /** Deleting its lines leaves the lines around it as they were meant. */
  standsAlone: boolean;
}

const LANGUAGES: [RegExp, RegExp][] = [
  [/\b(?:typescript|javascript|tsx?|jsx?|react)\b/i, SCRIPT],
  [/\b(?:python|py)\b/i, PYTHON],
  [/\b(?:Go|[Gg]olang)\b/, GO],
];
/** Text that none of these linters reads. */
const OTHER_TEXT =
  /\b(?:ya?ml|jsx|json|sql|markdown|md|s?css|html|shell|bash|makefiles?|commits?|docs|documentation|prose|writing|responses?|rust|swift|java|ruby|php|generated|examples?|snippets?|templates?)\b/i;
const QUALIFIES = /^\W*(?:except|exception|unless|but|however|instead|otherwise|this|that|it)\b/i;

/** What a list of things to avoid is headed with. */
export const DISOWNS =
  /\b(?:never|not|don['\u2019]?ts?|avoid|anti-?patterns?|bad|wrong|forbidden|banned|prohibited|deprecated|legacy|old|mistakes|pitfalls)\b|❌/i;

const indentOf = (row: string): number => row.length - row.trimStart().length;

/** The item that holds this one, or the line before its list. */
function leadOf(rows: string[], at: number): string {
  if (!LIST_ITEM.test(rows[at]!)) return "";
  const depth = indentOf(rows[at]!);
  return rows.slice(Math.max(0, at - 200), at)
    .findLast((row) => row.trim() && (indentOf(row) < depth || (indentOf(row) === 0 && !LIST_ITEM.test(row)))) ?? "";
}

/** The items of a unit that holds a list, and else the unit. */
function partsOf(unit: WrittenRule, rows: string[]): WrittenRule[] {
  const own = rows.slice(unit.line - 1, unit.end);
  const fence = own.findIndex((row) => FENCE_MARK.test(row));
  const starts = own.flatMap((row, at) => at === 0 || LIST_ITEM.test(row) ? [at] : []);
  if (starts.length === 1) return [unit];
  return starts.flatMap((start, n) => {
    const part = own.slice(start, starts[n + 1]);
    if (fence !== -1 && start + part.length > fence) return [];
    const text = oneLine(part.join(" ").replace(LIST_ITEM, ""));
    const line = unit.line + start;
    return [{ ...unit, line, end: line + part.findLastIndex((row) => row.trim()), text }];
  });
}

export function adviceIn(document: Document, repository: Repository): Advice[] {
  const from = repository.pathOf(document.folder);
  if (document.piece.scope !== "project" || from === null) return [];
  const rows = document.lines;
  const { paths } = readHead(document.text);
  const units = new Set(document.rules);
  return document.rules.flatMap((unit) => partsOf(unit, rows)).flatMap((rule): Advice[] => {
    const [first, lead] = [rows[rule.line - 1] ?? "", leadOf(rows, rule.line - 1)];
    const next = rows.slice(rule.end, rule.end + 3).find((row) => row.trim()) ?? "";
    // A title names the project or the file.
    const context = [...rule.headings.filter((heading) => !/\.md\b/.test(heading)), lead.replace(/^#.*/, "")]
      .join("\n").slice(-1000);
    const hasDetails = LIST_ITEM.test(first) && indentOf(next) > indentOf(first);
    if (hasDetails || OTHER_TEXT.test(context) || QUALIFIES.test(next) || rule.text.length > 1000) return [];
    const about = `${context}\n${rule.text}`;
    const named = LANGUAGES.filter(([name]) => name.test(about));
    const top = from && `${from}/`;
    const inner = /(?:^|[\s`(])((?:[\w.-]+\/)+)(?:\*\*)?(?=[\s`),.:]|$)/.exec(about)?.[1] ?? "";
    const scope = {
      folder: top + inner.replace(/^\.\//, ""),
      language: named.length === 1 ? named[0]![1] : null,
      paths,
      tests: /\b(?:tests?|testing|specs?)\b/i.test(about),
    };
    const goesOn = FENCE_MARK.test(next) || next.startsWith("<!--") || indentOf(next) > indentOf(first);
    const endsList = lead !== "" && !lead.startsWith("#") &&
      !(LIST_ITEM.test(next) && indentOf(next) === indentOf(first));
    const standsAlone = units.has(rule) && !goesOn && !endsList && !/^\s*(?:\d|\|)/.test(first);
    return [{ document, rule, scope, context, standsAlone }];
  });
}
