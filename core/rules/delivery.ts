// The one answer to how a rule reaches the model. The stored `delivery` is only a part of it.
import type { Rule } from "./ledger/rule.ts";

type Channel =
  /** A block or a unit of a file that the client loads. */
  | "file"
  /** A file of its own, which a trigger line in a loaded file points at. */
  | "deferred"
  /** A folder that trimwrit made. The rule's text only describes it. */
  | "learned-skill"
  | "guard"
  /** The ledger alone holds the last three, and a gate gives them: unasked, as a trigger line, or by ranking. */
  | "context"
  | "trigger"
  | "retrieved";

export function channelOf(rule: Rule): Channel {
  const { delivery, origin, details } = rule;
  if (delivery === "guard") return "guard";
  if (delivery === "skill") return origin === "learned" ? "learned-skill" : "file";
  if (fileOf(rule) !== null) return delivery === "always" ? "file" : "deferred";
  return delivery === "always" ? "context" : details.trigger ? "trigger" : "retrieved";
}

/** Where to look for a rule whose file is not on record. */
export const UNRECORDED_FILE = "CLAUDE.md";

/** The file that holds the rule, or null when the ledger alone does. */
export function fileOf({ target, text }: Rule): string | null {
  return target ?? (text === null ? UNRECORDED_FILE : null);
}

export function isLedgerOnly(rule: Rule): boolean {
  return ["context", "trigger", "retrieved"].includes(channelOf(rule));
}

/** Whether it takes a block, and so a case, once it is in a project. A guard and a rule that is only retrieved do not. */
export function needsBlock({ delivery, details }: Rule): boolean {
  return delivery === "always" || (delivery === "on-demand" && Boolean(details.trigger));
}
