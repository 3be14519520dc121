import { excerpt } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf, type ToolCall } from "../../core/host/tool_call.ts";
import type { GateContext, Objection, Result } from "../kit/gate.ts";
import { withGitAliases } from "../../core/base/git/aliases.ts";
import { GitQueries } from "../../core/base/git/query.ts";
import { lookAt } from "../../core/base/store/paths.ts";
import { ghLogins, namedText } from "./files.ts";
import type { Config } from "./gate.ts";
import { codeTargets } from "./code.ts";
import { type CommandContext, ghTargets } from "./gh.ts";
import { withGhAliases } from "./gh_aliases.ts";
import { httpTargets } from "./http.ts";
import { mayOpenPullRequest } from "./mention.ts";
import { RemoteHistory } from "./remotes.ts";
import { type Target, targetOf, unresolved } from "./target.ts";
import type { Env } from "../../core/base/shell/analysis.ts";

/** One place where a tool call would open a pull request. */
interface Opening extends Target {
  /** The command or the tool. */
  source: string;
  unparsable?: true;
}

function toolOpening(call: ToolCall & { kind: "mcp" }): Opening {
  const field = (...keys: string[]): string | undefined =>
    keys.map((key) => call.arguments[key]).find((value): value is string => typeof value === "string" && value !== "");
  const owner = field("owner", "repo_owner", "repoOwner");
  const name = field("repo", "repository", "repo_name", "repoFullName", "repository_full_name");
  const text = owner && !name?.includes("/") ? `${owner}/${name ?? "*"}` : name ?? "no repository";
  return { ...targetOf(text, "the tool's input"), source: call.name };
}

async function* shellOpenings(event: HookEvent, context: GateContext): AsyncGenerator<Opening> {
  const line = lineOf(event.call);
  const { env } = context;
  const git = new GitQueries(env);
  const expanded = await withGitAliases(await context.analysis(), git);
  const { commands, writes, unreadable } = await withGhAliases(expanded, env);
  const inherited: Env = (name) =>
    new RegExp(`(?:\\bunset (?:-v )?|-u ?|--unset=)${name}\\b`).test(line) ? "" : env(name);
  const history = new RemoteHistory(commands, git);
  for (const [at, command] of commands.entries()) {
    const ofCommand: CommandContext = {
      variable: (name) => command.env.get(name)?.text ?? inherited(name),
      file: (name) => namedText(name, command, writes),
      remotes: async (byGh) =>
        command.env.has("GIT_DIR") ? [unresolved("another repository", "GIT_DIR")] : await history.targets(at, byGh),
    };
    // `$GH pr create` is gh, whatever the variable holds.
    const named = command.program === "" && command.args[0]?.text === "pr" ? { ...command, program: "gh" } : command;
    const targets = named.program === "gh" || named.program === "hub"
      ? await ghTargets(named, ofCommand)
      : [...httpTargets(command, ofCommand), ...await codeTargets(command, ofCommand)];
    for (const target of targets) yield { ...target, source: command.source };
  }
  if (unreadable !== null && mayOpenPullRequest(line)) {
    yield { ...unresolved(unreadable, "a command that could not be read in full"), source: line, unparsable: true };
  }
}

export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  const { config } = context;
  const lower = (names: string[]): string[] => names.map((name) => name.toLowerCase());
  const hosts = lower(config.hosts);
  let owners: string[] | undefined;
  for await (const opening of event.call.kind === "mcp" ? [toolOpening(event.call)] : shellOpenings(event, context)) {
    owners ??= lower(config.owners.length > 0 ? config.owners : await ghLogins(hosts, context.env));
    const { repository } = opening;
    if (repository && owners.includes(repository.owner) && hosts.includes(repository.host)) continue;

    const refuse = await objection(opening, owners, config);
    refuse.blind = refuse.class === "unresolved_target" && !lookAt(event.cwd);
    // A backtest starts no program of the user's.
    if (config.exemption_command.length === 0 || event.call.kind !== "shell" || !context.live) return { refuse };
    const { denial, proposalOf } = await import("./exemption.ts");
    const proposal = proposalOf(lineOf(event.call), await context.analysis());
    if (proposal === null) return { refuse };
    const why = await denial(config.exemption_command, proposal, event.cwd);
    if (why === null) return {};
    return { refuse: { ...refuse, class: "ticket_refused", reason: `${refuse.reason}\nNo exemption: ${why}` } };
  }
  return {};
}

async function objection(opening: Opening, owners: string[], config: Config): Promise<Objection> {
  const { redact } = await import("../../core/base/redact.ts");
  const { repository, from, unparsable } = opening;
  const [source, text] = [opening.source, opening.text].map((part) => excerpt(redact(part), 200));
  const known = owners.length > 0
    ? `The user's own are those of ${owners.join(", ")} on ${config.hosts.join(", ")}.`
    : "No owner is known: the user can log in to gh, or set `owners`.";
  const sentences = repository
    ? [
      `\`${source}\` would open a pull request on ${text} (from ${from}). ${known}`,
      config.note,
      "Push the branch to the user's fork, and end with the compare link, the title and the body: whether to open it " +
      "is an external act that needs their go. If you meant their own repository, name it with `-R OWNER/REPO`.",
    ]
    : [
      `\`${source}\` may open a pull request whose target cannot be worked out (${text}, from ${from}).`,
      config.note,
      "Run a plain `gh pr create -R OWNER/REPO`, with the user's own repository written out.",
    ];
  return {
    door: "third-party-pr",
    class: repository ? "third_party_pr" : unparsable ? "unparsable_command" : "unresolved_target",
    reason: ["refused: third-party-pr:", ...sentences, config.reason_extra].filter(Boolean).join(" "),
  };
}
