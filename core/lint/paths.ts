import { extname } from "@std/path";
import type { LintInput } from "./check.ts";
import { diagramsOf } from "./diagrams.ts";
import type { Document } from "./document.ts";
import type { Finding } from "./finding.ts";
import { type History, type Removal, shortHash } from "./history.ts";
import { type Claim, claimsOf } from "./path_claims.ts";
import { cutOf, emptying, lastLineOf, replacement } from "./path_fixes.ts";
import { nameOf, parentOf, pathFrom } from "./relative.ts";
import type { Repository } from "./repository.ts";
import { homesOf, treesOf } from "./trees.ts";

const PLACEHOLDER =
  /(?:^|[/_.-])(?:foo|bar|baz|my|your|some|example|name|file|filename|specific|feature|module|x{1,3}|xyz|n{3,}|yyyy|local|env)(?:$|[/_.-])|path\/to/i;
const PLACEHOLDER_BY_CASE = /(?:^|\/)(?:[A-Z_]{2,}\/|(?:[Mm]y|[Yy]our|Foo|Some)[A-Z]|[a-zA-Z]\.\w+$)|[a-z]Name\b/;
/** Under `.claude`, any other path names a place where a file may be put, such as the settings. */
const CLIENT_PLACE = /(?:^|\/)\.claude(?:$|\/(?!(?:skills|rules|commands|agents|hooks)\/.))/;
/** So usual as a project's own first folder that it is no branch, route or other repository. */
const USUAL_FOLDER = /^(?:src|lib|tests?|app|pkg|internal)\//;
/** An import leaves these out, and TypeScript writes `.js` for them. */
const SOURCE_ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".py", ".go", ".rs", ".md"];
const OTHER_ENDINGS = [".json", ".yml", ".yaml", ".toml", ".sh", ".txt"];

/** A claim that nothing in the repository answers. */
interface Absent extends Claim {
  /** Without `./` and the closing slash. */
  path: string;
  /** What it may mean, nearest first. */
  places: string[];
  removal?: Removal;
}

/** What the repository says about an absent path, beyond that it is not there. */
class Evidence {
  #endings?: Set<string>;

  constructor(readonly repository: Repository, readonly history: History) {}

  /** `feature/login` and `release/2.x` are not. */
  isSpelledAsPath({ written }: Claim): boolean {
    if (written.endsWith("/")) return true;
    const ending = extname(written);
    if ([...SOURCE_ENDINGS, ...OTHER_ENDINGS].includes(ending)) return true;
    this.#endings ??= new Set(this.repository.files.map((file) => extname(file)));
    return /^\.[a-z]{1,10}$/.test(ending) && this.#endings.has(ending);
  }

  removalOf({ path, places, form }: Absent, home: string): Removal | undefined {
    const exact = places.map((place) => this.history.removalOf(place)).find(Boolean);
    if (exact || form === "link" || form === "entry") return exact;
    return this.history.named(path).find((removal) => home === "" || removal.path.startsWith(`${home}/`));
  }

  /** Its first folder is, or was, one of the project's. Any other may belong to another repository. */
  startsInProject({ path, places }: Absent): boolean {
    const rest = path.length - path.indexOf("/");
    return path.includes("/") && places.some((place) => {
      const first = place.slice(0, -rest);
      return this.repository.folders.has(first) || this.history.removalOf(first) !== undefined;
    });
  }

  /** The one path that shares the longest end with it, or its name with another ending in the same folder. */
  namesake({ path, places, written }: Absent): string | undefined {
    const parts = path.split("/");
    for (let from = 0; from < parts.length; from++) {
      const found = this.repository.named(parts.slice(from).join("/"));
      if (
        found.length === 1 &&
        !/^(?:index|main|mod|__init__|readme|claude|agents|skill)\./i.test(parts.slice(from).join("/"))
      ) return found[0];
      if (found.length > 0) break;
    }
    if (written.endsWith("/")) return undefined;
    return places.flatMap((place) =>
      [...SOURCE_ENDINGS, ...OTHER_ENDINGS].map((end) => place.slice(0, place.length - extname(place).length) + end)
    )
      .find((other) => this.repository.has(other));
  }
}

function isMissing(claim: Claim, homes: readonly string[], repository: Repository): Absent | null {
  const path = claim.written.replace(/^\.\/|\/$/g, "");
  const drawn = claim.drawn?.entry.path;
  const places = drawn ? [drawn] : homes.map((home) => pathFrom(home, path));
  if (places[0] === null || CLIENT_PLACE.test(drawn ?? path)) return null;
  const stem = path.replace(/\.[cm]?jsx?$/, "");
  const mayBeImport = !claim.written.endsWith("/") && (stem !== path || extname(path) === "");
  const spellings = (
    path: string,
  ): string[] => [path, ...mayBeImport ? SOURCE_ENDINGS.map((end) => path.replace(/\.[cm]?jsx?$/, "") + end) : []];
  const inside = places.filter((place): place is string => place !== null);
  if (inside.some((place) => repository.has(place))) return null;
  // It may be meant from a package or a folder that the text has named. A drawing may leave a level out.
  const within = drawn ? parentOf(drawn) : "";
  const elsewhere = spellings(drawn ? nameOf(drawn) : path.replace(/^(?:\.\.\/)+/, "")).flatMap((end) =>
    repository.named(end)
  );
  if (claim.form !== "link" && elsewhere.some((other) => within === "" || other.startsWith(`${within}/`))) return null;
  return { ...claim, path, places: inside };
}

