import { ifReachable } from "../../core/base/errors.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { excerpt } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import type { GateContext, Objection, Result } from "../kit/gate.ts";
import { ghLogins } from "./files.ts";
import { type Opening, shellOpenings, toolOpening } from "./openings.ts";
import type { Config } from "./gate.ts";

export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  const { config } = context;
  const lower = (names: string[]): string[] => names.map((name) => name.toLowerCase());
  const hosts = lower(config.hosts);
  let owners: string[] | undefined;
  for await (const opening of event.call.kind === "mcp" ? [toolOpening(event.call)] : shellOpenings(event, context)) {
    owners ??= lower(config.owners.length > 0 ? config.owners : await ghLogins(hosts, (name) => context.env(name)));
    const { repository } = opening;
    if (repository && owners.includes(repository.owner) && hosts.includes(repository.host)) continue;

    const refuse = await objection(opening, owners, config);
    refuse.blind = refuse.class === "unresolved_target" && !ifReachable(() => statOf(event.cwd));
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
