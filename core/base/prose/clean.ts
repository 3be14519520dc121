// Takes out of a Markdown message what its author does not say in their own voice.
import { lineKinds } from "../markdown.ts";
import { attempt } from "../errors.ts";
import { plainText } from "../text.ts";

/** What stands for an inline code span and for a quotation in cleaned prose. Each is one word to `wordsOf`. */
export const CODE = "[code]";
const QUOTE = "[quote]";

/** Gets a span's content, without its delimiters, and returns what stands for the whole span. */
type Replacer = (content: string) => string;

function linesOf(text: string): string[] {
  return plainText(text).split("\n");
}

/** Each fenced block, closed or not, becomes one empty line. Line ends become LF. */
export function withoutFences(text: string): string {
  const lines = linesOf(text);
  if (!text.includes("```") && !text.includes("~~~")) return lines.join("\n");
  const kinds = lineKinds(lines);
  const opens = (at: number): boolean => at === 0 || kinds[at - 1] === "prose";
  return lines.flatMap((line, at) => kinds[at] === "prose" ? [line] : opens(at) ? [""] : []).join("\n");
}

/** Lines that start with `>` become empty. */
export function withoutBlockQuotes(text: string): string {
  const isQuoted = (line: string): boolean => line.includes(">") && /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?>/.test(line);
  return linesOf(text).map((line) => isQuoted(line) ? "" : line).join("\n");
}

/** No span reaches over a blank line or into another list item, so a stray delimiter hides little. */
function byBlock(text: string, change: (block: string) => string): string {
  return text.split(/(?=\n[ \t]*(?:\r?\n|[-*+] |\d+[.)] ))/).map(change).join("");
}

/** Replaces inline code: what lies between two runs of as many backticks. */
export function replaceCodeSpans(text: string, replace: Replacer = () => CODE): string {
  if (!text.includes("`")) return text;
  return byBlock(text, (block) => {
    const parts = block.split(/(`+)/);
    const lastOf = new Map(parts.map((part, at) => [part, at]));
    let kept = "";
    for (let at = 0; at < parts.length; at++) {
      const part = parts[at]!;
      const end = at % 2 === 1 && lastOf.get(part)! > at ? parts.indexOf(part, at + 1) : at;
      kept += end === at ? part : replace(parts.slice(at + 1, end).join(""));
      at = end;
    }
    return kept;
  });
}

/** A mark that touches a letter or digit on its outer side is an apostrophe or a unit, as in `it's` and `27"`. */
const QUOTATION = new RegExp(
  [
    /“[^“”]*”|«[^«»]*»/,
    /(?<![\wÀ-ÿ])"[^"\s][^"]*"/,
    /(?<![\wÀ-ÿ\]])['‘][^\s'‘’](?:[^'‘’\n]|(?<=[\wÀ-ÿ])['’](?=[\wÀ-ÿ])){0,400}['’](?![\wÀ-ÿ])/,
  ].map(({ source }) => source).join("|"),
  "g",
);

/** Much quicker to compile than `QUOTATION`, which needs one. */
const OPENING_MARK = /[“«"‘]|(?:^|\W)'/;

/** Replaces what is in straight, curly or French quotation marks. By default a quotation keeps its closing full stop. */
export function replaceQuotations(
  text: string,
  replace: Replacer = (content) => /[.!?]$/.test(content) ? `${QUOTE}.` : QUOTE,
): string {
  if (!OPENING_MARK.test(text)) return text;
  return byBlock(text, (block) => block.replace(QUOTATION, (quoted) => replace(quoted.slice(1, -1).trim())));
}

/** The text without code, block quotes and quotations. */
export function cleanProse(text: string): string {
  return replaceQuotations(replaceCodeSpans(withoutBlockQuotes(withoutFences(text))));
}

/** Whether the whole text is a JSON object or array. */
export function isJsonDocument(text: string): boolean {
  const trimmed = text.trim();
  if (!/^[[{]/.test(trimmed)) return false;
  return attempt(() => JSON.parse(trimmed)) !== undefined;
}
