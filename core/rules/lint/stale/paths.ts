import type { Check, LintInput } from "../check.ts";
import type { Cut, Finding } from "../finding.ts";
import { cutOfItem, emptying } from "../markdown/cuts.ts";
import { type Document, spansIn } from "../markdown/document.ts";
import { diagramsOf, type Entry, homesOf, treesOf } from "../markdown/trees.ts";
import { shortCommit } from "../project/history.ts";
import { nameOf } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";
import { claimsOf } from "./path_claims.ts";
import { type Absent, absentOf, Evidence } from "./path_evidence.ts";

const NEAR = 20;
/** A description that holds an order, a second sentence or other code says more than what the file is. */
const SAYS_MORE =
  /\b(?:must|never|always|should|only|not|use|run|see|keep|before|after)\b|n't|[.;!\u3002]\s*[^\s|\w]|[.;!] +\w|`|\]\(|\w\/\w/i;

type Verdict = Pick<Finding, "message" | "remedy" | "fix">;

function lastLineOf({ line, children }: Entry): number {
  return children.length > 0 ? lastLineOf(children.at(-1)!) : line;
}

/** The lines that are about nothing but the path. */
function cutOf({ written, line, isSubject, drawn }: Absent, evidence: Evidence): Cut | undefined {
  const { lines } = evidence;
  const text = lines[line - 1] ?? "";
  if (!isSubject || !text.includes(written)) return undefined;
  if (drawn?.tree.fence.language === "mermaid") {
    // A box that another line names cannot go alone.
    const id = /^\s*\w+ *--> *(\w+)\[[^\]]*\];?\s*$/.exec(text)?.[1];
    return id && evidence.wordsOf(drawn.tree).get(id)?.length === 1 ? { action: "cut", line, end: line } : undefined;
  }
  if (drawn && drawn.tree.fence.language !== "list") {
    const end = lastLineOf(drawn.entry);
    const next = lines[end] ?? "";
    const noteGoesOn = /^[\s│|]+[^\s│|`├└+\\]/.test(next) && !/^[\s│|]+(?:--|\S+(?:\/|\.\w+)(?:\s|$))/.test(next);
    const namesAnother = /[\w/]\.\w|\//.test(drawn.entry.note.replace(/^\/\//, ""));
    return noteGoesOn || namesAnother ? undefined : { action: "cut", line, end };
  }
  const rest = text.slice(text.lastIndexOf(written) + written.length).replace(/^[`*)]+/, "");
  return SAYS_MORE.test(rest) ? undefined : cutOfItem(lines, line);
}

