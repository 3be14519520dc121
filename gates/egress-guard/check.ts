import { excerpt } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import { GAP, inheritedEnv, withGaps } from "../../core/base/shell/gaps.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import { sendingOf } from "./senders.ts";
import type { Config } from "./gate.ts";

/** The host of a URL or of `[user@]host[:port or path]`, in lower case. Null when it has a gap or is not there. */
function hostOf(address: string): string | null {
  const scheme = /^[a-z][a-z\d+.-]*:\/\//i.exec(address)?.[0] ?? "";
  const authority = address.slice(scheme.length).split(/[/?#]/, 1)[0]!;
  const place = authority.slice(authority.lastIndexOf("@") + 1).toLowerCase();
  const host = /^\[([^\]]*)\]/.exec(place)?.[1] ??
    (/^[\da-f]*:[\da-f]*:[\da-f:]*$/.test(place) ? place : place.split(":")[0]!);
  return host === "" || host.includes(GAP) ? null : host.replace(/\.$/, "");
}

function isThisMachine(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|0\.0\.0\.0)$/.test(host) || host.endsWith(".localhost");
}

/** An entry may be written as a URL or with a port, and `*.example.com` stands for every subdomain. */
function isAllowed(host: string, allowed: readonly string[]): boolean {
  return isThisMachine(host) ||
    allowed.map((entry) => hostOf(entry.trim())).some((entry) =>
      entry?.startsWith("*.") ? host.endsWith(entry.slice(1)) : entry === host
    );
}

const SENDER = /(?:^|[\s;|&(])(curl|wget|scp|sftp|rsync|nc|ncat|netcat|telnet|socat)\s/;

function ask(reason: string, kind: string): Result {
  return { ask: { reason, class: kind } };
}

// A question names the program and the host but does not quote the command, whose payload may be a secret.
export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  const text = lineOf(event.call);
  const env = inheritedEnv(text, context.env);
  const { commands, unreadable } = await context.analysis();
  for (const command of commands) {
    const sending = sendingOf(command);
    if (!sending) continue;
    const lead = `${excerpt(command.program, 40) || "The command"} would send data`;
    const hosts = sending.to.map(({ text, known }) => hostOf(known ? text : withGaps(text, env)));
    const unlisted = hosts.find((host) => host && !isAllowed(host, context.config.allow_hosts));
    if (unlisted) {
      const remedy = "The user can add it to this gate's allow_hosts.";
      return ask(`${lead} to ${excerpt(unlisted, 100)}, which is not an allowed host. ${remedy}`, "unlisted_host");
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
