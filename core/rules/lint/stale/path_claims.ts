// The places where a document may name a path, and how far its words say that the path exists now.
import { lastOfEach, memoized } from "../../../base/memo.ts";
import { type Document, type Fence, SHELL } from "../markdown/document.ts";
import type { Entry, Tree } from "../markdown/trees.ts";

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
  /(?![a-z])\p{L}|[\u0300-\u036f]|(?:^|\s)(?:der|die|das|und|nicht|eine?|les?|des|une?|dans|pas|el|los|las|una|en|para|de|em|uma|il|di|het|een)\s/iu;
/** Under such a heading, or in a document with such a status, a path may be one that is still to be made. */
const PLAN =
  /\b(?:roadmap|milestones?|proposal|backlog|(?:phase|sprint) \d|(?:implementation|migration|rollout) plan)\b/i;
const DRAFT = /^\W*status\W+(?:draft|propos|plann|rfc|design)/im;
const TO_MAKE = /^\s*(?:\| *(?:add|create)\b|[-*+] \[ \])|\(new\)/i;
/** A folder that is named as the place for something is made when its first file is. */
const DESTINATION =
  /\b(?:put|place[ds]?|stored?|keep|kept|go(?:es)?|lands?|belongs?|ends? up|recorded|first use|on demand|lazily|as needed)\b|^(?:record|document|file|drop) .* (?:in|under) /im;
