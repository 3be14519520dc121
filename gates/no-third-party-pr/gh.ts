import { type Env, knownWord, type ShellCommand, textsOf, type Word } from "../../core/base/shell/analysis.ts";
import { type Options, readOptions } from "../../core/base/shell/options.ts";
import { endpointTarget, GITHUB, graphqlTargets, type Target, targetOf, unresolved } from "./target.ts";

/** What the readers of one command may ask about its circumstances. */
export interface CommandContext {
  /** A variable as the command would see it. */
  variable: Env;
  /** The text of a file that the command names. */
  file(name: Word): string;
  remotes(byGh: boolean): Promise<Target[]>;
}

const CREATE_VALUED =
  "-R --repo -t --title -b --body -F --body-file -B --base -H --head -a --assignee -l --label -m --milestone " +
  "-p --project -r --reviewer -T --template --recover";
const FIELDS = ["-f", "-F", "--field", "--raw-field"];
const API_VALUED = `${FIELDS.join(" ")} -X --method -H --header --input -q --jq -t --template -p --hostname --cache`;

/** The options of a `gh pr create` that would really open one, else null. */
export function creationOptions({ program, args }: ShellCommand): Options | null {
  if (program !== "gh") return null;
  const read = readOptions(args, CREATE_VALUED);
  const [group, verb] = textsOf(read.operands);
  const dryRun = read.has("--dry-run") && !/^(?:f|false|0)$/i.test(read.value("--dry-run")?.text ?? "");
  return group === "pr" && (verb === "create" || verb === "new") && !dryRun && !read.has("-h", "--help") ? read : null;
}

const hostOf = (context: CommandContext): string => context.variable("GH_HOST") || GITHUB;

/** The repository that gh acts on when none is named. */
export async function implicitTargets(context: CommandContext): Promise<Target[]> {
  const repo = context.variable("GH_REPO");
  return repo ? [targetOf(repo, "GH_REPO", hostOf(context))] : await context.remotes(true);
}

/** Where a call of gh or hub would open a pull request. */
export async function ghTargets(command: ShellCommand, context: CommandContext): Promise<Target[]> {
  const { program, args } = command;
  if (args[0]?.text === "api") return await apiTargets(command, context);
  if (program === "hub") return await hubTargets(args, context);
  const read = creationOptions(command);
  if (read === null) return [];
  const repo = read.value("-R", "--repo")?.text.replace(/^=/, "");
  if (repo) return [targetOf(repo, "--repo", hostOf(context))];
  return await implicitTargets(context);
}

async function hubTargets(args: Word[], context: CommandContext): Promise<Target[]> {
  const read = readOptions(args, "-b --base -h --head -m --message -F -C -c");
  if (read.operands[0]?.text !== "pull-request" || read.has("--help", "--noop")) return [];
  const base = /^([^:/]+)(\/[^:]+)?:/.exec(read.value("-b", "--base")?.text ?? "");
  if (base) return [targetOf(base[1] + (base[2] ?? "/*"), "--base")];
  return read.has("-C") ? [unresolved("another directory", "-C")] : await context.remotes(false);
}

async function apiTargets({ program, args }: ShellCommand, context: CommandContext): Promise<Target[]> {
  const read = readOptions(args.slice(1), API_VALUED);
  const [endpoint] = read.operands;
  const method = read.value("-X", "--method");
  const posts = method ? !method.known || /^=?post$/i.test(method.text) : read.has(...FIELDS, "--input");
  if (endpoint === undefined || !posts || read.has("-h", "--help")) return [];
  const fields = read.values(...FIELDS);
  const body = (): string => {
    const files = fields.flatMap((field) => /^\w+=@(.+)/.exec(field.text)?.slice(1) ?? []);
    const named = [...files.map(knownWord), ...read.values("--input")];
    return [...textsOf(fields), ...named.map((name) => context.file(name))].join("\n");
  };
  if (/(?:^|\/)graphql$/.test(endpoint.text)) return graphqlTargets(body());
  if (/(?:^|\/)repos\/(?:\{owner\}|:owner)\/[^/]+\/pulls\/?(?:$|\?)/.test(endpoint.text)) {
    return await (program === "gh" ? implicitTargets(context) : context.remotes(false));
  }
  return postTargets(endpoint, body, read.value("--hostname")?.text ?? hostOf(context));
}

/** The target of a POST. One to a URL that is wholly unknown counts when its body is that of a pull request. */
export function postTargets(url: Word, body: () => string, host: string): Target[] {
  const target = endpointTarget(url.text, host);
  if (target) return [target];
  const hidden = !url.known && /^[$`][^/]*$/.test(url.text);
  if (!hidden && !url.text.endsWith("/graphql")) return [];
  const text = body();
  const hasBranches = hidden && /\bhead"?\s*[:=]/.test(text) && /\bbase"?\s*[:=]/.test(text);
  return hasBranches ? [unresolved(url.text, "the endpoint")] : graphqlTargets(text);
}
