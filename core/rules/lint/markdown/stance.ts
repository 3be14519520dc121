// Whether words state a thing as true now, or give it as an example, a denial, a plan or the past.
import type { Statement } from "./statements.ts";

const OTHER_TIME = new RegExp(
  "\\b(?:formerly|previously|used to|no longer|removed|deleted|dropped|renamed|replace[sd]|retired|deprecated|legacy|" +
    "old|was|were|gone|planned|not yet|will be|todo|upcoming)\\b",
  "i",
);
const NOT_AS_FACT = /\b(?:e\.g|examples?|such as|never|not|no|avoid|instead|rather than|bad|wrong|if)\b|n['’]t\b|❌/i;

const wordsOf = (text: string): string => text.replace(/`[^`]*`/g, " ");

/** Whether its words say that it is about the past or a plan. */
export function isOfOtherTime({ passage }: Statement): boolean {
  return OTHER_TIME.test(wordsOf(passage));
}

/** Whether the sentence that holds `word` gives an example, a condition or a thing not to do. */
export function isHypothetical({ passage, fence }: Statement, word: string): boolean {
  if (fence) return NOT_AS_FACT.test(passage);
  return passage.split(/(?<!e\.g)[.;!]\s+(?=[A-Z*`])/).some((sentence) => {
    const words = sentence.replace(/`[^`]*`/g, (span) => span.includes(word) ? word : " ");
    const at = words.indexOf(word);
    // A "never" far behind it is about something else.
    return at >= 0 &&
      NOT_AS_FACT.test(
        `${words.slice(0, at)} ${words.slice(at + word.length).split(/,| if you /)[0]!.split(/\s+/, 5).join(" ")}`,
      );
  });
}

// A path has lists of its own: files are often named before they are made.

/** Of a file that is still to be made, or that only some checkouts have. */
const MADE_LATER = new RegExp(
  "(?<![\\w/-])(?:creat\\w+|generat\\w+|scaffold\\w*|writes?|written|saved?|outputs?|emit\\w*|produc(?:es?|ed)|served|cop(?:y|ied)|" +
    "will|would|planned|proposed|future|todo|optional\\w*|(?:git)?ignored|installed|installs|fallback|looks for|branch(?:es)?|if (?:present|it exists))(?![\\w/-])",
  "i",
);
/** Of a file that the writer knows to be absent, or that is another project's. */
const KNOWN_ABSENT =
  /\b(?:removed|deleted|renamed|moved|former\w*|previous\w*|no longer|replac\w+|retired|deprecated|obsolete|gone|used to|upstream)\b/i;
/** Under such a heading, a path is given as it was at the time. */
const RECORD = /^.*(?:change ?log|history|recent (?:change|update)s|\d{4}-\d\d-\d\d)/i;
const SAMPLE = /\b(?:e\.g|examples?|such as|like|mirrors?|named|naming)\b/i;
const HEDGED = /\b(?:each|add|new|if|never|not|no|avoid|instead|old|legacy|was|were|repo(?:sitory)?'s)\b|n't/i;
/** The lists above cannot read such a sentence. */
const NOT_ENGLISH =
  /(?![a-z])\p{L}|(?:^|\s)(?:der|die|das|und|nicht|eine?|les?|des|une?|dans|pas|el|los|las|una|en|para|de|em|uma|il|di|het|een)\s/iu;

/**
 * What the words say of a path. `stated`: that it exists. `unclear`: nothing certain, so only history can tell.
 * `excused`: that it is made later or was there once, so its absence means nothing.
 */
export type Stance = "stated" | "unclear" | "excused";

export function stanceOf(context: string): Stance {
  if (MADE_LATER.test(context) || RECORD.test(context)) return "excused";
  return [KNOWN_ABSENT, SAMPLE, HEDGED, NOT_ENGLISH].some((words) => words.test(context)) ? "unclear" : "stated";
}

/** Words that describe a file say what it does ("creates orders"), so fewer of them count. */
export function stanceOfListed(above: string, note: string): Stance {
  const isMade =
    /\b(?:generated|created|written|planned|future|todo|optional|(?:git)?ignored|if (?:present|any|it exists))\b/i;
  if (isMade.test(note) || stanceOf(above) === "excused") return "excused";
  const doubts = [
    KNOWN_ABSENT.test(`${above} ${note}`),
    SAMPLE.test(above),
    HEDGED.test(above),
    /\(new\b|\bnew\W*$|\bnot (?:yet|exist|commit)/i.test(note),
  ];
  return doubts.includes(true) ? "unclear" : "stated";
}
