// What the gates that judge the wording of a final answer share.
import { isJsonDocument } from "../../core/base/prose/clean.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { Check, GateContext, Objection } from "./gate.ts";

interface Options extends Pick<Objection, "class" | "door"> {
  /** Set when an answer that is one JSON document passes unread. */
  skipsJson?: true;
  /** What parts the user's `reason_suffix` from the reason. Default: a space. */
  separator?: string;
}

/** A check that has the agent answer again when `faultIn` says what is wrong and how to put it right. */
export function answerCheck<Config extends { reason_suffix?: string }, State = unknown>(
  { skipsJson, separator = " ", ...logged }: Options,
  faultIn: (answer: string, context: GateContext<Config, State>, event: HookEvent) => Promise<string | null>,
): Check<Config, State> {
  return async (event, context) => {
    const answer = await context.message();
    const fault = skipsJson && isJsonDocument(answer) ? null : await faultIn(answer, context, event);
    if (fault === null) return {};
    const reason = `${fault} Then give the whole answer again.${separator}${context.config.reason_suffix ?? ""}`;
    return { refuse: { reason: reason.trimEnd(), ...logged } };
  };
}
