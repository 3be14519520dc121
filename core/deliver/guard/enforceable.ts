import type { Rule } from "../../rules/ledger/rule.ts";

const PROHIBITION =
  /\b(?:never|don['\u2019]?t|do not|must not|avoid|instead of|nie|niemals|nicht|jamais)\b|^no\b|, not\b/i;

/** Code, a flag, a file, a folder, or a program that is commonly written with no backticks. */
const CONCRETE = [
  /`[^`]+`/,
  /(?<!\S)--?[a-z]/,
  /(?:\w\w|[\s*])\.[a-z]{2,5}\b/,
  /\w\/(?:\*|\s|\.?$)/,
  /\b(?:git|npm|npx|yarn|pnpm|pip|sudo|rm|curl|docker|kubectl|terraform|force[- ]push)\b/i,
];

/** Whether a guard could enforce the rule: whoever proposed it said so, or it forbids something that can be spelled. */
export function isEnforceable(rule: Rule): boolean {
  const text = rule.text ?? "";
  return rule.details.enforceable || (PROHIBITION.test(text) && CONCRETE.some((sign) => sign.test(text)));
}
