import { join } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { compareText } from "../../../base/text.ts";
import { checkoutAt } from "../../../base/git/checkout.ts";
import { git } from "../../../base/git/run.ts";

const DOCUMENT_FOLDER = /^(?:docs?|documentation|adrs?|decisions|rfcs?)$/;
const NOT_OURS = /^(?:node_modules|vendor|third[_-]party|fixtures|testdata|\.claude|\.trimwrit|\.git|\.venv)$/;
const PROSE = /\.(?:mdx?|markdown|rst|adoc|txt)$/;
const ANYWHERE = /^(?:readme|contributing|architecture|design|adr[-_]?\d[^.]*)(?:\.|$)/;
const NOT_DOCUMENTS = /^(?:(?:changelog|licen[sc]e)\.|(?:requirements[\w-]*|cmakelists)\.txt$)/;

/** The client loads these by itself. A page called `agents.md` is not one of them. */
const RULE_FILE = /(?:^|\/)(?:CLAUDE|CLAUDE\.local|AGENTS)\.md$/;

/** Whether a path, from the top of the checkout and with forward slashes, is a README, a page of docs or an ADR. */
export function isDocument(file: string): boolean {
  const folders = file.toLowerCase().split("/");
  const name = folders.pop()!;
  if (folders.some((folder) => NOT_OURS.test(folder))) return false;
  if (NOT_DOCUMENTS.test(name) || RULE_FILE.test(file)) return false;
  if (!PROSE.test(name)) return name === "readme";
  return ANYWHERE.test(name) || folders.some((folder) => DOCUMENT_FOLDER.test(folder));
}

function* walk(top: string, prefix: string): Generator<string> {
  for (const { name, isDirectory } of Deno.readDirSync(join(top, prefix))) {
    if (!isDirectory) yield prefix + name;
    else if (!name.startsWith(".") && !NOT_OURS.test(name)) yield* walk(top, `${prefix}${name}/`);
  }
}

async function filesOf(top: string): Promise<string[]> {
  if (checkoutAt(top) === null) return [...walk(top, "")];
  const { code, stdout, stderr } = await git(top, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  if (code !== 0) throw new Refusal(`git could not list the files of ${top}: ${stderr.trim()}`);
  return stdout.split("\0");
}

/** The documents that git tracks or would. Outside a repository, all that are not in a hidden folder. */
export async function listDocuments(top: string): Promise<string[]> {
  return [...new Set((await filesOf(top)).filter(isDocument))].sort(compareText);
}
