// Whether an agent started this process. Any host's shell counts, whichever host the command is about.
import { everyHost } from "./registry.ts";

const hosts = await everyHost();

export function agentStartedUs(): boolean {
  return hosts.some((host) => host.startedUs());
}

/** The session whose shell started this process. */
export function callingSession(): string | undefined {
  return hosts.map((host) => host.callingSession()).find(Boolean);
}
