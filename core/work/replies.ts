// The whole messages by which the user steers the workflow.
import { type Grant, MODES } from "./state.ts";

/** An approval becomes a grant once it is bound to a step and a plan. */
export type Reply = { kind: "approval"; waived: boolean } | Exclude<Grant, { kind: "approval" }>;

const LONGEST = 200;

const REPLIES = new Map<string, Reply>([
  ["approved", { kind: "approval", waived: false }],
  ["/trimwrit:approve", { kind: "approval", waived: false }],
  ["/approve", { kind: "approval", waived: false }],
  ["approved anyway", { kind: "approval", waived: true }],
  ["/trimwrit:approve anyway", { kind: "approval", waived: true }],
  ["/approve anyway", { kind: "approval", waived: true }],
  ["replan approved", { kind: "replan" }],
  ["manual test approved", { kind: "manual test" }],
  ...MODES.flatMap((mode) =>
    [`mode ${mode}`, `/trimwrit:mode ${mode}`].map((words): [string, Reply] => [words, { kind: "mode", mode }])
  ),
]);

/** Letter case, spacing and a closing `.`, `!` or `,` do not count. */
export function readReply(prompt: string): Reply | null {
  const words = prompt.trim();
  if (words.length > LONGEST) return null;
  return REPLIES.get(words.toLowerCase().replace(/[\s.!,]+$/, "").replace(/\s+/g, " ")) ?? null;
}

export const REQUEST = '"Say approved to proceed."';

export function asksForApproval(message: string): boolean {
  const plain = message.toLowerCase().replace(/[*_`"'\u2018\u2019\u201c\u201d:]/g, "").replace(/\s+/g, " ");
  return /\b(?:say|reply|type|respond)(?: with)? approved\b|\bapproved to proceed\b|\/trimwritapprove\b/.test(plain);
}