/** These words, just before a file's name, tell where something will be written. */
const SENT_THERE = /\b(?:go(?:es)?|lands?|ends? up|logs|logged|(?:put|place)(?: [\w-]+){1,4}) (?:to|in|into|at) `?$/i;

const WORD = /[^\s"'`(),;|=:!?\u3000-\u303f\uff00-\uffef]+(?::[^\s:/]*\/\S*)?/g;
const PATH = /^(?:\.{1,2}\/)*\.?[\p{L}\p{N}_][\p{L}\p{N}_.+-]*(?:\/[\p{L}\p{N}_.+@-]+)*\/?$/u;
/** A list item or a table row, up to the words that describe what it starts with. */
const SUBJECT = /^\s*(?:[-*+] |\|)[\s*`[]*([^\s*`\]]+)[*`]*(?:\]\([^)]*\))?\s*(?:$|[-:|(\u2013\u2014\uff1a])/;
const LONGEST = 300;
const LONGEST_LINE = 2000;

const LEAVES = /\bgit clone\b|\b(?:cd|pushd) +["']?[~/$.<]|\b(?:ssh|docker|kubectl)\b/;
const MAKES =
  />|\b(?:mkdir|touch|tee|cp|mv|ln|rm|new|create|init|generate|checkout|switch|branch|push|worktree|add)\s|\s--?(?:o|out\S*)[ =]/;

/**
 * What the words say of a path. `stated`: that it exists. `unclear`: nothing certain, so only history can tell.
 * `excused`: that it is made later or was there once, so its absence means nothing.
 */
type Stance = "stated" | "unclear" | "excused";

export interface Claim {
  /** `code` is a line of a block that is neither a command nor a drawing. */
  form: "span" | "link" | "plain" | "command" | "code" | "entry";
  /** As it stands on the line. */
  written: string;
  line: number;
  stance: Stance;
  /** The list item or table row starts with it, and the rest describes it. */
  isSubject: boolean;
  drawn?: { entry: Entry; tree: Tree };
}

function stanceOf(context: string): Stance {
  if (MADE_LATER.test(context) || RECORD.test(context)) return "excused";
  return [KNOWN_ABSENT, SAMPLE, HEDGED, NOT_ENGLISH].some((words) => words.test(context)) ? "unclear" : "stated";
}

/** Words that describe a file say what it does ("creates orders"), so fewer of them count. */
function stanceOfListed(above: string, note: string): Stance {
  const isMade =
    /\b(?:generated|created|written|planned|future|todo|optional|(?:git)?ignored|if (?:present|any|it exists))\b/i;
  if (isMade.test(note) || stanceOf(above) === "excused") return "excused";
  const isNew = /\(new\b|\bnew\W*$|\bnot (?:yet|exist|commit)/i.test(note);
  const isUnclear = isNew || KNOWN_ABSENT.test(`${above} ${note}`) || SAMPLE.test(above) || HEDGED.test(above);
  return isUnclear ? "unclear" : "stated";
}

/** The words that excuse a path belong to an earlier sentence than its own. */
function isExcusedEarlier(written: string, text: string, next: string, context: string): boolean {
  const start = text.length > LONGEST_LINE ? -1 : text.lastIndexOf(". ", text.indexOf(written));
  return start > 0 &&
    stanceOf(`${context.split("\n", 2).join("\n")}\n${text.slice(start)} ${next.slice(0, LONGEST)}`) !== "excused";
}

/** The words that have a slash. */
function pathsIn(text: string): string[] {
  const words = (text.match(WORD) ?? []).filter((word) => word.length <= LONGEST && word.includes("/"));
  return words.map((word) => word.replace(/(?<=[^.])\.$/, ""));
}

/** Adds to `made` the paths that its commands make. `drawn` are the lines of trees. */
function inFence({ language, lines, line: first, context }: Fence, drawn: Set<number>, made: Set<string>): Claim[] {
  const isShell = SHELL.test(language);
  const above = stanceOf(context);
  let [hasLeft, comment] = [false, ""];
  return lines.flatMap((text, at): Claim[] => {
    const line = first + 1 + at;
    const [code = "", ...notes] = isShell ? text.split(/(?:^|\s)#/) : [text];
    if (code.trim() === "") comment = notes.join(" ");
    hasLeft ||= LEAVES.test(code);
    if (hasLeft || drawn.has(line)) return [];
    const words = pathsIn(code);
    if (isShell && MAKES.test(code)) { for (const word of words) made.add(word); }
    const form = isShell && /^(?:\$ )?(?:[A-Z_]+=\S+ )*(?:[a-z][\w-]* |\.\/)/.test(code.trim()) ? "command" : "code";
    const stance = above === "stated" ? stanceOf(`\n${comment} ${notes.join(" ")}`) : above;
    return words.map((written) => ({ form, written, line, stance, isSubject: false }));
  });
}

/** The outermost entries that are missing. */
function inTree(tree: Tree): Claim[] {
  const absent = tree.entries.filter(({ path, exists, parent }) =>
    path !== null && !exists && parent?.exists !== false
  );
  return absent.map((entry) => {
    const stance = stanceOfListed(tree.fence.context, entry.note);
    return { form: "entry", written: entry.name, line: entry.line, stance, isSubject: true, drawn: { entry, tree } };
  });
}

/** Everything in a document that is spelled like a relative path, once for each line. */
export function claimsOf({ lines, headings, mentions, prose, fences }: Document, trees: readonly Tree[]): Claim[] {
  const readContext = memoized((words: string) => ({ stance: stanceOf(words), isPlace: DESTINATION.test(words) }));
  const stanceIn = (written: string, line: number, context: string): Stance => {
    const { stance, isPlace } = readContext(context);
    const [text = "", next = ""] = lines.slice(line - 1, line + 1);
    if (isPlace && written.endsWith("/")) return "excused";
    if (stance === "excused") return isExcusedEarlier(written, text, next, context) ? "unclear" : stance;
    return SENT_THERE.test(text.slice(0, LONGEST_LINE).split(written, 1)[0]!.slice(-80)) ? "unclear" : stance;
  };
  const inText = (form: Claim["form"], written: string, line: number, context: string): Claim => {
    const text = lines[line - 1] ?? "";
    const [start = "", subject] = SUBJECT.exec(text.slice(0, LONGEST)) ?? [];
    const isSubject = subject === written;
    const stance = isSubject
      ? stanceOfListed(context.split("\n", 2).join(" "), text.slice(start.length, LONGEST_LINE))
      : stanceIn(written, line, context);
    return { form, written, line, isSubject, stance };
  };
  const inMentions = mentions.flatMap(({ form, text, line, context }) => {
    if (text.length > LONGEST) return [];
    if (form === "link") return inText("link", text.replace(/[#?].*/, ""), line, context);
    if (!text.includes(" ")) return inText("span", text.replace(/(?:#|::).*|:[\d:-]+$/, ""), line, context);
    if (MAKES.test(text) || LEAVES.test(text)) return [];
    const kind = /^(?:[a-z][\w-]* |\.\/)/.test(text) ? "command" : "code";
    return pathsIn(text).map((word) => inText(kind, word, line, context));
  });
  const made = new Set<string>();
  const drawn = new Set(trees.flatMap(({ entries }) => entries.map(({ line }) => line)));
  const claims = [
    ...inMentions,
    ...prose.flatMap(({ text, line, context }) => pathsIn(text).map((word) => inText("plain", word, line, context))),
    ...fences.flatMap((fence) => inFence(fence, drawn, made)),
    ...trees.flatMap(inTree),
  ].filter(({ written }) => PATH.test(written) && !written.includes("...") && !made.has(written));
  const isDraft = DRAFT.test(lines.slice(0, 15).join("\n"));
  const isPlanned = (at: number): boolean | undefined =>
    isDraft || headings[at]?.some(({ text }) => PLAN.test(text)) || TO_MAKE.test(lines[at] ?? "");
  for (const claim of claims) if (claim.stance === "stated" && isPlanned(claim.line - 1)) claim.stance = "unclear";
  return lastOfEach(claims, (claim) => `${claim.line} ${claim.written}`);
}
