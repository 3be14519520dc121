import * as v from "valibot";
import { asRefusal, orRefusal, Refusal } from "../base/errors.ts";
import { excerpt } from "../base/text.ts";
import { describeIssue } from "../base/validate.ts";
import { decimal, misspeltKey, text, texts, wholeNumber, word, yesOrNo } from "./fields.ts";
import { confinedPattern } from "./outbox.ts";
import { type Pattern, syntaxFault, translatePattern } from "./python_regex.ts";
import { type GraderNotes, SIDECAR_FILE } from "./sidecar.ts";

/** The part of a run that a grader reads. */
export type Target = { source: "last_message" | "outbox" | "trace" | "files" } | { source: "file"; glob: string };

/** A pattern ready to run, with its spelling in the file for messages. */
export interface GraderPattern extends Pattern {
  written: string;
}

/** The calls of one tool, or only those whose input matches. */
export interface CallFilter {
  tool: string;
  input: GraderPattern | null;
}

/** Inclusive. */
export interface Bounds {
  min: number;
  max: number;
}

/** What a grader asks of a run. A `broken` one cannot be scored: `check` reports it, and its case is not run. */
export type Test =
  | { type: "regex"; pattern: GraderPattern; target: Target; hits: Bounds }
  | { type: "tool_used"; call: CallFilter; calls: Bounds }
  | { type: "tool_order"; before: CallFilter; after: CallFilter }
  | { type: "file_exists"; glob: string; exists: boolean }
  | { type: "llm"; criteria: string; target: Target }
  | { type: "broken"; reason: string };

export interface Grader {
  name: string;
  /** 0 for a grader that is reported but not scored. */
  weight: number;
  test: Test;
  /** Whole answers on which the pattern must fire. */
  mustMatch: string[];
  mustNotMatch: string[];
}

type Fields = Record<string, unknown>;

function read<E extends v.ObjectEntries>(entries: E, fields: unknown): v.InferOutput<v.ObjectSchema<E, undefined>> {
  const result = v.safeParse(v.object(entries, "is missing"), fields);
  if (!result.success) throw new Refusal(describeIssue(result.issues[0]));
  return result.output;
}

/** The flags `u` and `v` mark a pattern as JavaScript's. Any other is read as Python's. */
export function compile(written: string, flags: string): GraderPattern {
  const native = { source: written, flags: [...new Set(flags.match(/[imsuvy]/g))].sort().join("") };
  if (/[uv]/.test(flags) && syntaxFault(native) === null) return { ...native, written };
  const translated = orRefusal(() => translatePattern(written, flags));
  if (!(translated instanceof Refusal)) return { ...translated, written };
  throw new Refusal(`the pattern ${excerpt(written, 80)} cannot work: ${translated.message}`);
}

function readTarget(fields: Fields): Target {
  const target = fields.target ?? fields.focus ?? "last_message";
  if (typeof target !== "string") {
    return { source: "file", glob: read({ source: v.literal("file"), path: text }, target).path };
  }
  if (/^file:\s*\S/i.test(target)) return { source: "file", glob: target.slice("file:".length).trim() };
  const source = (["last_message", "outbox", "trace", "files"] as const).find((name) => name === target.toLowerCase());
  if (source) return { source };
  throw new Refusal(`the target ${target} cannot be read here. Use last_message, outbox, trace, files or file:GLOB`);
}

function readHits(match: string): Bounds {
  if (match === "contains") return { min: 1, max: Infinity };
  if (match === "not_contains") return { min: 0, max: 0 };
  const exact = /^count:\s*(\d+)$/.exec(match);
  if (exact) return { min: Number(exact[1]), max: Number(exact[1]) };
  throw new Refusal(`unknown match mode ${match}. Use contains, not_contains or count:N`);
}

