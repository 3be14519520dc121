import { withGitAliases } from "../../core/base/git/aliases.ts";
import { GitQueries } from "../../core/base/git/query.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf, type ToolCall } from "../../core/host/tool_call.ts";
import type { GateContext } from "../kit/gate.ts";
import { codeTargets } from "./code.ts";
import { type Env, namedText } from "./files.ts";
import { ghTargets, type Surroundings } from "./gh.ts";
import { withGhAliases } from "./gh_aliases.ts";
import { httpTargets } from "./http.ts";
import { mayOpenPullRequest } from "./mention.ts";
import { RemoteHistory } from "./remotes.ts";
import { type Target, targetOf, unresolved } from "./target.ts";

/** One place where a tool call would open a pull request. */
export interface Opening extends Target {
  /** The command or the tool. */
  source: string;
  unparsable?: true;
}

export function toolOpening(call: ToolCall & { kind: "mcp" }): Opening {
  const field = (...keys: string[]): string | undefined =>
    keys.map((key) => call.arguments[key]).find((value): value is string => typeof value === "string" && value !== "");
  const owner = field("owner", "repo_owner", "repoOwner");
  const name = field("repo", "repository", "repo_name", "repoFullName", "repository_full_name");
  const text = owner && !name?.includes("/") ? `${owner}/${name ?? "*"}` : name ?? "no repository";
  return { ...targetOf(text, "the tool's input"), source: call.name };
}

export async function* shellOpenings(event: HookEvent, context: GateContext): AsyncGenerator<Opening> {
  const line = lineOf(event.call);
  const env: Env = (name) => context.env(name);
  const git = new GitQueries(env);
  const { commands, writes, unreadable } = await withGhAliases(
    await withGitAliases(await context.analysis(), git),
    env,
  );
  const inherited: Env = (name) =>
    new RegExp(`(?:\\bunset (?:-v )?|-u ?|--unset=)${name}\\b`).test(line) ? "" : env(name);
  const history = new RemoteHistory(commands, git);
  for (const [at, command] of commands.entries()) {
    const around: Surroundings = {
      variable: (name) => command.env.get(name)?.text ?? inherited(name),
      file: (name) => namedText(name, command, writes),
      remotes: async (byGh) => {
        if (command.env.has("GIT_DIR")) return [unresolved("another repository", "GIT_DIR")];
        return await history.targets(at, byGh);
      },
    };
    // `$GH pr create` is gh, whatever the variable holds.
    const named = command.program === "" && command.args[0]?.text === "pr" ? { ...command, program: "gh" } : command;
    const targets = named.program === "gh" || named.program === "hub"
      ? await ghTargets(named, around)
      : [...httpTargets(command, around), ...await codeTargets(command, around)];
    for (const target of targets) yield { ...target, source: command.source };
  }
  if (unreadable !== null && mayOpenPullRequest(line)) {
    yield { ...unresolved(unreadable, "a command that could not be read in full"), source: line, unparsable: true };
  }
}
