import { memoized } from "../../../base/memo.ts";
import type { Check, LintInput } from "../check.ts";
import type { Finding } from "../finding.ts";
import { isHypothetical, isOfOtherTime, type Statement, statementsOf } from "../markdown/statements.ts";
import { diffsOf } from "../project/history.ts";
import { type Manifest, manifestOf, toolKey } from "../project/manifests.ts";
import { parentOf } from "../project/relative.ts";
import type { Repository } from "../project/repository.ts";

const RELEASE = /(?<![\w.@=<>^~/-])v?(\d+\.\d+\.\d+)(?![\w+-]|\.\w)/g;
const TOOL =
  /(?<![\w@/.-])([A-Z][A-Za-z]+(?:\.js| CSS)?)[*`:]* v?((\d{1,2})(?:\.(\d+))?(?:\.(?:\d+|x))?)(?![\w+%/-]|\.\w)/g;
const NOT_THE_CURRENT =
  /\b(?:since|from|before|after|until|added|introduced|least|minimum|min|later|newer|higher|above|up|support\w*|compatib\w*|upgrad\w*|migrat\w*|requires?|required)\b|[≥>]=?\s*v?\d|以上/i;

/** Only a plain range is judged. A minor version counts for 0.x, Go and Python, where it is the one that people name. */
function excludes(range: string, tool: string, major: number, minor: number | undefined): boolean {
  const [, sign, first, second = "0"] = /^(>=|[\^~]?)\s*(\d+)(?:\.(\d+))?[.\dx]*(?:,\s*<[\d.]+)?$/.exec(range) ?? [];
  if (first === undefined) return false;
  const byMinor = (major === 0 || tool === "go" || tool === "python") && minor !== undefined;
  const difference = major - Number(first) || (byMinor ? minor - Number(second) : 0);
  return sign === ">=" ? difference < 0 : difference !== 0;
}

function finding({ document, line }: Statement, message: string, remedy: string): Finding {
  return { file: document.name, line, kind: "stale-version", message, remedy };
}

function staleTools(statement: Statement, manifests: () => Manifest[]): Finding[] {
  if (statement.fence) return [];
  return [...statement.text.matchAll(TOOL)].flatMap(({ 0: said, 1: name, 3: major, 4: minor, index }) => {
    const tool = toolKey(name!);
    const isCount = /^ [a-z]+s\b/.test(statement.text.slice(index + said.length)) || name === "Next";
    if (isCount || NOT_THE_CURRENT.test(statement.passage) || isHypothetical(statement, said)) return [];
    const having = manifests().filter(({ tools }) => tools.has(tool));
    const isWrong = ({ tools }: Manifest): boolean =>
      excludes(tools.get(tool)!, tool, Number(major), minor === undefined ? undefined : Number(minor));
    if (having.length === 0 || !having.every(isWrong)) return [];
    const { file, tools } = having[0]!;
    const message = `It says ${said.replace(/[*`:]/g, "")}, but ${file} has ${tools.get(tool)}.`;
    return [finding(statement, message, "Write that version, or leave the number out.")];
  });
}

async function onceHad({ top }: Repository, file: string, version: string): Promise<boolean> {
  const line = `-G^[ \t]*"?version"? *[:=] *"${version.replaceAll(".", "\\.")}"`;
  return await diffsOf(top, file, ["--root", "-r", line]) !== "";
}

/** `surely` when the words give it as the project's version. `maybe` when it could be the page's, or a dependency's. */
function claimOf({ text, headings }: Statement, at: number, name: string | undefined): "surely" | "maybe" | null {
  const before = text.slice(Math.max(0, at - 80), at).replace(/[*_`]/g, "").toLowerCase();
  const own = name?.split("/").at(-1)?.toLowerCase();
  if (/(?:^\W*|\. |\bthe )(?:current|project|package) version(?: is)?\W*$/.test(before)) {
    const { level = 1, text: title = "" } = headings.at(-1) ?? {};
    const isAboutProject = level === 1 || /overview|project|about|status|version/i.test(title);
    return isAboutProject || (own && title.toLowerCase().includes(own)) ? "surely" : "maybe";
  }
  const words = before.split(/[^\w-]+/).filter(Boolean).slice(-2);
  const isLabel = /^\W*(?:version|versi[oó]n|vers[aã]o|(?:当前)?版本|バージョン)\W*$/.test(before);
  return isLabel || (own && words.includes(own) && !/\bin $/.test(before)) ? "maybe" : null;
}

/** Versions of the project, of a dependency or of a runtime that the manifests disprove. */
async function find({ documents, repository, skip }: LintInput): Promise<Finding[]> {
  if (!repository) return [];
  const manifests = memoized<void, Manifest[]>(() => {
    const files = ["package.json", "deno.json", "pyproject.toml", "Cargo.toml", "go.mod"]
      .flatMap((name) => repository.named(name));
    const read = files.map((file) => manifestOf(file, repository.text(file) ?? ""));
    const broken = files.filter((_, at) => !read[at]);
    if (broken.length > 0) skip("stale-version", `${broken[0]} cannot be read, so its versions were not checked.`);
    return read.filter((manifest) => manifest !== null);
  });
  const findings: Finding[] = [];
  const had = new Map<string, boolean>();
  for (const statement of documents.flatMap(statementsOf)) {
    if (!/\d/.test(statement.text) || isOfOtherTime(statement)) continue;
    const folder = repository.pathOf(statement.document.folder) ?? "";
    const isUnder = ({ file }: Manifest): boolean => folder === "" || file.startsWith(`${folder}/`);
    findings.push(...staleTools(statement, () => manifests().filter(isUnder)));
    if (statement.fence && statement.fence.language !== "mermaid") continue;
    for (const { 1: said, index } of statement.text.matchAll(RELEASE)) {
      const own = manifests().filter(({ file, version }) => parentOf(file) === folder && version);
      const { file, name, version } = own[0] ?? {};
      if (!file || !version || version.startsWith("0.0.0") || own.some((other) => other.version === said)) continue;
      const claim = claimOf(statement, index, name);
      const near = statement.text.slice(Math.max(0, index - 40), index + 30);
      if (!claim || NOT_THE_CURRENT.test(near) || statement.text.includes(version)) continue;
      const key = `${file} ${said}`;
      if (claim === "maybe" && !had.has(key)) {
        had.set(key, repository.inGit && had.size < 10 && await onceHad(repository, file, said!));
        const { gap } = await repository.history();
        if (gap && !had.get(key)) skip("stale-version", gap);
      }
      if (claim === "maybe" && !had.get(key)) continue;
      const isSure = own.every((other) => other.version === version) && statement.text.split(said!).length === 2 &&
        !/\b20\d\d\b/.test(statement.text);
      const message = `It gives the version as ${said}, but ${file} has ${version}.`;
      const fix = isSure ? { action: "replace", line: statement.line, from: said!, to: version } as const : undefined;
      findings.push({ ...finding(statement, message, `Write ${version}, or leave it out.`), fix });
    }
  }
  return findings;
}

export const staleVersions: Check = {
  kinds: { "stale-version": { summary: "A version that the manifests disprove", isFalse: true } },
  find,
};
