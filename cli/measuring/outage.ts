import { localStamp } from "../../core/base/time.ts";
import type { Failure } from "../../core/host/client.ts";
import { host } from "../../core/host/registry.ts";

const IN_A_TERMINAL = "keeps a token login from its agent and its hooks, so run this in your own terminal.";

const REMEDY = {
  "usage limit": "Run this again once it has reset.",
  "overage": "Run this again once the plan's limit has reset.",
  "account": "Mend that with whoever runs the account, then run this again.",
  "billing": "Add credit, then run this again.",
  "server": "Run this again later.",
  "model": "Check the model's id.",
} as const;

function remedyFor(outage: NonNullable<Failure["outage"]>): string {
  if (outage === "client") return `Install ${host.title}${host.name === "claude" ? ", or name it with --claude" : ""}.`;
  if (outage !== "login") return REMEDY[outage];
  if (host.startedUs()) return `${host.title} ${IN_A_TERMINAL}`;
  return `Log in with ${host.name}, or mend the key or helper that your settings name, then run this again.`;
}

/** Names an outage, and says what to do about it. */
export function outageText({ outage = "server", reason, resetsAt }: Failure): string {
  const reset = resetsAt ? ` It resets at ${localStamp(resetsAt)}.` : "";
  return `stopped by an outage (${outage}): ${reason.replace(/\.$/, "")}.${reset} ${remedyFor(outage)}`;
}
