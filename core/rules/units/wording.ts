// What the words of a paragraph or a list item say about whether it is a rule on its own.

const DIRECTIVE = /\b(?:always|never|must|should|only|no|not|don['\u2019]t|avoid|prefer|use|run|keep|write|add)\b/i;

/** The last word of a lead-in whose sentence the items go on with. */
const OPEN_END =
  /\b(?:to|for|of|in|on|with|by|from|via|if|when|unless|that|is|are|as|has|have|includes?|including|contains?|like)$/i;

const NAMES_RULES = /\b(?:rules|guidelines|principles|conventions|standards|practices|constraints|tips|notes)\b/i;
const NAMES_STEPS = /\b(?:steps?|order|workflow|process|procedure)\b/i;

function unstyled(words: string): string {
  return words.replace(/[*_]/g, "").trim();
}

function wordCount(words: string): number {
  return words.split(" ").filter((word) => /\p{L}/u.test(word)).length;
}

function endsInColon(words: string): boolean {
  return /[:\uff1a]$/.test(unstyled(words));
}

/** `**Workflow**` or the quoted text of an error, but not `**Never push to main**`. */
function isLabel(words: string): boolean {
  return /^(\*\*|__)[^*_.!\u3002]+\1$/.test(words) && (words[2] === '"' || !DIRECTIVE.test(words));
}

/** Whether a paragraph introduces what follows it. */
export function isLeadIn(words: string): boolean {
  return endsInColon(words) || isLabel(words) || /\b(?:these|following) steps\b/i.test(words);
}

/** Whether a lead-in says nothing besides: it is a short label, or one sentence that ends in a colon. */
export function onlyIntroduces(words: string): boolean {
  if (!endsInColon(words)) return isLabel(words) && wordCount(words) <= 4;
  return !/(?<!\be\.g|\bi\.e)[.!?] |\u3002/.test(unstyled(words));
}

/** Whether a lead-in's sentence is unfinished, as in "Skip the review for:". */
export function isUnfinished(words: string): boolean {
  return OPEN_END.test(unstyled(words).replace(/ ?:$/, ""));
}

/** Whether a list item reads as a sentence, and not as a name, a quoted example or the end of another sentence. */
export function standsAlone(words: string): boolean {
  const text = unstyled(words).replace(/^\[[ xX]\] /, "").replace(/^[\p{Extended_Pictographic}\ufe0f ]+/u, "");
  if (text.endsWith("\u3002")) return true;
  if (text.startsWith("`")) return /^`[^`]+` \p{Ll}/u.test(text) && text.endsWith(".");
  return /^\p{Lu}/u.test(text) && (wordCount(text) >= 4 || text.endsWith(".") || DIRECTIVE.test(text));
}

/** Whether a heading or a lead-in announces rules, so that numbers under it only count them. */
export function announcesRules(title: string): boolean {
  return NAMES_RULES.test(title) && !NAMES_STEPS.test(title);
}

export function announcesContents(title: string): boolean {
  return /^(?:table of )?contents$/i.test(unstyled(title));
}

const BOLD_START = /^(\*\*|__)([^*_]{1,80})\1(.*)$/;

/** Whether a paragraph right above a list names what the list is about: `**Reader** (src/reader.py)`. */
export function headsList(words: string): boolean {
  const bold = BOLD_START.exec(words);
  if (bold) return bold[3] !== "" && !DIRECTIVE.test(bold[2]!);
  return /^\p{Lu}[^.!?()]{0,40} \([^()]{1,80}\)$/u.test(words) && !DIRECTIVE.test(words);
}

/** Whether such a label has no more after it than a path or a few words. */
export function onlyNames(words: string): boolean {
  return headsList(words) && wordCount(words) <= 6 && !DIRECTIVE.test(words) && !/[.!?\u3002](?: |$)/.test(
    unstyled(words).replace(/^\d+\. /, ""),
  );
}

const NAMES_SET = new RegExp(
  "^(?:supported|allowed|valid|possible)\\b|\\b(?:states|status(?:es)?|types|kinds|roles|levels|modes|values|codes|" +
    "tiers|environments|platforms|prefixes|scopes|categories|phases|stages|events|labels|priorities|regions|locales):?$",
  "i",
);
const ORDERS = /\b(?:always|never|must|should|do not|don['\u2019]t|avoid|prefer)\b/i;
const THEN_ITS_MEANING = "(?:$|[:\\uff1a]| (?:[-=\\u2013\\u2014\\u2192(]|means ))";
const CODE_TERM = new RegExp(`^\`[\\w-]{1,40}:?\`${THEN_ITS_MEANING}`);
const PLAIN_TERM = new RegExp(`^[^ :]{1,40}(?: [^ :]{1,40})?${THEN_ITS_MEANING}`);

/** Whether a list item is one member of a set, so that a list without it would say that there is no such member. */
export function isMember(words: string, title = ""): boolean {
  const text = words.replaceAll("*", "");
  if (ORDERS.test(text)) return false;
  return CODE_TERM.test(text) ||
    (NAMES_SET.test(unstyled(title)) && PLAIN_TERM.test(text) && !DIRECTIVE.test(text.split(" ", 1)[0]!));
}

/** Whether a lead-in says that what follows is all there is. */
export function closesSet(leadIn: string): boolean {
  return /\b(?:one of|only these|the only|exactly|(?:are|has|have) (?:two|three|four|five|six|seven|eight|nine|ten|\d+))\b/i
    .test(leadIn);
}
