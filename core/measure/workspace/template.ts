// The one picture of a checkout from which every copy is filled and reset. No run can read it.
import { basename, dirname, join } from "@std/path";
import { isInside, lstatOf, realPath, stateDir } from "../../base/store/paths.ts";
import { isLocalName } from "../../base/store/private.ts";
import type { Root } from "../../base/store/root.ts";
import { harnessAt } from "../../host/harness/harness.ts";
import { isProse, type LoadedPiece } from "../../host/harness/piece.ts";
import { copyFiles } from "../../host/runner.ts";
import { writeSeeds } from "../../host/scratch.ts";
import { writeHistory } from "./git_history.ts";
import { isUnder, pathFrom, readSource, type Source, yieldAtTimes } from "./source.ts";
import { quotesFrom } from "./words.ts";

const SECRET = /(^|\/)\.env(\.(?!(example|sample|template)$)[^/]+)?$/;
/** Rule files that the client may never load, and a model can still open: other agents', and spare copies. */
const RULES_BY_NAME =
  /(^|\/)((CLAUDE|AGENTS|GEMINI)([._ -][^/]*)?\.md[^/]*$|\.(cursor|windsurf|cline)(rules($|\/)|\/rules\/)|\.github\/(copilot-instructions\.md$|instructions\/))/;
const OUR_DATA = /(^|\/)\.trimwrit(\/|$)/;
/** Where installers write the checkout's own path: scripts, and the records of editable installs. */
const MAY_NAME_CHECKOUT =
  /\/(\.?bin|Scripts)\/[^/]+$|\.(pth|egg-link)$|\/(__editable__[^/]*\.py|direct_url\.json|pyvenv\.cfg)$/;
const MAX_TEXT_BYTES = 1024 * 1024;

/** Paths in it are from its top, with forward slashes. */
export interface Template {
  dir: string;
  /** The top of the checkout. */
  top: string;
  /** The project's folder, which is "" at the top. */
  project: string;
  source: Source;
  ruleFiles: Set<string>;
  /** The rule files that a session starts with, less imports, which may go with the line that names them. */
  atStart: Set<string>;
  /** The rule files that the client loads: true from the start, and false once the model reads where they apply. */
  loads: Map<string, boolean>;
  /** The files that hold the checkout's path, where a copy must hold its own. */
  relocated: Set<string>;
}

/** The text of a plain file. Null for anything else, and for one that is binary or over 1 MiB. */
export function smallText(path: string): string | null {
  const info = lstatOf(path);
  const text = info?.isFile && info.size <= MAX_TEXT_BYTES ? new TextDecoder().decode(Deno.readFileSync(path)) : null;
  return text?.includes("\0") ? null : text;
}

/** Where a file of the checkout is in a copy. For a link that leaves the repository, the link's own place. */
export function placeOf(top: string, path: string): string | null {
  const place = [realPath(path), join(realPath(dirname(path)), basename(path))].find((each) => isInside(top, each));
  return place === undefined ? null : pathFrom(top, place);
}

/** A place in a copy, as the project's folder sees it. */
export function fromProject({ dir, project }: Template, place: string): string {
  return pathFrom(join(dir, project), join(dir, place));
}

/** The folders of cases: this root's, and that of any other root in the repository. */
function caseFolders(top: string, root: Root, paths: readonly string[]): string[] {
  const others = paths.filter((path) => OUR_DATA.test(path)).map((path) => path.replace(/\.trimwrit(\/.*)?$/, "evals"));
  return [...[root.evals, stateDir()].flatMap((path) => placeOf(top, path) || []), ...others];
}

export async function makeTemplate(
  dir: string,
  top: string,
  root: Root,
  named: readonly string[],
  signal: AbortSignal,
): Promise<Template> {
  const places = (paths: readonly string[]): Set<string> => new Set(paths.flatMap((path) => placeOf(top, path) ?? []));
  const harness = harnessAt(root.dir);
  const pieces = [...harness.pieces, ...harness.others, ...(harness.dir === top ? [] : harnessAt(top).others)]
    .filter(({ kind, path }) => ["instructions", "rule", "import"].includes(kind) && isProse(path));
  const ruleFiles = places([...named, ...pieces.map(({ path }) => path)]);
  const isRuleFile = (path: string): boolean =>
    ruleFiles.has(path) || copyFiles().rules.test(path) || RULES_BY_NAME.test(path);

  const isPrivate = (path: string): boolean => SECRET.test(path) || copyFiles().settings.test(path);
  const source = await readSource(
    top,
    (path, inDependency) => isPrivate(path) || isRuleFile(path) && (inDependency || isLocalName(path)),
    signal,
  );
  const cases = new Set(caseFolders(top, root, [...source.own, ...source.ignored]));
  const isOurs = (path: string): boolean => OUR_DATA.test(path) || isUnder(cases, path);
  source.own = source.own.filter((path) => !isOurs(path));

  const relocated = new Set<string>();
  const dependencies = new Set(source.dependencies);
  const made = new Set<string>();
  let done = 0;
  Deno.mkdirSync(join(dir, pathFrom(top, harness.dir)), { recursive: true });
  for (const [path, target] of source.entries) {
    if (isOurs(path)) continue;
    const to = join(dir, path);
    if (!made.has(dirname(to))) Deno.mkdirSync(dirname(to), { recursive: true });
    made.add(dirname(to));
    if (target === null) Deno.copyFileSync(join(top, path), to);
    else Deno.symlinkSync(target, to);
    if (MAY_NAME_CHECKOUT.test(path) && isUnder(dependencies, path) && smallText(to)?.includes(top)) {
      relocated.add(path);
    }
    if (isRuleFile(path)) ruleFiles.add(path);
    await yieldAtTimes(done++, signal);
  }

  // One that is under test is there even when git ignores it, or it is a link to a file outside.
  for (const path of places(named)) {
    const text = lstatOf(join(dir, path)) || isOurs(path) ? null : smallText(realPath(join(top, path)));
    if (text !== null) writeSeeds(dir, [{ path, text }]);
  }

  const ignored = new Set(source.ignored);
  const omit = {
    path: (path: string) => isRuleFile(path) || isPrivate(path) || isOurs(path) || isUnder(ignored, path),
    line: quotesFrom([...ruleFiles].flatMap((path) => smallText(realPath(join(top, path))) ?? [])),
  };
  const patterns = [...ruleFiles, ...dependencies].map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`);
  await writeHistory(top, dir, source.submodules, omit, [...copyFiles().placeholders, ...patterns]);
  const placesOf = (test: (piece: LoadedPiece) => boolean): Set<string> =>
    places(pieces.filter(test).map(({ path }) => path));
  const atStart = placesOf(({ always, kind }) => always && kind !== "import");
  const loads = new Map<string, boolean>();
  for (const place of placesOf(({ hidden }) => !hidden)) loads.set(place, false);
  for (const place of placesOf(({ always }) => always)) loads.set(place, true);
  return { dir, top, project: pathFrom(top, harness.dir), source, ruleFiles, atStart, loads, relocated };
}
