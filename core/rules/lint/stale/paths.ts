import { emptying } from "../markdown/cuts.ts";
import type { Check, LintInput } from "../check.ts";
import { diagramsOf } from "./diagrams.ts";
import type { Document } from "../markdown/document.ts";
import type { Finding } from "../finding.ts";
import { shortHash } from "../project/history.ts";
import { claimsOf } from "./path_claims.ts";
import { type Absent, absentOf, Evidence } from "./path_evidence.ts";
import { cutOf, lastLineOf, replacement } from "./path_fixes.ts";
import { nameOf } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";
import { homesOf, treesOf } from "../markdown/trees.ts";

const NEAR = 20;

/** `to` in the way that the claim wrote `from`, when it can be written so. */
function respelled({ written, path }: Absent, from: string, to: string): string | undefined {
  const tail = path.replace(/^(?:\.\.\/)+/, "");
  const base = from.slice(0, from.length - tail.length);
  if (!from.endsWith(tail) || !to.startsWith(base)) return undefined;
  return written.replace(tail, () => to.slice(base.length));
}

type Verdict = Pick<Finding, "message" | "remedy" | "fix">;

function caseVerdict(absent: Absent, repository: Repository, lines: readonly string[]): Verdict | undefined {
  const { written, form, stance, path } = absent;
  // `Makefile` or `Tests/` alone may be a word of the sentence.
  const isPath = form === "link" || form === "entry" || /\/.+[./]/.test(written) ||
    (form === "span" && /.\.[a-z]+$|\/$/.test(written));
  if (!isPath || form === "code" || (stance !== "stated" && !path.includes("/"))) return undefined;
  // Among bare words in code, such as the values of an option, it is one more.
  const words = lines[absent.line - 1]?.split("`").filter((span, at) => at % 2 === 1 && /^[\w-]+$/.test(span)) ?? [];
  if (form === "span" && !path.includes("/") && words.length >= 2) return undefined;
  for (const place of absent.places) {
    const [other, second] = repository.inOtherCase(place);
    if (other === undefined) continue;
    const to = second === undefined && stance === "stated" ? respelled(absent, place, other) : undefined;
    return {
      message: `${written} does not exist: the name is ${other}, in another letter case.`,
      remedy: `Write ${to ?? other}.`,
      fix: to === undefined ? undefined : replacement(absent, to, lines),
    };
  }
}

function verdictOn(
  absent: Absent,
  evidence: Evidence,
  renames: ReadonlyMap<string, string>,
  lines: readonly string[],
): Verdict {
  const { removal, drawn, written } = absent;
  const missing = `${drawn?.entry.path ?? written} does not exist`;
  const renamed = removal && renames.get(removal.path);
  if (renamed && evidence.repository.has(renamed)) {
    const isOnly = absent.places.includes(removal.path) || evidence.history.named(absent.path).length === 1;
    const to = isOnly ? respelled(absent, removal.path, renamed) : undefined;
    return {
      message: `${missing}: commit ${shortHash(removal)} renamed it to ${renamed}.`,
      remedy: `Write ${to ?? renamed}.`,
      fix: to === undefined ? undefined : replacement(absent, to, lines),
    };
  }
  const message = removal
    ? `${missing}: commit ${shortHash(removal)} ${renamed ? "moved" : "removed"} it.`
    : `${missing}.`;
  const namesake = evidence.namesake(absent);
  if (namesake) return { message, remedy: `If it is now ${namesake}, write that. Otherwise delete the line.` };
  const isGone = (removal || drawn) && !renamed && evidence.leftNoTrace(absent);
  const fix = isGone ? cutOf(absent, lines) : undefined;
  return { message, remedy: fix ? "Delete it." : "Give the path that it has now, or delete the line.", fix };
}

/** Whether a commit put the path under another folder, which the lines above it do not give as their start. */
function hasMoved(
  { removal, path, line }: Absent,
  renames: ReadonlyMap<string, string>,
  lines: readonly string[],
): boolean {
  const to = removal && renames.get(removal.path);
  if (!to?.endsWith(`/${path}`)) return false;
  const parent = nameOf(to.slice(0, -path.length - 1));
  const near = lines.slice(Math.max(0, line - NEAR), line).join(" ").split(/[^\w./-]+/);
  return !near.some((word) => nameOf(word.replace(/\/?\.?$/, "")) === parent);
}

async function missingPathsIn(document: Document, repository: Repository, skip: LintInput["skip"]): Promise<Finding[]> {
  const homes = homesOf(document, repository);
  const claims = claimsOf(document, [...treesOf(document, repository), ...diagramsOf(document, repository)]);
  const missing = claims.flatMap((claim) => absentOf(claim, homes, repository) ?? []);
  const untracked = await repository.untracked(missing.flatMap(({ places }) => places));
  const absent = missing.filter(({ places }) => !places.some((place) => untracked.has(place)));
  if (absent.length === 0) return [];
  const history = await repository.history();
  const lines = document.text.split("\n");
  const evidence = new Evidence(repository, history, claims, lines);
  if (history.gap && absent.some((one) => !one.mayBeShort && evidence.isSpelledAsPath(one))) {
    skip("missing-path", history.gap);
  }
  for (const one of absent) one.removal = evidence.removalOf(one, homes[0]!);
  const own = repository.pathOf(document.piece.path) ?? "";
  const proven = await evidence.proven(absent, own);
  const renames = await history.renames([...proven].flatMap(({ removal }) => removal ?? []));
  // A document that moved and now points at its old place meant another file, and not itself.
  for (const one of proven) if (one.removal && renames.get(one.removal.path) === own) one.removal = undefined;

  const findings = absent.flatMap((one): Finding[] => {
    if (one.mayBeShort && !(proven.has(one) && hasMoved(one, renames, lines))) return [];
    const verdict = caseVerdict(one, repository, lines) ??
      (proven.has(one) && verdictOn(one, evidence, renames, lines));
    if (!verdict) return [];
    const end = one.drawn && one.drawn.tree.fence.language !== "mermaid" ? lastLineOf(one.drawn.entry) : one.line;
    return [{
      file: document.piece.name,
      line: one.line,
      ...end > one.line && { end },
      kind: "missing-path",
      ...verdict,
    }];
  });
  const kept = emptying(new Set(findings.filter(({ fix }) => fix?.action === "cut").map(({ line }) => line)), lines);
  return findings.map(({ fix, ...finding }) => fix && !kept.has(finding.line) ? { ...finding, fix } : finding);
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
