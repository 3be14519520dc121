// The stored form of a guard: the key `guard` of a rule's details.
import * as v from "valibot";
import { validate } from "../../base/validate.ts";
import { isRecord } from "../../host/event.ts";
import type { Rule } from "../../rules/ledger/rule.ts";

const MAX_LENGTH = 2000;

const text = v.nullish(v.string(), "");
const bounded = v.pipe(text, v.maxLength(MAX_LENGTH, `must be at most ${MAX_LENGTH} characters`));
const samples = v.nullish(v.array(v.string()), []);

/** An import has only `tool`, `pattern` and `message`. */
const Guard = v.pipe(
  v.object({
    /** Names separated by commas, or `*` for any. */
    tool: text,
    /** The key of the tool's input. "" is the tool's usual one. */
    field: text,
    /** In Python's spelling. */
    pattern: bounded,
    /** Whether the pattern reads a shell command's whole text, quotations included. */
    mentions: v.nullish(v.boolean(), false),
    /** A glob of files that may not be changed. */
    path: bounded,
    /** What to do instead. */
    message: text,
    refuses: samples,
    passes: samples,
    /** When it was set. */
    at: text,
  }),
  v.check(({ pattern, path }) => (pattern === "") !== (path === ""), "needs either a pattern or a path"),
);
export type Guard = v.InferOutput<typeof Guard>;

/** Whether the rule has a guard, sound or not. A cleared one is null, and an import writes `{}` for none. */
export function hasGuard({ details: { guard } }: Rule): boolean {
  return isRecord(guard) ? Object.values(guard).some(Boolean) : Boolean(guard);
}

/** Refuses a malformed guard. `source` names it. */
export function parseGuard(value: unknown, source: string): Guard {
  return validate(Guard, value, source);
}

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
