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
