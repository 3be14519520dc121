// Text to search terms.
import { stem } from "porter2";

/** Words of grammar, which say nothing about a subject. */
const STOP_WORDS = new Set(
  (`a about above after again all also am an and any are aren as at be because been before being below between both but
  by can cannot could couldn did didn do does doesn doing don down during each etc few for from further had has hasn have
  haven having he her here him his how i if in into is isn it its itself just ll me more most much must my no nor not of
  off on once only onto or other our out over own re same shall she should shouldn so some such than that the their them
  then there these they this those through to too under until up us ve very via was wasn we were what when where whether
  which while who whom why will with within without won would you your`).split(/\s+/),
);

/** Anything longer is a hash or encoded data. */
const LONGEST_WORD = 40;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_WORD = /[A-Za-z0-9]+/g;
const HUMP = /(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/** Scripts that put no space between words are searched by pairs of characters. */
function spellings(word: string): string[] {
  return word.split(/([\u3040-\u30ff\u3400-\u9fff]+)/).flatMap((run, at) => {
    if (at % 2 === 1) {
      return Array.from({ length: Math.max(1, run.length - 1) }, (_, from) => run.slice(from, from + 2));
    }
    if (run.length > LONGEST_WORD) return [];
    const parts = run.split(HUMP);
    return parts.length > 1 ? [run, ...parts] : parts;
  });
}

/** The stems of a text, in order. `getUser` gives the whole and its parts. Share `known` between calls, for speed. */
export function termsOf(text: string, known: Map<string, string[]> = new Map()): string[] {
  // Compiling the Unicode classes costs a cold process more than a whole search.
  const words = /[\u0080-\uffff]/.test(text) ? text.normalize("NFKC").match(WORD) : text.match(ASCII_WORD);
  const terms: string[] = [];
  for (const word of words ?? []) {
    let stems = known.get(word);
    if (stems === undefined) {
      stems = spellings(word).map((part) => part.toLowerCase())
        .filter((part) => part.length > 1 && !STOP_WORDS.has(part)).map((part) => stem(part));
      known.set(word, stems);
    }
    for (const term of stems) terms.push(term);
  }
  return terms;
}

/**
 * The stems of words that people use whatever the subject. A handful of documents cannot show which words are common,
 * and technical documents use these so seldom that they would look rare.
 */
export const COMMON_TERMS: ReadonlySet<string> = new Set(
  `abl actual add ago ahead almost along alreadi alway anoth answer anyon anyth around ask away back bad becom begin
  best better big bit book bring buy call came care case chang check choos clear close come continu copi cours creat
  day decid differ done draft earli easi either els end enough even ever everi everyon everyth exampl explain fact
  far fast feel file find fine finish first five fix follow found four free full get give go gone good got great
  group half hand happen hard head hear hello help high hold home hour idea instead keep kind know larg last late
  later learn least leav left less let life like line list littl live long look lot made main make mani mayb mean
  meant mind minut month morn move name need never new next nice night noth now number often ok okay old one open
  order part peopl person pick place plan play pleas point pretti print probabl problem project put question quick
  quit rather read readi real realli reason recommend rememb rest right run said say second see seem set sever short
  show side simpl sinc small someon someth soon sorri sound start still stop stori suggest sure take talk team tell
  ten text thank thing think third thought three time today togeth tomorrow top tri turn two understand use usual
  wait walk want way week well went whole word work world write wrong wrote year yes yesterday yet`.split(/\s+/),
);
