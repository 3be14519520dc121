import { localStamp } from "../../core/base/time.ts";
import type { Failure } from "../../core/host/client.ts";
import { host } from "../../core/host/registry.ts";

const IN_A_TERMINAL = "Claude Code keeps a token login from its agent and its hooks, so run this in your own terminal.";

const REMEDY = {
  "login": "Log in with claude, or mend the key or helper that your settings name, then run this again.",
  "usage limit": "Run this again once it has reset.",
  "overage": "Run this again once the plan's limit has reset.",
  "account": "Mend that with whoever runs the account, then run this again.",
  "billing": "Add credit, then run this again.",
  "server": "Run this again later.",
  "model": "Check the model's id.",
  "client": "Install Claude Code, or name it with --claude.",
} as const;

/** Names an outage, and says what to do about it. */
export function outageText({ outage = "server", reason, resetsAt }: Failure): string {
  const reset = resetsAt ? ` It resets at ${localStamp(resetsAt)}.` : "";
  const remedy = outage === "login" && host.startedUs() ? IN_A_TERMINAL : REMEDY[outage];
  return `stopped by an outage (${outage}): ${reason.replace(/\.$/, "")}.${reset} ${remedy}`;
}
