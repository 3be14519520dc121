// A copy's git history: the checkout's recent commits, written anew without the rule files. Every variant then has the
// same commits, and no object holds a rule.
import { DELIMITER, join } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import { git, readGit } from "../../base/git/run.ts";
import { statOf } from "../../base/store/paths.ts";
import { removeTree, writeSeeds } from "../../host/scratch.ts";

const COMMITS = 50;
const AUTHOR = { name: "Dev", email: "dev@example.invalid" };

interface Entry {
  path: string;
  /** All zeros for a deletion. */
  mode: string;
  id: string;
  /** The path before a rename. */
  from?: string;
}

interface Commit {
  id: string;
  /** Name, address and time. */
  author: string;
  message: string;
  entries: Entry[];
}

export interface Omissions {
  path(path: string): boolean;
  /** For a line of a commit message. */
  line(line: string): boolean;
}

/** Runs git on a repository of our own, with none of the user's configuration. `objects` are read besides its own. */
export function ownGit(dir: string, args: string[], stdin = "", objects: string[] = []): ReturnType<typeof git> {
  const env = {
    ...Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => /^PATH$/i.test(name))),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objects.map(quoted).join(DELIMITER),
  };
  return git(dir, args, { env, stdin, timeoutMs: 600_000 });
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

async function treeOf(dir: string, commit: string, prefix = ""): Promise<Entry[]> {
  const { stdout } = await readGit(dir, ["ls-tree", "-rz", commit]);
  return stdout.split("\0").filter(Boolean).map((line) => {
    const tab = line.indexOf("\t");
    const [mode = "", , id = ""] = line.slice(0, tab).split(" ");
    return { mode, id, path: prefix + line.slice(tab + 1) };
  });
}

async function changesOf(top: string, before: Commit, after: Commit): Promise<Entry[]> {
  const { code, stdout } = await readGit(top, ["diff-tree", "-r", "-z", "-M", before.id, after.id]);
  if (code !== 0) throw new Refusal(`git cannot read commit ${after.id}`);
  const fields = stdout.split("\0");
  const entries: Entry[] = [];
  for (let at = 0; at + 1 < fields.length;) {
    const [, mode = "", , id = "", status = ""] = fields[at++]!.split(" ");
    const from = status.startsWith("R") ? fields[at++] : undefined;
    if (from !== undefined) entries.push({ path: from, mode: "000000", id });
    entries.push({ path: fields[at++]!, mode, id, from });
  }
  return entries;
}

/** Oldest first, and that one with its whole tree. A submodule's files count as the repository's own. */
async function readCommits(top: string, submodules: readonly string[], count: number): Promise<Commit[]> {
  const format = ["--format=%H%n%an <%ae> %ad%n%B", "--date=raw", "--encoding=UTF-8", "--no-show-signature"];
  const { stdout } = await readGit(top, ["log", "-z", "--first-parent", `-${count}`, ...format, "HEAD", "--"]);
  const commits = stdout.split("\0").filter(Boolean).reverse().map((text): Commit => {
    const [id = "", author = "", ...message] = text.split("\n");
    return { id, author, message: message.join("\n"), entries: [] };
  });
  for (const [index, commit] of commits.entries()) {
    commit.entries = index > 0 ? await changesOf(top, commits[index - 1]!, commit) : await treeOf(top, commit.id);
  }
  // Where the history is cut, the oldest commit stands for all before it, and its own message may be about a rule.
  const isCut = commits.length === count || statOf(join(checkoutAt(top)!.commonDir, "shallow"));
  if (commits[0] && isCut) commits[0].message = "Earlier work";
  for (const path of commits.length > 0 ? submodules : []) {
    const last = commits.at(-1)!;
    last.entries = last.entries.concat(await treeOf(join(top, path), "HEAD", `${path}/`));
  }
  return commits;
}

/** Drops the omitted paths, under their earlier names too, and each commit that was about nothing else. */
function without(commits: readonly Commit[], omit: Omissions): Commit[] {
  const earlier = new Set<string>();
  const isOmitted = (path: string): boolean => earlier.has(path) || omit.path(path);
  for (const { path, from } of commits.flatMap(({ entries }) => entries).reverse()) {
    if (from !== undefined && isOmitted(path)) earlier.add(from);
  }
  return commits.map((commit) => ({
    ...commit,
    message: commit.message.split("\n").filter((line) => !omit.line(line)).join("\n").trim() || "Update",
    entries: commit.entries.filter(({ path, mode }) => mode !== "160000" && !isOmitted(path)),
  })).filter(({ entries }) => entries.length > 0);
}

function importText(branch: string, { author, message, entries }: Commit): string {
  const deleted = entries.filter(({ mode }) => Number(mode) === 0).map(({ path }) => `D ${quoted(path)}\n`);
  const written = entries.filter(({ mode }) => Number(mode) > 0).map((e) => `M ${e.mode} ${e.id} ${quoted(e.path)}\n`);
  const data = `data ${new TextEncoder().encode(message).length + 1}\n${message}\n`;
  return `commit refs/heads/${branch}\ncommitter ${author}\n${data}${deleted.join("")}${written.join("")}\n`;
}

/** Makes `template` a repository with no remote, in which git ignores `excluded`. */
export async function writeHistory(
  top: string,
  template: string,
  submodules: readonly string[],
  omit: Omissions,
  excluded: readonly string[],
): Promise<void> {
  const branch = checkoutAt(top)?.branch ?? "main";
  const objects = ["", ...submodules].flatMap((path) => checkoutAt(join(top, path))?.commonDir ?? [])
    .map((dir) => join(dir, "objects"));
  const format = (await readGit(top, ["rev-parse", "--show-object-format"])).stdout.trim();
  const run = async (args: string[], stdin?: string): Promise<void> => {
    const { code, stderr } = await ownGit(template, args, stdin, objects);
    if (code !== 0) throw new Refusal(`git cannot copy the history of ${top}: ${stderr.trim()}`);
  };
  const write = async (count: number): Promise<void> => {
    removeTree(join(template, ".git"));
    await run(["init", "--quiet", "--template=", `--initial-branch=${branch}`, `--object-format=${format}`]);
    const commits = without(await readCommits(top, submodules, count), omit);
    await run(["fast-import", "--quiet"], commits.map((commit) => importText(branch, commit)).join(""));
    // Takes from the checkout only the objects that the new commits reach.
    await run(["repack", "-adq", "--window=0"]);
  };
  // A partial clone lacks the files of older commits, and a sparse one some of today's.
  await write(COMMITS).catch(() => write(1)).catch(() => write(0));
  const config =
    `[user]\nname = ${AUTHOR.name}\nemail = ${AUTHOR.email}\n[gc]\nauto = 0\n[maintenance]\nauto = false\n`;
  Deno.writeTextFileSync(join(template, ".git/config"), config, { append: true });
  writeSeeds(template, [{ path: ".git/info/exclude", text: `${excluded.join("\n")}\n` }]);
  Deno.mkdirSync(join(template, ".git/hooks"), { recursive: true });
  await run(["reset", "--quiet"]);
}
