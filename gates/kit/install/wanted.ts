import { subscriptions } from "../subscriptions.ts";
import { GATES } from "../../registry.ts";
import { commandFor, fromMatcher, toMatcher } from "./handlers.ts";
import type { Group, Placed } from "./settings_text.ts";

/**
 * The one group per event that runs these gates. A gate that this version does not know, from a teammate's newer one,
 * stays on the events where it is `placed`, whose matcher and timeout then never shrink.
 */
export function wantedGroups(names: ReadonlySet<string>, placed: Placed[], portable: boolean): Map<string, Group> {
  const known = GATES.filter((gate) => names.has(gate.name));
  const isStranger = (name: string): boolean => names.has(name) && !known.some((gate) => gate.name === name);
  const needs = [
    ...placed.filter(({ gates }) => gates.some(isStranger)).map(({ event, gates, group, handler }) => ({
      event,
      gates: gates.filter(isStranger),
      only: fromMatcher(group.matcher),
      timeoutSeconds: Number(handler.timeout) || 0,
    })),
    ...subscriptions(known).map((need) => ({
      ...need,
      gates: known.filter((gate) => subscriptions([gate]).some(({ event }) => event === need.event))
        .map(({ name }) => name),
    })),
  ];
  return new Map([...Map.groupBy(needs, ({ event }) => event)].map(([event, all]) => {
    const only = all.some(({ only }) => only.length === 0) ? [] : [...new Set(all.flatMap(({ only }) => only))];
    const gates = [...new Set(all.flatMap(({ gates }) => gates))].sort();
    const handler = {
      // Keys that the user added, such as `statusMessage`, stay.
      ...placed.find((each) => each.event === event)?.handler,
      type: "command",
      ...commandFor(gates, portable),
      ...portable ? { args: undefined } : {},
      timeout: Math.max(...all.map(({ timeoutSeconds }) => timeoutSeconds)) || undefined,
    };
    return [event, { matcher: toMatcher(only), hooks: [handler] }];
  }));
}
