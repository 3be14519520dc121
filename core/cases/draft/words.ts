import { stem } from "porter2";
import { wordSet } from "../../base/prose/words.ts";

const SEGMENTER = new Intl.Segmenter("en", { granularity: "word" });

export const NEGATIONS: ReadonlySet<string> = wordSet("not no never avoid without stop");

/** Words that any request or rule may hold, whatever it is about. */
const COMMON = wordSet(`
  a an the this that these those it its i me my we us our you your they them their there here
  is are was were be been am do does did have has had can could will would should must may
  and or but so if when while then than as of in on at to for from with by into about how what which
  all any some each every always ever only just also very please sure instead rather
  use using used write writing give giving make making add adding include including put keep run running prefer
`);

/** Lower-case words, in any script. `don't` is `do not`. */
export function words(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase().replace(/n['\u2019]t\b|(?<=\bdo)nt\b|(?<=\bcan)not\b/g, " not")
    .replace(/['\u2019](?:s|m|re|ve|ll|d)\b/g, "");
  // The segmenter slows down on long input, and is needed only for scripts that put no space between words.
  return (plain.match(/[\p{L}\p{M}\p{N}]{1,200}/gu) ?? []).flatMap((run) =>
    /^[a-z\d]+$/.test(run) ? run : [...SEGMENTER.segment(run)].map(({ segment }) => segment)
  );
}

/** The stems of the words that say what a text is about. */
export function terms(all: readonly string[]): Set<string> {
  return new Set(all.filter((word) => !COMMON.has(word) && !NEGATIONS.has(word)).map((word) => stem(word)));
}

export function sentences(text: string): string[] {
  return text.split(/(?<=[.!?])\s|[\n\u3002]/).map((sentence) => sentence.trim()).filter(Boolean);
}

/** How many members two sets have in common. */
export function shared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((member) => b.has(member)).length;
}