function readRegex(fields: Fields, notes: GraderNotes): Test {
  const { pattern, flags, match } = read({ pattern: text, flags: texts, match: v.optional(word, "contains") }, fields);
  const target = readTarget(fields);
  const inner = notes.target === "outbox" && target.source === "last_message" ? confinedPattern(pattern) : null;
  if (notes.target === "outbox" && target.source !== "outbox" && inner === null) {
    throw new Refusal(
      `${SIDECAR_FILE} says that it reads the outbox, but its file was edited and no longer does. ` +
        `Write the case again, or delete its "target" in ${SIDECAR_FILE}`,
    );
  }
  return {
    type: "regex",
    pattern: compile(inner ?? pattern, flags.join("").toLowerCase()),
    target: inner === null ? target : { source: "outbox" },
    hits: readHits(match),
  };
}

function readCall(value: unknown): CallFilter {
  const fields = typeof value === "string" ? { tool: value } : value;
  const { tool, input_match } = read({ tool: text, input_match: v.optional(text) }, fields);
  return { tool, input: input_match === undefined ? null : compile(input_match, "i") };
}

/** The client takes the body for a missing pattern or criteria. The note that `case` leaves there is neither. */
function withBody(key: string, fields: Fields, body: string): Fields {
  return body === "" || /^From correction \S+:/.test(body) ? fields : { [key]: body, ...fields };
}

function readTest(type: string, fields: Fields, body: string, notes: GraderNotes): Test {
  switch (type) {
    case "regex":
      return readRegex(withBody("pattern", fields, body), notes);
    case "tool_used": {
      const bound = v.optional(wholeNumber(0));
      const { min = 1, max = Infinity } = read({ min: bound, max: bound }, fields);
      if (min > max) throw new Refusal(`min ${min} is above max ${max}. For "never", write min: 0 and max: 0`);
      return { type, call: readCall(fields), calls: { min, max } };
    }
    case "tool_order": {
      const { before, after } = read({ before: v.unknown(), after: v.unknown() }, fields);
      return { type, before: readCall(before), after: readCall(after) };
    }
    case "file_exists": {
      const { path, exists } = read({ path: text, exists: v.optional(yesOrNo, "true") }, fields);
      return { type, glob: path, exists };
    }
    case "llm": {
      const { criteria } = read({ criteria: text }, withBody("criteria", fields, body));
      return { type, criteria, target: readTarget(fields) };
    }
    default:
      throw new Refusal(`the type ${type} cannot be scored here. Use regex, tool_used, tool_order, file_exists or llm`);
  }
}

const COMMON = {
  type: word,
  weight: v.optional(v.pipe(decimal, v.minValue(0, "must not be negative")), "1"),
  arm: v.optional(v.pipe(word, v.picklist(["both", "with-only"], "expected both or with-only")), "both"),
  must_match: texts,
  must_not_match: texts,
};

const OPTIONAL_KEYS = [
  ...Object.keys(COMMON),
  "match",
  "flags",
  "target",
  "focus",
  "input_match",
  "exists",
  "min",
  "max",
];

/** A grader from its file and its entry in the sidecar. A fault in either gives a `broken` test, not a refusal. */
export function readGrader(name: string, fields: Fields, body: string, notes: GraderNotes = {}): Grader {
  const misspelt = misspeltKey(fields, OPTIONAL_KEYS);
  if (misspelt) return brokenGrader(name, misspelt);
  try {
    const common = read(COMMON, fields);
    return {
      name,
      // The arms can be compared only on what both are scored on.
      weight: common.arm === "with-only" ? 0 : common.weight,
      test: readTest(common.type, fields, body, notes),
      mustMatch: [...common.must_match, ...notes.must_match ?? []],
      mustNotMatch: [...common.must_not_match, ...notes.must_not_match ?? []],
    };
  } catch (error) {
    return brokenGrader(name, asRefusal(error).message);
  }
}

export function brokenGrader(name: string, reason: string): Grader {
  return { name, weight: 1, test: { type: "broken", reason }, mustMatch: [], mustNotMatch: [] };
}

/** The tool calls that a test looks for. */
export function callFilters(test: Test): CallFilter[] {
  return test.type === "tool_used" ? [test.call] : test.type === "tool_order" ? [test.before, test.after] : [];
}