/** The advice to write `now` for a claim that meant the path `was`. With no `was`, which one it meant is not certain. */
function rewrite(
  { written, path, line }: Absent,
  was: string | null,
  now: string,
  text = "",
): Omit<Verdict, "message"> {
  const tail = path.replace(/^(?:\.\.\/)+/, "");
  const base = was?.endsWith(tail) ? was.slice(0, was.length - tail.length) : null;
  if (base === null || !now.startsWith(base)) return { remedy: `Write ${now}.` };
  const to = written.replace(tail, () => now.slice(base.length));
  // The line must have the old path once, so that no other text can be hit.
  const isSafe = text.split(written).length === 2 && !/[\s`"'()|]/.test(to);
  return { remedy: `Write ${to}.`, fix: isSafe ? { action: "replace", line, from: written, to } : undefined };
}

function caseVerdict(absent: Absent, { repository, lines }: Evidence): Verdict | undefined {
  const { written, form, stance, path, line } = absent;
  // `Makefile` or `Tests/` alone may be a word of the sentence.
  const isPath = form === "link" || form === "entry" || /\/.+[./]/.test(written) ||
    (form === "span" && /.\.[a-z]+$|\/$/.test(written));
  if (!isPath || form === "code" || (stance !== "stated" && !path.includes("/"))) return undefined;
  // Among bare words in code, such as the values of an option, it is one more.
  const words = spansIn(lines[line - 1] ?? "").filter((span) => /^[\w-]+$/.test(span));
  if (form === "span" && !path.includes("/") && words.length >= 2) return undefined;
  for (const place of absent.places) {
    const [other, second] = repository.inOtherCase(place);
    if (other === undefined) continue;
    const message = `${written} does not exist: the name is ${other}, in another letter case.`;
    const isSure = second === undefined && stance === "stated";
    return { message, ...rewrite(absent, isSure ? place : null, other, lines[line - 1]) };
  }
}

/** `renamed` is where the commit that removed the path put it. */
function verdictOn(absent: Absent, evidence: Evidence, renamed: string | undefined): Verdict {
  const { removal, drawn, written, line } = absent;
  const missing = `${drawn?.entry.path ?? written} does not exist`;
  const byCommit = removal && `${missing}: commit ${shortCommit(removal.commit)}`;
  if (removal && renamed && evidence.repository.has(renamed)) {
    const isOnly = absent.places.includes(removal.path) || evidence.history.named(absent.path).length === 1;
    const message = `${byCommit} renamed it to ${renamed}.`;
    return { message, ...rewrite(absent, isOnly ? removal.path : null, renamed, evidence.lines[line - 1]) };
  }
  const message = removal ? `${byCommit} ${renamed ? "moved" : "removed"} it.` : `${missing}.`;
  const namesake = evidence.namesake(absent);
  if (namesake) return { message, remedy: `If it is now ${namesake}, write that. Otherwise delete the line.` };
  const isGone = (removal || drawn) && !renamed && evidence.leftNoTrace(absent);
  const fix = isGone ? cutOf(absent, evidence) : undefined;
  return { message, remedy: fix ? "Delete it." : "Give the path that it has now, or delete the line.", fix };
}

/** Whether a commit put the path under another folder, which the lines above it do not give as their start. */
function hasMoved({ path, line }: Absent, renamed: string | undefined, lines: readonly string[]): boolean {
  if (!renamed?.endsWith(`/${path}`)) return false;
  const parent = nameOf(renamed.slice(0, -path.length - 1));
  const near = lines.slice(Math.max(0, line - NEAR), line).join(" ").split(/[^\w./-]+/);
  return !near.some((word) => nameOf(word.replace(/\/?\.?$/, "")) === parent);
}

async function missingPathsIn(document: Document, repository: Repository, skip: LintInput["skip"]): Promise<Finding[]> {
  const { name: file, lines } = document;
  const homes = homesOf(document, repository);
  const claims = claimsOf(document, [...treesOf(document, repository), ...diagramsOf(document, repository)]);
  const missing = claims.flatMap((claim) => absentOf(claim, homes, repository) ?? []);
  const untracked = await repository.untracked(missing.flatMap(({ places }) => places));
  const absent = missing.filter(({ places }) => !places.some((place) => untracked.has(place)));
  if (absent.length === 0) return [];
  const history = await repository.history();
  const evidence = new Evidence(repository, history, claims, lines);
  if (history.gap && absent.some((one) => !one.mayBeShort && evidence.isSpelledAsPath(one))) {
    skip("missing-path", history.gap);
  }
  for (const one of absent) one.removal = evidence.removalOf(one, homes[0]!);
  const own = repository.pathOf(document.path) ?? "";
  const proven = await evidence.proven(absent, own);
  const renames = await history.renames([...proven].flatMap(({ removal }) => removal ?? []));
  // A document that moved and now points at its old place meant another file, and not itself.
  for (const one of proven) if (one.removal && renames.get(one.removal.path) === own) one.removal = undefined;

  const findings = absent.flatMap((one): Finding[] => {
    const { line, drawn, removal } = one;
    const renamed = removal && renames.get(removal.path);
    if (one.mayBeShort && !(proven.has(one) && hasMoved(one, renamed, lines))) return [];
    const verdict = caseVerdict(one, evidence) ?? (proven.has(one) && verdictOn(one, evidence, renamed));
    const end = drawn && drawn.tree.fence.language !== "mermaid" ? lastLineOf(drawn.entry) : line;
    return verdict ? [{ file, line, ...end > line && { end }, kind: "missing-path", ...verdict }] : [];
  });
  const kept = emptying(new Set(findings.filter(({ fix }) => fix?.action === "cut").map(({ line }) => line)), lines);
  return findings.map((finding) => kept.has(finding.line) ? { ...finding, fix: undefined } : finding);
}

/** Paths that the project's own files name, and that the repository shows to be gone. */
export const missingPaths: Check = {
  kinds: { "missing-path": { summary: "A path that the repository shows to be gone", isFalse: true } },
  async find({ documents, repository, skip }): Promise<Finding[]> {
    const own = documents.filter(({ piece }) => piece.scope === "project");
    if (repository === null) {
      if (own.length > 0) skip("missing-path", "The project has too many files to list.");
      return [];
    }
    const findings: Finding[][] = [];
    for (const document of own) findings.push(await missingPathsIn(document, repository, skip));
    return findings.flat();
  },
};
