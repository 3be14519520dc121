// The places where a document may name a path, and how far its words say that the path exists now.
import { type Stance, stanceOf, stanceOfListed } from "../markdown/stance.ts";
import { headingOf, lineKinds } from "../../../base/markdown.ts";
import { type Document, type Fence, SHELL } from "../markdown/document.ts";
import type { Entry, Tree } from "../markdown/trees.ts";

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
const LONGEST = 300;
const LONGEST_LINE = 2000;

const LEAVES = /\bgit clone\b|\b(?:cd|pushd) +["']?[~/$.<]|\b(?:ssh|docker|kubectl)\b/;
const MAKES =
  />|\b(?:mkdir|touch|tee|cp|mv|ln|rm|new|create|init|generate|checkout|switch|branch|push|worktree|add)\s|\s--?(?:o|out\S*)[ =]/;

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

/** The words that excuse a path belong to an earlier sentence than its own. */
function standsApart(written: string, text: string, next: string, context: string): boolean {
  const start = text.length > LONGEST_LINE ? -1 : text.lastIndexOf(". ", text.indexOf(written));
  return start > 0 &&
    stanceOf(`${context.split("\n", 2).join("\n")}\n${text.slice(start)} ${next.slice(0, LONGEST)}`) !== "excused";
}

function wordsIn(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => word.length <= LONGEST).map((word) =>
    word.replace(/(?<=[^.])\.$/, "")
  );
}

function inFence(
  { language, lines, line: first, context }: Fence,
  drawn: ReadonlySet<number>,
  made: Set<string>,
): Claim[] {
  const isShell = SHELL.test(language);
  const above = stanceOf(context);
  let [hasLeft, comment] = [false, ""];
  return lines.flatMap((text, at): Claim[] => {
    const line = first + 1 + at;
    const [code = "", ...notes] = isShell ? text.split(/(?:^|\s)#/) : [text];
    if (code.trim() === "") comment = notes.join(" ");
    hasLeft ||= LEAVES.test(code);
    if (hasLeft || drawn.has(line)) return [];
    const words = wordsIn(code).filter((word) => word.includes("/"));
    if (isShell && MAKES.test(code)) { for (const word of words) made.add(word); }
    const form = isShell && /^(?:\$ )?(?:[A-Z_]+=\S+ )*(?:[a-z][\w-]* |\.\/)/.test(code.trim()) ? "command" : "code";
    const stance = above === "stated" ? stanceOf(`\n${comment} ${notes.join(" ")}`) : above;
    return words.map((written) => ({ form, written, line, stance, isSubject: false }));
  });
}

/** Whether a line, from 1, is part of a plan. */
function planTest(lines: readonly string[]): (line: number) => boolean {
  if (DRAFT.test(lines.slice(0, 15).join("\n"))) return () => true;
  const kinds = lineKinds(lines);
  let level = Infinity;
  const planned = lines.map((text, at) => {
    const heading = kinds[at] === "prose" ? headingOf(text) : null;
    if (heading && heading.level <= level) level = PLAN.test(heading.text) ? heading.level : Infinity;
    return level < Infinity || TO_MAKE.test(text);
  });
  return (line) => planned[line - 1] ?? false;
}

/** Everything in a document that is spelled like a relative path, once for each line. */
export function claimsOf({ text, mentions, prose, fences }: Document, trees: readonly Tree[]): Claim[] {
  const lines = text.split("\n");
  const made = new Set<string>();
  const known = new Map<string, { stance: Stance; isDestination: boolean }>();
  const inText = (form: Claim["form"], written: string, line: number, context: string): Claim => {
    if (!known.has(context)) {
      known.set(context, { stance: stanceOf(context), isDestination: DESTINATION.test(context) });
    }
    const { stance, isDestination } = known.get(context)!;
    const start = /^\s*(?:[-*+] |\|)[\s*`[]*([^\s*`\]]+)[*`]*(?:\]\([^)]*\))?\s*(?:$|[-:|(\u2013\u2014\uff1a])/.exec(
      (lines[line - 1] ?? "").slice(0, LONGEST),
    );
    if (start?.[1] === written) {
      return {
        form,
        written,
        line,
        isSubject: true,
        stance: stanceOfListed(context.split("\n", 2).join(" "), lines[line - 1]!.slice(start[0].length, LONGEST_LINE)),
      };
    }
    if (isDestination && written.endsWith("/")) return { form, written, line, isSubject: false, stance: "excused" };
    const row = (lines[line - 1] ?? "").slice(0, LONGEST_LINE);
    if (stance === "stated" && SENT_THERE.test(row.split(written, 1)[0]!.slice(-80))) {
      return { form, written, line, isSubject: false, stance: "unclear" };
    }
    const isApart = stance === "excused" && standsApart(written, lines[line - 1] ?? "", lines[line] ?? "", context);
    return { form, written, line, isSubject: false, stance: isApart ? "unclear" : stance };
  };
  const drawn = new Set(trees.flatMap(({ entries }) => entries.map(({ line }) => line)));
  const claims = [
    ...mentions.filter(({ form, text }) => form !== "shell" && text.length <= LONGEST).flatMap(
      ({ form, text, line, context }) => {
        if (form === "link") return [inText("link", text.replace(/[#?].*/, ""), line, context)];
        if (!text.includes(" ")) return [inText("span", text.replace(/(?:#|::).*|:[\d:-]+$/, ""), line, context)];
        if (MAKES.test(text) || LEAVES.test(text)) return [];
        const kind = /^(?:[a-z][\w-]* |\.\/)/.test(text) ? "command" : "code";
        return wordsIn(text).filter((word) => word.includes("/")).map((word) => inText(kind, word, line, context));
      },
    ),
    ...prose.flatMap(({ text, line, context }) =>
      wordsIn(text).filter((word) => word.includes("/")).map((word) => inText("plain", word, line, context))
    ),
    ...fences.flatMap((fence) => inFence(fence, drawn, made)),
    ...trees.flatMap((tree) =>
      tree.entries.filter(({ path, exists, parent }) => path !== null && !exists && parent?.exists !== false).map(
        (entry): Claim => {
          const stance = stanceOfListed(tree.fence.context, entry.note);
          return {
            form: "entry",
            written: entry.name,
            line: entry.line,
            stance,
            isSubject: true,
            drawn: { entry, tree },
          };
        },
      )
    ),
  ].filter(({ written }) => PATH.test(written) && !written.includes("...") && !made.has(written));
  const isPlanned = planTest(lines);
  for (const claim of claims) if (claim.stance === "stated" && isPlanned(claim.line)) claim.stance = "unclear";
  return [...new Map(claims.map((claim) => [`${claim.line} ${claim.written}`, claim])).values()];
}
