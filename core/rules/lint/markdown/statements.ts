// The lines of a rule file that say how the project is now, which are the only ones that it can disprove.
import { FENCE_MARK, headingOf, LIST_ITEM } from "../../../base/markdown.ts";
import type { Document, Fence } from "./document.ts";

const LOG =
  /change ?log|history|release notes|recent (?:changes|updates)|migrati|roadmap|planned|future|deprecated|removed|变更|更新日志|変更履歴/i;
const DATE = /\b20\d\d[-/.年]\d\d?[-/.月]\d\d?/;
const DATED_ITEM = new RegExp(`^[\\s|*_[(+-]*${DATE.source}`);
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

const opensBlock = (line: string): boolean => [/^\s*(?:$|[|#])/, LIST_ITEM, FENCE_MARK].some((it) => it.test(line));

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
    const level = headingOf(lines[at]!)?.level;
    if (fence) {
      fence.lines.forEach((text, n) =>
        add(text, fence.line + 1 + n, `${fence.context}\n${/(?:^|\s)(?:#|\/\/).*/.exec(text)?.[0] ?? ""}`)
      );
      at = Math.max(fence.end, at + 1);
    } else if (lines[at]!.startsWith("<!--")) {
      while (at < lines.length && !lines[at++]!.includes("-->"));
    } else {
      if (level) {
        headings = [
          ...headings.filter((heading) => heading.search(/[^#]/) < level),
          lines[at]!.trimStart().slice(0, 200),
        ];
        isLog = headings.some((heading) => LOG.test(heading) || DATE.test(heading));
      }
      do at++; while (!level && at < lines.length && at - first < 30 && !opensBlock(lines[at]!) && !fences.has(at + 1));
      const own = lines.slice(first, at);
      const passage = own.join("\n");
      if (passage.trim() !== "") own.forEach((text, n) => add(text, first + 1 + n, passage));
    }
  }
  return statements;
}
