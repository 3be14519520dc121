import { excerpt } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import { inherited, outline } from "../../core/base/shell/outline.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import { hostOf, isAllowed } from "./hosts.ts";
import { sendingOf } from "./senders.ts";
import type { Config } from "./settings.ts";

const SENDER = /(?:^|[\s;|&(])(curl|wget|scp|sftp|rsync|nc|ncat|netcat|telnet|socat)\s/;

function ask(reason: string, kind: string): Result {
  return { ask: { reason, class: kind } };
}

// A question names the program and the host but does not quote the command, whose payload may be a secret.
export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  const text = lineOf(event.call);
  const env = inherited(text, context.env);
  const { commands, unreadable } = await context.analysis();
  for (const command of commands) {
    const sending = sendingOf(command);
    if (!sending) continue;
    const lead = `${excerpt(command.program, 40) || "The command"} would send data`;
    const hosts = sending.to.map(({ text, known }) => hostOf(known ? text : outline(text, env)));
    const stranger = hosts.find((host) => host && !isAllowed(host, context.config.allow_hosts));
    if (stranger) {
      const remedy = "The user can add it to this gate's allow_hosts.";
      return ask(`${lead} to ${excerpt(stranger, 100)}, which is not an allowed host. ${remedy}`, "unlisted_host");
    }
    if (hosts.length === 0 || hosts.includes(null)) {
      return ask(`${lead} to a host that cannot be worked out. Spell out an allowed one.`, "unresolved_host");
    }
    if (sending.detour) return ask(`${lead}, and ${sending.detour} may take it to another host.`, "rerouted");
  }
  const program = unreadable && SENDER.exec(text)?.[1];
  return program
    ? ask(`The command cannot be read (${unreadable}), and ${program} may send data.`, "unparsable_command")
    : {};
}
