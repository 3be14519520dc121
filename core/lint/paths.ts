import { dirname, join } from "@std/path";
import { entriesOf, kindOf } from "../inventory/folders.ts";
import type { LintInput } from "./check.ts";
import { contextTest, type Document, type Mention } from "./document.ts";
import type { Finding } from "./finding.ts";
import { readTree, type Tree } from "./tree.ts";

/** Words that speak of a file that is only a sample, is still to be made, or is known to be absent. */
const NEED_NOT_EXIST = new RegExp(
  "\\b(?:e\\.g|examples?|such as|like|each|mirrors?|named|naming|" +
    "creat\\w+|generat\\w+|add|new|writes?|written|saved?|outputs?|served|copy|will|would|" +
    "if|optional|never|not|no|avoid|instead|removed|deleted|renamed|moved|former\\w*|old|legacy|was|upstream)\\b|n't",
  "i",
);
/** A folder that is named as the place for something is made when its first file is. */
const DESTINATION = /\b(?:put|place[ds]?|stored?|keep|kept|go(?:es)?|lands?|belongs?|ends? up)\b/i;
const PLACEHOLDER =
  /(?:^|[/_.-])(?:foo|bar|baz|my|your|example|name|x{1,3}|n{3,}|yyyy|local|env)(?:$|[/_.-])|path\/to|\.\.\./i;

const FOLDER_IN_CAPITALS = /(?:^|\/)[A-Z_]{2,}\//;

/** Under `.claude`, any other path names a place where a file may be put, such as the settings. */
const CLIENT_PLACE = /^\.claude\/(?!(?:skills|rules|commands|agents|hooks)\/.)/;

/** A relative path to a file with an extension, or to a folder with its closing slash. `feature/login` is neither. */
function pathIn({ form, text }: Mention): string | null {
  if (form === "shell" || text.length > 300) return null;
  const path = text.replace(/#.*|(?::\d+){1,2}$/, "").replace(/^\.\//, "");
  if (!/^\.?\w[\w.-]*(?:\/[\w.-]+)+\/?$/.test(path)) return null;
  if ([PLACEHOLDER, FOLDER_IN_CAPITALS, CLIENT_PLACE].some((pattern) => pattern.test(path))) return null;
  return /\/$|\.[a-z]{1,5}$/.test(path) ? path : null;
}

/** `./util.js` is how TypeScript names `util.ts`. */
function hasSource(path: string): boolean {
  return /\.jsx?$/.test(path) && [".ts", ".tsx"].some((end) => kindOf(path.replace(/\.jsx?$/, end)) === "file");
}

/**
 * Paths that lead into a folder of the project and then nowhere. One whose first folder is not there may belong to
 * another repository, or be no path at all.
 */
function missingPathsIn({ piece, folder: dir, mentions }: Document, tree: () => Tree | null): Finding[] {
  const [excused, isDestination] = [contextTest(NEED_NOT_EXIST), contextTest(DESTINATION)];
  const bases = [dir, dirname(piece.path)];
  return mentions.flatMap((mention): Finding[] => {
    const path = pathIn(mention);
    if (path === null || excused(mention) || (path.endsWith("/") && isDestination(mention))) return [];
    const first = path.split("/")[0]!;
    const isIn = (base: string): boolean => kindOf(join(base, path)) !== "missing" || hasSource(join(base, path));
    const base = bases.find((base) => kindOf(join(base, first)) === "folder");
    if (base === undefined || bases.some(isIn) || inEmptyFolder(join(base, path))) return [];
    const project = tree();
    if (!project || project.holders.get(first)?.some(isIn) || project.isUntracked(join(base, path))) return [];
    return [{
      file: piece.name,
      line: mention.line,
      kind: "missing-path",
      message: `${path} does not exist.`,
      remedy: "Give the path that it has now, or delete the line.",
    }];
  });
}

/** A submodule that was not fetched is an empty folder. */
function inEmptyFolder(path: string): boolean {
  const folder = dirname(path);
  return kindOf(folder) === "missing" ? inEmptyFolder(folder) : entriesOf(folder)?.length === 0;
}

export function missingPaths({ documents }: LintInput): Finding[] {
  return documents.filter(({ piece }) => piece.scope === "project")
    .flatMap((document) => missingPathsIn(document, () => readTree(document.folder)));
}
