import type { Check } from "../check.ts";
import type { Finding } from "../finding.ts";
import { type Statement, statementsOf, statesAsFact } from "../markdown/statements.ts";
import { treesOf } from "../markdown/trees.ts";
import { nameOf, pathFrom } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";

const COUNT =
  /(?<![\w.,/-])(~|about |around |roughly |approximately |over |more than )?(\d{1,3}(?:,\d{3})+|\d+)(\+)? (?:([A-Za-z]+) )?(files|packages|crates|agents|skills|commands|migrations|templates|plugins)\b/g;
const NO_TOTAL =
  /\b(?:max\w*|most|least|limit\w*|up to|under|fewer|less|each|per|every|only|other|first|last|top|these|keep|should|must|when|touch\w*|chang\w*)\b/i;
const TEST = /(?:^|\/)test_[^/]*$|[._-](?:test|spec)\.\w+$|Tests?\.\w+$/;
const ASIDE = /(?:^|\/)(?:\.|(?:README|CLAUDE|AGENTS)\.md$)/;
const INDEX = /(?:^|\/)(?:index|__init__|mod)\.\w+$|\.d\.ts$/;
const ENDINGS: Record<string, RegExp> = {
  typescript: /\.[cm]?tsx?$/,
  javascript: /\.[cm]?jsx?$/,
  python: /\.py$/,
  go: /\.go$/,
  rust: /\.rs$/,
  swift: /\.swift$/,
  java: /\.java$/,
  ruby: /\.rb$/,
  markdown: /\.md$/,
  json: /\.json$/,
  yaml: /\.ya?ml$/,
  sql: /\.sql$/,
  test: TEST,
};
/** How far from the truth "about" may be. */
const LEEWAY = 0.15;

/** The folder that the words say the count is of: "`a/` holds 3 files", "3 files in `a/`", "`a/` - Parsers (3 files)". */
function folderSaid(before: string, after: string): string | undefined {
  return /^ (?:are |live )?in `([\w./-]+)`/.exec(after)?.[1] ??
    /`([\w./-]+)`\**(?: (?:folder|directory))?(?: (?:holds|has|contains)|:| -) $/.exec(before)?.[1] ??
    (after.startsWith(")") ? /^[^`\w]*`([\w./-]+)`[^`(]*\($/.exec(before)?.[1] : undefined);
}

/** Every fair way to count, the plainest first. Paths are from the folder that is counted. */
function readings(paths: string[], kind: RegExp | undefined, noun: string): number[] {
  const fitting = paths.filter((path) => kind?.test(path) ?? true);
  const shown = fitting.filter((path) => !ASIDE.test(path));
  const own = shown.filter((path) => !TEST.test(path));
  const sets = [shown, fitting, own, ...[shown, own].map((set) => set.filter((path) => !INDEX.test(path)))];
  const entries = (set: string[]): number => new Set(set.map((path) => path.split("/")[0])).size;
  return sets.flatMap((set) => {
    const [direct, nested] = [set.filter((path) => !path.includes("/")), set.filter((path) => path.includes("/"))];
    return noun === "files" ? [set.length, direct.length] : [entries(set), entries(nested), direct.length, set.length];
  });
}

/** `drawn` is the folder that the line stands for in a directory tree. */
function staleCountsIn(statement: Statement, drawn: string | undefined, repository: Repository): Finding[] {
  const { document, text, line, fence, headings } = statement;
  if (fence && drawn === undefined) return [];
  return [...text.matchAll(COUNT)].flatMap((match): Finding[] => {
    const [said, about, digits = "", plus, word, noun = ""] = match;
    const home = drawn ?? repository.pathOf(document.folder);
    const [before, after] = [text.slice(0, match.index), text.slice(match.index + said.length)];
    if (home === null || NO_TOTAL.test(text) || !statesAsFact(statement, said)) return [];
    const sort = word?.toLowerCase() ?? "";
    const kind = Object.hasOwn(ENDINGS, sort) ? ENDINGS[sort] : undefined;
    // In a tree, only a count that stands alone is the folder's: "# 3 files", or "# Parsers (3 files)".
    if (fence && !(/(?:[#(]|\s-) ?$/.test(before) && /^\)?\s*$/.test(after))) return [];
    let named = fence ? "" : folderSaid(before, after);
    if (named === undefined) {
      // With no folder, only a line of statistics is about the whole: "Test files: 12 test files".
      const label = /^[\s*-]*(\w+) files[*:\s]+$/i.exec(before)?.[1]?.toLowerCase();
      if (!label || noun !== "files" || /`/.test(after) || headings.some(({ text }) => /[`/]/.test(text))) return [];
      if (label !== (word ? sort : "total")) return [];
      named = word && !kind ? `${sort}s` : "";
    } else if (word && !kind) return [];
    const folder = pathFrom(home, named);
    if (folder === null || !repository.folders.has(folder) || (noun !== "files" && nameOf(folder) !== noun)) return [];
    // An item of a list may be meant from a folder that a heading or an outer item names.
    const namesakes = named === "" ? [] : repository.named(pathFrom("", named) ?? named)
      .filter((path) => path !== folder && (home === "" || path.startsWith(`${home}/`)));
    const isUnderFolder = headings.at(-1)?.text.includes("/");
    if ((namesakes.length > 0 || isUnderFolder) && /^\W*`/.test(text) && /^\s*[-*+] /.test(text)) return [];
    const start = folder === "" ? "" : `${folder}/`;
    const paths = repository.files.filter((file) => file.startsWith(start)).map((file) => file.slice(start.length));
    const counts = readings(paths, kind, noun);
    const claimed = Number(digits.replaceAll(",", ""));
    const holds = (count: number): boolean =>
      plus || /over|more/.test(about ?? "")
        ? count >= claimed
        : Math.abs(count - claimed) <= (about ? Math.max(1, claimed * LEEWAY) : 0);
    if (counts[0] === 0 || counts.some(holds)) return [];
    const actual = `${counts[0]}`;
    const isSure = !fence && namesakes.length === 0 && kind !== TEST && !about && !plus &&
      new Set(counts.filter(Boolean)).size === 1 && text.match(/\d+/g)?.length === 1 &&
      !/^\s*[:(]/.test(after);
    return [{
      file: document.name,
      line,
      kind: "stale-count",
      message: `It says ${said}, but ${start || "the project"} has ${actual}.`,
      remedy: "Leave the number out, since the agent can count, or correct it.",
      ...isSure && { fix: { action: "replace", line, from: digits, to: actual } },
    }];
  });
}

/** Numbers of files, packages and the like that no fair way of counting the tree gives. */
export const staleCounts: Check = {
  kinds: { "stale-count": { summary: "A number of files that no way of counting gives", isFalse: true } },
  find({ documents, repository }): Finding[] {
    if (!repository) return [];
    return documents.flatMap((document) => {
      const statements = statementsOf(document).filter(({ text }) => text.search(COUNT) >= 0);
      const trees = statements.some(({ fence }) => fence) ? treesOf(document, repository) : [];
      const drawn = new Map(trees.flatMap(({ entries }) => entries).map(({ line, path }) => [line, path ?? undefined]));
      return statements.flatMap((statement) => staleCountsIn(statement, drawn.get(statement.line), repository));
    });
  },
};
