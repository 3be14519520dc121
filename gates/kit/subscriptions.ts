import { host } from "../../core/host/registry.ts";
import { GATES } from "../registry.ts";
import type { Handler, Hook } from "../../core/host/settings.ts";
import { DEFAULT_TIMEOUT_SECONDS, type Gate } from "./gate.ts";
import { withOwnFiles } from "./own_files.ts";

/** The client waits this much longer than a gate may take, so that the gate can report its own timeout. */
const GRACE_SECONDS = 2;

/** One hook that does the work of all these, which are for one event. */
function joined(all: readonly Hook[]): Hook {
  return {
    event: all[0]!.event,
    gates: [...new Set(all.flatMap(({ gates }) => gates))].sort(),
    only: all.some(({ only }) => only.length === 0) ? [] : [...new Set(all.flatMap(({ only }) => only))],
    timeoutSeconds: Math.max(...all.map(({ timeoutSeconds }) => timeoutSeconds)),
    ...all.every(({ async }) => async) && { async: true },
  };
}

/** What the client has to send for these gates to work, one hook per event. */
export function subscriptions(gates: readonly Gate[]): Hook[] {
  const forAllowOnce = gates.some((gate) => !gate.passive) ? [{ events: { prompt: [] } }] : [];
  const listeners: Pick<Gate, "events" | "timeoutSeconds">[] = [...withOwnFiles(gates), ...forAllowOnce];
  const names = gates.map(({ name }) => name);
  const wanted = listeners.flatMap(({ events, timeoutSeconds: seconds = DEFAULT_TIMEOUT_SECONDS }) =>
    Object.entries(host.hooks.hooksFor(events))
      .map(([event, only]) => ({ event, gates: names, only, timeoutSeconds: seconds + GRACE_SECONDS }))
  );
  return [...Map.groupBy(wanted, ({ event }) => event).values()].map(joined);
}

/**
 * The hooks that run these gates. A gate that this version does not know, from a teammate's newer one,
 * stays on the events where it is `placed`, whose matcher and timeout then never shrink.
 */
export function wantedHooks(names: ReadonlySet<string>, placed: readonly Handler[]): Hook[] {
  const known = GATES.filter((gate) => names.has(gate.name));
  const isUnknown = (name: string): boolean => names.has(name) && !known.some((gate) => gate.name === name);
  const needs: Hook[] = placed.map((hook) => ({ ...hook, gates: hook.gates.filter(isUnknown) }))
    .filter(({ gates }) => gates.length > 0);
  for (const gate of known) {
    const counting = host.hooks.hasAsync ? host.hooks.hooksFor(gate.onlyCounts ?? {}) : {};
    for (const need of subscriptions([gate])) needs.push(need.event in counting ? { ...need, async: true } : need);
  }
  return [...Map.groupBy(needs, ({ event }) => event).values()].flatMap((all) => {
    const [waited, others] = [all.filter(({ async }) => !async), all.filter(({ async }) => async)];
    // Where a process is waited for on every call anyway, a second one would only compete with it.
    const parts = waited.some(({ only }) => only.length === 0) ? [all] : [waited, others];
    return parts.filter(({ length }) => length > 0).map(joined);
  });
}
