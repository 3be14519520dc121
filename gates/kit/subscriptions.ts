import { DEFAULT_TIMEOUT_SECONDS, type Gate } from "./gate.ts";
import { withOwnFiles } from "./own_files.ts";
import { host } from "../../core/host/registry.ts";

export interface Subscription {
  /** In the host's own names, as `only` is. */
  event: string;
  /** Tools or sources, in which `*` stands for anything. Empty for all. */
  only: string[];
  timeoutSeconds: number;
}

/** The client waits this much longer than a gate may take, so that the gate can report its own timeout. */
const GRACE_SECONDS = 2;

/** What the client has to send for these gates to work, one entry per event. */
export function subscriptions(gates: readonly Gate[]): Subscription[] {
  const forAllowOnce = gates.some((gate) => !gate.passive) ? [{ events: { prompt: [] } }] : [];
  const listeners: Pick<Gate, "events" | "timeoutSeconds">[] = [...withOwnFiles(gates), ...forAllowOnce];
  const wanted = listeners.flatMap(({ events, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }) =>
    Object.entries(host.hooks.hooksFor(events)).map(([event, only]) => ({ event, only, timeoutSeconds }))
  );
  return [...Map.groupBy(wanted, ({ event }) => event)].map(([event, group]) => ({
    event,
    only: group.some(({ only }) => only.length === 0) ? [] : [...new Set(group.flatMap(({ only }) => only))],
    timeoutSeconds: Math.max(...group.map(({ timeoutSeconds }) => timeoutSeconds)) + GRACE_SECONDS,
  }));
}
