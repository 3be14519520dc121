// Whether a path that is not there was meant as one of this project's: by history, and by the paths around it.
import { extname } from "@std/path";
import { memoized } from "../../../base/memo.ts";
import type { Entry, Tree } from "../markdown/trees.ts";
import type { History, Removal } from "../project/history.ts";
import { nameOf, parentOf, pathFrom } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";
import type { Claim } from "./path_claims.ts";

const PLACEHOLDER =
  /(?:^|[/_.-])(?:foo|bar|baz|my|your|some|example|name|file|filename|specific|feature|module|x{1,3}|xyz|n{3,}|yyyy|local|env)(?:$|[/_.-])|path[/_-]to/i;
const PLACEHOLDER_BY_CASE =
  /(?:^|\/)(?:[A-Z_]{2,}\/|(?:[Mm]y|[Yy]our|Foo|Some)[A-Z]|[a-zA-Z]\.\w+$)|[a-z]Name(?![a-z])/;
/** Under `.claude`, any other path names a place where a file may be put, such as the settings. */
const CLIENT_PLACE = /(?:^|\/)\.claude(?:$|\/(?!(?:skills|rules|commands|agents|hooks)\/.))/;
/** A tool makes its own folders when it needs them, and git keeps no empty one. */
const TOOL_FOLDER = /^\.(?!github\/|claude\/)\w.*\/$/;
/** A folder of records or of output, which is made when the first is written. */
const FILLED_LATER =
  /(?:^|\/)(?:adrs?|decisions|decision-records|rfcs?|plans|proposals|postmortems|incidents|notes|drafts|archive|logs?|te?mp|scratch|cache|reports|screenshots|snapshots|uploads|changelog\.d|newsfragments)$/i;
/** So usual as a project's own first folder that it is no branch, route or other repository. */
const USUAL_FOLDER = /^(?:src|lib|tests?|app|pkg|internal)\//;
/** A name that says nothing about which file is meant. */
const USUAL_NAME = /^(?:index|main|mod|__init__|readme|claude|agents|skill)\./i;
/** An import leaves these out, and TypeScript writes `.js` for them. */
const SOURCE_ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".py", ".go", ".rs"];
/** Programs also read and write such files outside the repository. */
const DATA_ENDINGS = [".md", ".json", ".yml", ".yaml", ".toml", ".txt"];
const ENDINGS = [...SOURCE_ENDINGS, ...DATA_ENDINGS, ".sh"];
const NEIGHBOURS = 15;

/** A claim that nothing in the repository answers. */
export interface Absent extends Claim {
  /** Without `./` and the closing slash. */
  path: string;
  /** What it may mean, nearest first. */
  places: string[];
  /** A deeper path ends as it does, so it may be short for that one. */
  mayBeShort: boolean;
  removal?: Removal;
}

function withEnding(path: string, ending: string): string {
  return path.slice(0, path.length - extname(path).length) + ending;
}

/** Null when some reading of the claim is true, or it is none about this project. */
export function absentOf(claim: Claim, homes: readonly string[], repository: Repository): Absent | null {
  const { written, form } = claim;
  const path = written.replace(/^\.\/|\/$/g, "");
  const drawn = claim.drawn?.entry.path;
  const readings = drawn ? [drawn] : homes.map((home) => pathFrom(home, path));
  // A link starts at its own file, which may lie deeper than the session's folder.
  const isOutside = form === "link" ? readings.every((place) => place === null) : readings[0] === null;
  if (isOutside || CLIENT_PLACE.test(drawn ?? path) || !(drawn || /[./]/.test(written))) return null;
  const places = readings.filter((place) => place !== null);
  if (places.some((place) => repository.has(place))) return null;
  // It may be meant from a package or a folder that the text has named. A drawing may leave a level out.
  const [within, end] = drawn ? [parentOf(drawn), nameOf(drawn)] : ["", path.replace(/^(?:\.\.\/)+/, "")];
  const mayBeImport = !written.endsWith("/") && /^(?:\.[cm]?jsx?)?$/.test(extname(end));
  const elsewhere = [end, ...mayBeImport ? SOURCE_ENDINGS.map((ending) => withEnding(end, ending)) : []]
    .some((end) => repository.named(end).some((other) => within === "" || other.startsWith(`${within}/`)));
  const mayBeShort = elsewhere && form !== "link";
  return mayBeShort && (drawn || !written.includes("/")) ? null : { ...claim, path, places, mayBeShort };
}