/** Most of the entries around it exist, so the drawing is of this project. */
function isInTrueDrawing({ drawn }: Absent): boolean {
  const { entry, tree } = drawn!;
  if (!entry.parent && tree.fence.language === "mermaid") return false;
  const isMostlyThere = (entries: typeof tree.entries): boolean => {
    const placed = entries.filter(({ path, parent }) => path !== null && parent?.exists !== false);
    const found = placed.filter(({ exists }) => exists).length;
    return found >= 2 && found > placed.length * 0.6;
  };
  return isMostlyThere(entry.parent?.children ?? tree.entries) ||
    (tree.fence.language !== "mermaid" && isMostlyThere(tree.entries.filter(({ children }) => children.length === 0)));
}

/** One of a row of folders, whose others all stand in a folder that the same line names. */
function isInTrueRow({ written, path }: Absent, row: readonly Claim[], repository: Repository): boolean {
  if (!written.endsWith("/") || path.includes("/") || row.length > 30) return false;
  const [holder, ...others] = row.map((claim) => claim.written).filter((other) => other !== written);
  return others.length >= 3 && others.every((other) => repository.has(pathFrom(holder!, other) ?? "\n"));
}

function isProven(absent: Absent, evidence: Evidence, wasTrue: boolean, row: readonly Claim[]): boolean {
  const { form, path, stance, removal, isSubject, written } = absent;
  if (stance === "later") return false;
  if (wasTrue) return true;
  const isSpelled = evidence.isSpelledAsPath(absent);
  if (stance === "unclear" || form === "code") return false;
  const isSample = PLACEHOLDER.test(path) || PLACEHOLDER_BY_CASE.test(path);
  if (form === "entry") return (removal !== undefined || (isSpelled && !isSample)) && isInTrueDrawing(absent);
  const isExact = removal !== undefined && absent.places.includes(removal.path);
  if (removal && path.includes("/") && (isSpelled || isExact)) return true;
  if (isSample || !isSpelled) return false;
  if (form === "link") return true;
  if (!path.includes("/")) {
    return (isExact && (isSubject || written.endsWith("/"))) || isInTrueRow(absent, row, evidence.repository);
  }
  return evidence.startsInProject(absent) || (USUAL_FOLDER.test(path) && evidence.namesake(absent) !== undefined);
}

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
  const isGone = (removal || drawn) && !renamed && evidence.repository.namedInAnyCase(nameOf(absent.path)).length === 0;
  const fix = isGone ? cutOf(absent, lines) : undefined;
  return { message, remedy: fix ? "Delete it." : "Give the path that it has now, or delete the line.", fix };
}

async function missingPathsIn(document: Document, repository: Repository, skip: LintInput["skip"]): Promise<Finding[]> {
  const homes = homesOf(document, repository);
  const claims = claimsOf(document, [...treesOf(document, repository), ...diagramsOf(document, repository)]);
  const missing = claims.flatMap((claim) => isMissing(claim, homes, repository) ?? [])
    .filter(({ written, form }) => form === "entry" || /[./]/.test(written));
  if (missing.length === 0) return [];
  const [untracked, history] = await Promise.all([
    repository.untracked(missing.flatMap(({ places }) => places)),
    repository.history(),
  ]);
  const evidence = new Evidence(repository, history);
  const absent = missing.filter(({ places }) => !places.some((place) => untracked.has(place)))
    .map((one) => ({ ...one, removal: evidence.removalOf(one, homes[0]!) }));
  if (history.gap && absent.some((one) => evidence.isSpelledAsPath(one))) skip("missing-path", history.gap);

  const lines = document.text.split("\n");
  const removed = absent.filter(({ removal, stance }) => removal && stance !== "later");
  const had = await history.hadLines(
    repository.pathOf(document.piece.path) ?? "",
    removed.map(({ removal, line }) => ({ removal: removal!, line: lines[line - 1] ?? "" })),
  );
  const wereTrue = new Set(removed.filter((_, at) => had[at]));
  const rows = new Map<number, Claim[]>();
  for (const claim of claims) if (!rows.get(claim.line)?.push(claim)) rows.set(claim.line, [claim]);
  const proven = new Set(absent.filter((one) => isProven(one, evidence, wereTrue.has(one), rows.get(one.line)!)));
  const renames = await history.renames([...proven].flatMap(({ removal }) => removal ?? []));

  const findings = absent.flatMap((one): Finding[] => {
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
export async function missingPaths({ documents, repository, skip }: LintInput): Promise<Finding[]> {
  const own = documents.filter(({ piece }) => piece.scope === "project");
  if (repository === null) {
    if (own.length > 0) skip("missing-path", "The project has too many files to list.");
    return [];
  }
  const findings: Finding[][] = [];
  for (const document of own) findings.push(await missingPathsIn(document, repository, skip));
  return findings.flat();
}
