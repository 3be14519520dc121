import type { Reading } from "./reading.ts";
import type { WordNode, WordPart } from "./syntax.ts";

/** A longer range stays one unknown word. */
const LONGEST_RANGE = 64;

function range(text: string): string[] | null {
  const [, from, to, by] = /^(-?\d{1,9}|[a-zA-Z])\.\.(-?\d{1,9}|[a-zA-Z])(?:\.\.-?(\d{1,9}))?$/.exec(text) ?? [];
  if (!from || !to || /\d/.test(from) !== /\d/.test(to)) return null;
  const numeric = /\d/.test(from);
  const [first, last] = numeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const step = (Number(by) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  if (length > LONGEST_RANGE) return null;
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  return Array.from({ length }, (_, at) => first + at * step)
    .map((item) => numeric ? `${item}`.padStart(width, "0") : String.fromCharCode(item));
}

/** The part's source in pieces, with each brace and comma that counts on its own. */
function tokensOf(part: WordPart): string[] {
  const split = (text: string): string[] => text.match(/\\[^]?|[{},]|[^\\{},]+/g) ?? [];
  if (part.type !== "BraceExpansion") return part.type === "Literal" ? split(part.text) : [part.text];
  return part.parts ? ["{", ...part.parts.flatMap(tokensOf), "}"] : split(part.text);
}

/** The source of each word that the braces in this one stand for. */
export function expandBraces(word: WordNode, reading: Reading): string[] {
  const product = (heads: string[], tails: string[]): string[] =>
    heads.flatMap((head) =>
      tails.map((tail) => {
        reading.spend(100 + head.length + tail.length);
        return head + tail;
      })
    );
  const open: { before: string[]; choices: string[][] }[] = [];
  let words = [""];
  for (const token of (word.parts ?? []).flatMap(tokensOf)) {
    const group = open.at(-1);
    if (token === "{") {
      open.push({ before: words, choices: [] });
      words = [""];
    } else if (group && token === ",") {
      group.choices.push(words);
      words = [""];
    } else if (group && token === "}") {
      open.pop();
      const alone = (text: string): string[] => range(text) ?? [`{${text}}`];
      words = product(group.before, group.choices.length > 0 ? [...group.choices, words].flat() : words.flatMap(alone));
    } else words = product(words, [token]);
  }
  return open.length > 0 ? [word.text] : words;
}
