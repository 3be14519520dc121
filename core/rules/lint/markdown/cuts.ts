// When a list item or a table row can be cut alone.
import type { Cut } from "../finding.ts";
import type { Statement } from "./statements.ts";

/** An item with a bullet, or a row. A numbered step is never cut, since the others would keep their numbers. */
const ITEM = /^(\s*)(?:[-*+] |\|)/;
const TABLE_RULE = /^[\s|:]*---/;

/** The cut of the item or row on a line, from 1. None when it goes on, has details under it, or heads a table. */
export function cutOfItem(lines: readonly string[], line: number): Cut | undefined {
  const [text = "", next = "", afterNext = ""] = lines.slice(line - 1, line + 2);
  const indent = ITEM.exec(text)?.[1];
  if (indent === undefined || TABLE_RULE.test(next)) return undefined;
  const isLast = next.trim() === "";
  const hasDetails = (isLast ? afterNext : next).search(/\S/) > indent.length;
  const goesOn = !isLast && !ITEM.test(next) && next[0] !== "#";
  return hasDetails || goesOn ? undefined : { action: "cut", line, end: line };
}

/** The cut of an item or a row that starts with `subject` and only describes it. */
export function cutOfEntry({ document, line, text, passage, fence }: Statement, subject: string): Cut | undefined {
  if (fence || passage !== text) return undefined;
  const [, lead, rest] = /^\s*(?:[-*+]\s|\|)\s*[*`]+([^*`]+)[*`]+\s*([-:|(\u2013\u2014].*)?$/.exec(text) ??
    /^\s*\|([^|]+)(\|.*)/.exec(text) ?? [];
  if (lead?.trim().replace(/^[/@]|:$/g, "") !== subject || /`|[.;]\s+\w/.test(rest ?? "")) return undefined;
  return cutOfItem(document.lines, line);
}

/** The cut lines that would leave a label, a parent item or a table's head with nothing under it. */
export function emptying(cut: ReadonlySet<number>, lines: readonly string[]): Set<number> {
  const found = new Set<number>();
  for (const first of cut) {
    const indent = ITEM.exec(lines[first - 1]!)?.[1];
    if (cut.has(first - 1) || indent === undefined) continue;
    let last = first;
    while (cut.has(last + 1)) last++;
    const isPeer = (text = ""): boolean => ITEM.exec(text)?.[1] === indent && !TABLE_RULE.test(text);
    const above = lines[first - 2]?.trim() ? lines[first - 2]! : lines[first - 3] ?? "#";
    if (isPeer(above) || isPeer(lines[last]) || above.startsWith("#")) continue;
    for (let line = first; line <= last; line++) found.add(line);
  }
  return found;
}