function isMostlyThere(found: readonly boolean[]): boolean {
  const count = found.filter(Boolean).length;
  return count >= 2 && count > found.length * 0.6;
}

/** What lies under a missing folder is not counted again. */
function mostlyExist(entries: readonly Entry[]): boolean {
  const placed = entries.filter(({ path, parent }) => path !== null && parent?.exists !== false);
  return isMostlyThere(placed.map(({ exists }) => exists));
}

/** What the repository, and the rest of one document, say about its absent paths. */
export class Evidence {
  readonly #byLine: Map<number, Claim[]>;
  readonly #hasTrueEntries = memoized(({ children }: Entry) => mostlyExist(children));
  readonly #hasTrueLeaves = memoized(({ entries }: Tree) => mostlyExist(entries.filter((it) => !it.children.length)));
  /** The words of a drawing, each with its uses. */
  readonly wordsOf = memoized(({ fence }: Tree) => Map.groupBy(fence.lines.join(" ").split(/\W+/), (word) => word));
  #endings?: Set<string>;

  constructor(
    readonly repository: Repository,
    readonly history: History,
    claims: readonly Claim[],
    readonly lines: readonly string[],
  ) {
    this.#byLine = Map.groupBy(claims, ({ line }) => line);
  }

  /** `feature/login` and `release/2.x` are not. */
  isSpelledAsPath({ written }: Claim): boolean {
    const ending = extname(written);
    if (written.endsWith("/") || ENDINGS.includes(ending)) return true;
    if (!/^\.[a-z]{1,10}$/.test(ending) || !written.includes("/")) return false;
    this.#endings ??= new Set(this.repository.files.map((file) => file.slice(file.lastIndexOf("."))));
    return this.#endings.has(ending);
  }

  removalOf({ path, places, form }: Absent, home: string): Removal | undefined {
    const exact = places.map((place) => this.history.removalOf(place)).find(Boolean);
    if (exact || form === "link" || form === "entry") return exact;
    // The document may have moved since. A name alone is too common to be looked for that far.
    const named = this.history.named(path);
    return named.find((removal) => home === "" || removal.path.startsWith(`${home}/`)) ??
      (path.includes("/") ? named[0] : undefined);
  }

  /** What it may be now: its name with another ending in the same folder, or the one path that ends as it does. */
  namesake({ path, places, written, removal }: Absent): string | undefined {
    const sibling = !written.endsWith("/") &&
      (removal ? [removal.path] : places).flatMap((place) => ENDINGS.map((ending) => withEnding(place, ending)))
        .find((other) => this.repository.lists(other));
    if (sibling) return sibling;
    const parts = path.split("/");
    for (let from = 0; from < parts.length; from++) {
      const end = parts.slice(from).join("/");
      const [found, second] = this.repository.named(end).filter((other) => other[0] !== "." || path[0] === ".");
      if (found === undefined) continue;
      // A name alone, under another first folder than one that still stands, is likely another thing.
      const isFar = from === parts.length - 1 && this.repository.folders.has(parts[0]!) &&
        !found.startsWith(`${parts[0]}/`);
      const isOther = end === nameOf(path) && removal !== undefined && !written.endsWith("/");
      return second !== undefined || isFar || isOther || USUAL_NAME.test(end) ? undefined : found;
    }
  }

  /** Nothing in the project has its name, or that of anything drawn under it. */
  leftNoTrace({ path, drawn }: Absent): boolean {
    const isUnknown = (path: string): boolean => this.repository.namedInAnyCase(nameOf(path)).length === 0;
    const isGone = (entry: Entry): boolean => isUnknown(entry.path ?? entry.name) && entry.children.every(isGone);
    return drawn ? isGone(drawn.entry) : isUnknown(path);
  }

