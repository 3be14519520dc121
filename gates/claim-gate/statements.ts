// The sentences of a message in which its author may be reporting something.
import { cleanProse, CODE, replaceCodeSpans, withoutFences } from "../../core/base/prose/clean.ts";
import { isEnglishOrFrench } from "../../core/base/prose/language.ts";
import { Phrases } from "../../core/base/prose/phrases.ts";
import { isHeading, isListItem, isQuestion, sentencesOf, tailOf } from "../../core/base/prose/sentences.ts";
import { wordSet, wordsOf } from "../../core/base/prose/words.ts";

const WINDOW = 1500;
/** Code that says what a claim is about: a branch, a remote, or a test command up to its arguments. */
const TELLING_CODE =
  /^(?:main|master|develop|origin|(?:origin|feat|feature|fix)\/\S+)$|^(?:pytest|\w+ (?:run |task )?test)(?=$|[ :])/;
const NOT_DONE_TITLE = new Phrases(`
  not|todo|to-do|next|remaining|remains|pending|outstanding|left|plan|planned|criteria|skipped|will|would|should|must
  to do, definition of done, before|once|if|when|until|earlier|previously|yesterday|example|suggested|proposed|draft
  how ... works|work, flow|lifecycle|prerequisites|requirements|goal|goals, still open|needed
  pas|non|reste|restant|restantes|prochaine|prochaines|critères|avant|hier|exemple, à faire|venir, en attente`);
const DONE_TITLE = wordSet("done completed did finished fait status summary results result");
const OPEN_ITEM = /^\s*(?:[-*+]|\d+[.)])?\s*(?:\[ \]|❌|✗|✘|⬜|☐|⏳|🚫|~~)|(?:❌|✗|✘|⏳)[\s|]*$/u;
/** "`m` = merged into main" gives a mark its meaning. */
const LEGEND = /^\W{0,6}\S{1,30} (?:=|means|indicates|signifie) /;
/** An example, or a one-word label such as "(merged)". */
const ASIDE = /\((?:(?:e\.g\.|i\.e\.|for example|such as|like|par exemple)[^()]{0,200}|\w{1,20})\)/gi;
const ASKS = wordSet(`is are was were has have had do does did can could should shall would will want what why when
  which who how and or est as avez faut dois veux voulez pourquoi quand`);

function isTitle(line: string): boolean {
  return isHeading(line) || /:[*_\s]{0,4}$/.test(line) || /^\*\*[^*]+\*\*$/.test(line.trim());
}

function saysNotDone(title: string): boolean {
  const words = wordsOf(sentencesOf(title).at(-1) ?? "");
  return NOT_DONE_TITLE.foundIn(words) && !DONE_TITLE.has(words[0]);
}

/** Without unticked items, the head of a table, and items under a title such as "Not done" or "Next steps". */
function withoutOpenItems(text: string): string {
  let open = false;
  return text.split("\n").map((line, at, lines) => {
    const item = isListItem(line);
    if (!item && line.trim() !== "") open = isTitle(line) && saysNotDone(line);
    const tableHead = /^\s*\|\s?:?-{2}/.test(lines[at + 1] ?? "");
    return item && open || tableHead || OPEN_ITEM.test(line) ? "" : line;
  }).join("\n");
}

/** What a question states before it asks, as in "I pushed it, want a PR?". */
function statedPart(sentence: string): string {
  if (!isQuestion(sentence)) return sentence;
  const comma = Math.max(...[",", ";", " - ", "\u2014"].map((mark) => sentence.lastIndexOf(mark)));
  return comma === -1 || ASKS.has(wordsOf(sentence)[0]) ? "" : sentence.slice(0, comma);
}

/** `window` is how much of the prose's end is read. */
export function statementsOf(message: string, window: number = WINDOW): string[] {
  const text = replaceCodeSpans(withoutFences(message), (code) => TELLING_CODE.exec(code)?.[0] ?? CODE);
  // The wider cut keeps the title of a list that starts before the window.
  const prose = withoutOpenItems(tailOf(cleanProse(text), 3 * window));
  return sentencesOf(tailOf(prose, window)).filter((sentence) => isEnglishOrFrench(sentence) && !LEGEND.test(sentence))
    .map((sentence) => statedPart(sentence).replace(ASIDE, "")).filter(Boolean);
}
