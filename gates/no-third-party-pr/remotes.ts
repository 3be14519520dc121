import { dirname } from "@std/path";
import { dirsOf, type GitCall, pathsFrom, readGitCall } from "../../core/base/git/call.ts";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import { creationOf } from "../../core/base/shell/creation.ts";
import type { GitQueries } from "../../core/base/git/query.ts";
import { type ShellCommand, textsOf } from "../../core/base/shell/analysis.ts";
import { readOptions } from "../../core/base/shell/options.ts";
import { type Target, targetOf, unresolved } from "./target.ts";

/** A repository's remotes by name, and what `gh repo set-default` chose: a remote's name or a repository. */
interface Remotes {
  urls: Map<string, string[]>;
  chosen?: string;
}

/** The user's own account, whatever its login. */
const OWN = "";

const isLocal = (url: string): boolean => /^(?:[./~]|file:)/.test(url);

/** The remotes of any directory, as the commands of one line change them. */
export class RemoteHistory {
  /** By the main checkout's top level. */
  readonly #repositories = new Map<string, Remotes>();
  /** The repository of each worktree that the line creates. */
  readonly #worktrees = new Map<string, string>();
  #done = 0;

  constructor(private readonly commands: readonly ShellCommand[], private readonly git: GitQueries) {}

  /**
   * What the command at index `at` would target: gh's default repository if there is one and `byGh` is set, else
   * every remote. Ask in the order of the commands.
   */
  async targets(at: number, byGh: boolean): Promise<Target[]> {
    while (this.#done < at) await this.#follow(this.commands[this.#done++]!);
    const targets: Target[] = [];
    for (const dir of this.commands[at]!.dirs) {
      if (dir === null) targets.push(unresolved("a directory that is not known", "the command"));
      else targets.push(...targetsOf(await this.#remotesAt(dir), dir, byGh));
    }
    return targets;
  }

  async #follow(command: ShellCommand): Promise<void> {
    const call = readGitCall(command);
    const dirs = dirsOf(command, call).filter((dir) => dir !== null);
    const created = creationOf(command, call);
    for (const top of created ? pathsFrom(dirsOf(command, call), created.path) : []) {
      if (created!.kind === "worktree") this.#worktrees.set(top, this.#keyOf(dirs[0] ?? top));
      else if (checkoutAt(top)?.top !== top) {
        const origin = created!.origin?.text;
        const own = command.program === "gh" && /^[\w.-]+$/.test(origin ?? "");
        this.#repositories.set(top, { urls: new Map(origin === undefined ? [] : [["origin", [own ? OWN : origin]]]) });
      }
    }
    const change = changeOf(command, call);
    if (change === null) return;
    for (const dir of dirs) change(await this.#remotesAt(dir));
  }

  #keyOf(path: string): string {
    const checkout = checkoutAt(path);
    for (let dir = resolvedPath(path); dir !== checkout?.top && dirname(dir) !== dir; dir = dirname(dir)) {
      if (this.#worktrees.has(dir) || this.#repositories.has(dir)) return this.#worktrees.get(dir) ?? dir;
    }
    return checkout?.mainTop ?? checkout?.commonDir ?? path;
  }

  async #remotesAt(path: string): Promise<Remotes> {
    const key = this.#keyOf(path);
    if (!this.#repositories.has(key)) this.#repositories.set(key, await stored(key, this.git));
    return this.#repositories.get(key)!;
  }
}

function targetsOf({ urls, chosen }: Remotes, dir: string, byGh: boolean): Target[] {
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
function changeOf(command: ShellCommand, call: GitCall | null): ((remotes: Remotes) => unknown) | null {
  if (call?.verb === "remote") {
    const [verb, name = "", value = ""] = textsOf(call.operands);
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
    const [key = "", value = ""] = textsOf(call.operands.slice(-2));
    const [, name = "", field] = /^remote\.(.+)\.(url|gh-resolved)$/.exec(key) ?? [];
    if (field === "url") return ({ urls }) => urls.set(name, [value]);
    if (field) return (remotes) => remotes.chosen = value === "base" ? name : value;
  }
  if (command.program !== "gh" || command.args[0]?.text !== "repo") return null;
  const read = readOptions(command.args, "-s --source -d --description -r --remote");
  const [, verb, name] = textsOf(read.operands);
  if (verb === "set-default" && (name || read.has("-u", "--unset"))) return (remotes) => remotes.chosen = name;
  if (verb !== "create" || !read.has("-s", "--source")) return null;
  return ({ urls }) => urls.set(read.value("-r", "--remote")?.text ?? "origin", [name?.includes("/") ? name : OWN]);
}
