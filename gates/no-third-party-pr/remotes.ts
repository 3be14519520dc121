import { dirname } from "@std/path";
import { readGitCall } from "../../core/git/call.ts";
import { checkoutAt, landing } from "../../core/git/checkout.ts";
import { creationOf } from "../../core/git/created.ts";
import type { GitQueries } from "../../core/git/query.ts";
import { optionsOf } from "../../core/git/verbs.ts";
import type { ShellCommand } from "../../core/shell/analysis.ts";
import { readOptions } from "../../core/shell/options.ts";
import { type Target, targetOf, unresolved } from "./target.ts";

/** A repository's remotes by name, and what `gh repo set-default` chose: a remote's name or a repository. */
interface Remotes {
  urls: Map<string, string[]>;
  chosen?: string;
}

/** The user's own account, whatever its login. */
const OWN = "";

const isLocal = (url: string): boolean => /^(?:[./~]|file:)/.test(url);

/**
 * What a pull request from `dir` would target once the `earlier` commands have run: gh's default repository if
 * there is one and `byGh` is set, else every remote.
 */
export async function remoteTargets(
  dir: string | null,
  earlier: readonly ShellCommand[],
  git: GitQueries,
  byGh: boolean,
): Promise<Target[]> {
  if (dir === null) return [unresolved("a directory that is not known", "the command")];
  const byKey = new Map<string, Remotes>();
  const worktrees = new Map<string, string>();
  const keyOf = (path: string): string => {
    const checkout = checkoutAt(path);
    for (let at = landing(path); at !== checkout?.top && dirname(at) !== at; at = dirname(at)) {
      if (worktrees.has(at) || byKey.has(at)) return worktrees.get(at) ?? at;
    }
    return checkout?.mainTop ?? checkout?.commonDir ?? path;
  };
  const remotesAt = async (path: string): Promise<Remotes> => {
    const key = keyOf(path);
    if (!byKey.has(key)) byKey.set(key, await stored(key, git));
    return byKey.get(key)!;
  };
  for (const command of earlier) {
    const dirs = (readGitCall(command)?.places.map((place) => place?.dir) ?? command.dirs).flatMap((one) => one ?? []);
    const created = creationOf(command);
    for (const top of created?.tops ?? []) {
      if (created!.kind === "worktree") worktrees.set(top, keyOf(dirs[0] ?? top));
      else if (checkoutAt(top)?.top !== top) {
        const origin = created!.origin?.text;
        const own = command.program === "gh" && /^[\w.-]+$/.test(origin ?? "");
        byKey.set(top, { urls: new Map(origin === undefined ? [] : [["origin", [own ? OWN : origin]]]) });
      }
    }
    const change = changeOf(command);
    if (change) { for (const one of dirs) change(await remotesAt(one)); }
  }

  const { urls, chosen } = await remotesAt(dir);
  const read = (list: string[], from: string): Target[] =>
    list.filter((url) => url !== OWN).map((url) => targetOf(url, from));
  if (byGh && chosen) return read(urls.get(chosen) ?? [chosen], "`gh repo set-default`");
  const hosted = [...urls].filter(([, list]) => !list.every(isLocal));
  if (hosted.length === 0) return [unresolved("no remote on a host", dir)];
  return hosted.flatMap(([name, list]) => read(list, `the remote ${name} of ${dir}`));
}

async function stored(dir: string, git: GitQueries): Promise<Remotes> {
  // `remote -v` applies insteadOf, which the config's URLs do not show.
  const [listing, config] = await Promise.all([git.output(dir, "remote", "-v"), git.config(dir)]);
  const remotes: Remotes = { urls: new Map() };
  for (const [, name = "", url = ""] of listing.matchAll(/^(\S+)\t(.+) \((?:fetch|push)\)/gm)) {
    if (url.includes(":") || !remotes.urls.has(name)) remotes.urls.set(name, [...remotes.urls.get(name) ?? [], url]);
    const resolved = config.get(`remote.${name.toLowerCase()}.gh-resolved`)?.at(-1);
    if (resolved) remotes.chosen ??= resolved === "base" ? name : resolved;
  }
  return remotes;
}

/** What a command does to the remotes of the repository that it runs in. */
function changeOf(command: ShellCommand): ((remotes: Remotes) => unknown) | null {
  const call = readGitCall(command);
  if (call?.verb === "remote") {
    const [verb, name = "", value = ""] = optionsOf(call).operands.map(({ text }) => text);
    const adds = call.args.some(({ text }) => text === "--push" || text === "--add");
    if (verb === "add" || verb === "set-url") {
      return ({ urls }) => urls.set(name, [...adds ? urls.get(name) ?? [] : [], value]);
    }
    if (verb === "remove" || verb === "rm") {
      return (remotes) => remotes.urls.delete(name) && remotes.chosen === name && delete remotes.chosen;
    }
    if (verb === "rename") return ({ urls }) => urls.set(value, urls.get(name) ?? []).delete(name);
  }
  if (call?.verb === "config") {
    const [key = "", value = ""] = optionsOf(call).operands.slice(-2).map(({ text }) => text);
    const [, name = "", field] = /^remote\.(.+)\.(url|gh-resolved)$/.exec(key) ?? [];
    if (field === "url") return ({ urls }) => urls.set(name, [value]);
    if (field) return (remotes) => remotes.chosen = value === "base" ? name : value;
  }
  if (command.program !== "gh" || command.args[0]?.text !== "repo") return null;
  const read = readOptions(command.args, { valued: ["-s", "--source", "-d", "--description", "-r", "--remote"] });
  const [, verb, name] = read.operands.map(({ text }) => text);
  if (verb === "set-default" && (name || read.has("-u", "--unset"))) return (remotes) => remotes.chosen = name;
  if (verb !== "create" || !read.has("-s", "--source")) return null;
  return ({ urls }) => urls.set(read.value("-r", "--remote")?.text ?? "origin", [name?.includes("/") ? name : OWN]);
}