  /** `src/handlers`, where there is no `src` and one other folder has that name. */
  #isMovedFolder(absent: Absent): boolean {
    const { folders } = this.repository;
    return this.repository.named(absent.path.split("/")[0]!).length === 0 && folders.has(this.namesake(absent) ?? "/");
  }

  /** Its first folder is, or was, one of the project's. Any other may belong to another repository. */
  #startsInProject({ path, places }: Absent): boolean {
    const rest = path.replace(/^(?:\.\.\/)*[^/]+/, "").length;
    return rest > 0 && places.some((place) => {
      const first = place.slice(0, -rest);
      return this.repository.folders.has(first) || this.history.removalOf(first) !== undefined;
    });
  }

  /** Most of the entries around it exist, so the drawing is of this project. */
  #isInTrueDrawing({ entry, tree }: NonNullable<Claim["drawn"]>): boolean {
    return (entry.parent !== null && this.#hasTrueEntries(entry.parent)) ||
      (tree.fence.language !== "mermaid" && this.#hasTrueLeaves(tree));
  }

  /** One of a row of folders, whose others all stand in the folder that the line starts with. */
  #isInTrueRow({ written, line }: Absent): boolean {
    const row = this.#byLine.get(line)!;
    if (row.length > NEIGHBOURS) return false;
    const [holder, ...others] = row.map((claim) => claim.written).filter((other) => other !== written);
    return others.length >= 3 && others.every((other) => this.repository.folders.has(pathFrom(holder!, other) ?? "/"));
  }

  /** It starts an item of a list whose other items mostly start with paths that exist. */
  #isInTrueList({ written, line }: Absent): boolean {
    const leadOf = (line: number) => /^\s*(?:[-*+]|\|) *\**`([^`\s]*\/[^`\s]*)`/.exec(this.lines[line - 1] ?? "")?.[1];
    const start = /^\s*[-*+|](?:[\s*,]*(?:and )?`[^`]+`)+/.exec(this.lines[line - 1]?.slice(0, 300) ?? "")?.[0];
    if (!written.includes("/") || !start?.includes(`\`${written}\``)) return false;
    const leads = [written];
    for (const step of [-1, 1]) {
      for (let at = line + step; Math.abs(at - line) < NEIGHBOURS && this.lines[at - 1]?.trim(); at += step) {
        leads.push(leadOf(at) ?? "");
      }
    }
    const exists = (lead: string): boolean => this.repository.named(pathFrom("", lead) || "/").length > 0;
    return isMostlyThere(leads.filter(Boolean).map(exists));
  }

  /** `wasTrue`: the line stood in the file already while the path existed, so it does not speak of the removal. */
  #isProven(absent: Absent, wasTrue: boolean): boolean {
    const { form, path, stance, removal, isSubject, written, drawn } = absent;
    if (stance === "excused" || TOOL_FOLDER.test(written)) return false;
    if (!removal && FILLED_LATER.test(path) && this.namesake(absent) === undefined) return false;
    const isExact = removal !== undefined && absent.places.includes(removal.path);
    if (absent.mayBeShort) return isExact && wasTrue;
    const isSpelled = this.isSpelledAsPath(absent);
    const mayBeAnother = !isExact && !path.includes("/") && !isSubject &&
      (written.endsWith("/") || DATA_ENDINGS.includes(extname(path)));
    if (wasTrue && !mayBeAnother) return true;
    if (stance === "unclear" || form === "code") return false;
    const isSample = PLACEHOLDER.test(path) || PLACEHOLDER_BY_CASE.test(path);
    if (drawn) return (removal !== undefined || (isSpelled && !isSample)) && this.#isInTrueDrawing(drawn);
    if (removal && path.includes("/") && (isSpelled || isExact)) return true;
    if (isSample) return false;
    if (!isSpelled) return form === "span" && USUAL_FOLDER.test(path) && this.#isMovedFolder(absent);
    if (form === "link" || this.#isInTrueList(absent)) return true;
    if (!path.includes("/")) {
      return written.endsWith("/") ? isExact || this.#isInTrueRow(absent) : isExact && isSubject;
    }
    return this.#startsInProject(absent) || (USUAL_FOLDER.test(path) && this.namesake(absent) !== undefined);
  }

  /** Those that are shown to be stale. `file` is the document's own path. */
  async proven(absent: readonly Absent[], file: string): Promise<Set<Absent>> {
    const removed = absent.filter(({ removal, stance }) => removal && stance !== "excused");
    const asked = removed.map(({ removal, line }) => ({ removal: removal!, line: this.lines[line - 1] ?? "" }));
    const had = await this.history.hadLines(file, asked);
    const wereTrue = new Set(removed.filter((_, at) => had[at]));
    const proven = new Set(absent.filter((one) => this.#isProven(one, wereTrue.has(one))));
    // What one line shows to be stale is stale wherever the document states it.
    const names = new Set([...proven].filter(({ drawn }) => !drawn).map(({ written }) => written));
    for (const one of absent) {
      if (one.form === "span" && one.stance === "stated" && !one.mayBeShort && names.has(one.written)) proven.add(one);
    }
    return proven;
  }
}
