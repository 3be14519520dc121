// The file that `distill` writes and `ingest` reads. The keys of claude-adapt-rules are accepted too.
import * as v from "valibot";
import { redactFully } from "../../base/secrets.ts";
import { oneLine, slug } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import { usableCues } from "../../cases/draft/cues.ts";

const MAX_CANDIDATES = 1000;

const line = (most: number): v.GenericSchema<string> =>
  v.pipe(
    v.string(),
    v.maxLength(most, `is over ${most} characters`),
    v.transform((text) => oneLine(redactFully(text))),
  );
const filled = (most: number): v.GenericSchema<string> => v.pipe(line(most), v.nonEmpty("is empty"));

const SCOPES = { "": null, "project": "project", "global": "global", "universal": "global" } as const;
const Scope = v.pipe(
  v.nullish(v.string(), ""),
  v.transform((scope) => scope.trim().toLowerCase().replace(/^repo:.*/, "project")),
  v.picklist(Object.keys(SCOPES) as (keyof typeof SCOPES)[], "must be project or global"),
  v.transform((scope) => SCOPES[scope]),
);

const Quotes = v.nullish(
  v.pipe(v.array(v.object({ session: filled(200), quote: filled(4000) })), v.maxLength(100, "has over 100 entries")),
  [],
);

export const Candidate = v.pipe(
  v.object({
    // In a rule file, a comment is hidden from the model or read as a marker.
    rule: v.pipe(filled(1000), v.excludes("<!--", "holds an HTML comment")),
    why: v.nullish(line(2000), ""),
    tag: v.nullish(line(200), ""),
    category: v.nullish(line(200), ""),
    scope: Scope,
    applies: Scope,
    enforceable: v.nullish(v.boolean(), false),
    quotes: Quotes,
    evidence: Quotes,
    cues: v.pipe(v.optional(v.unknown(), []), v.transform(usableCues)),
    /** Checked apart: a bad case does not cost the rule. */
    case: v.optional(v.unknown()),
  }),
  v.transform(({ applies, evidence, ...own }) => ({
    ...own,
    tag: slug(own.tag || own.category, 5) || null,
    scope: own.scope ?? applies,
    quotes: [...own.quotes, ...evidence],
  })),
  v.check(({ quotes }) => quotes.length > 0, "it has no quote"),
);
export type Candidate = v.InferOutput<typeof Candidate>;

export interface CandidateFile {
  /** Each is checked on its own, so that a bad one does not cost the others. */
  candidates: unknown[];
  /** The ids of the remarks that were read to write it, whether or not they gave a rule. */
  read: string[];
}

const List = v.pipe(v.array(v.unknown()), v.maxLength(MAX_CANDIDATES, "has over 1,000 candidates. Split the file"));
const File = v.pipe(
  v.unknown(),
  v.transform((value) => Array.isArray(value) ? { candidates: value } : value),
  v.object({ candidates: v.optional(List), rules: v.optional(List), read: v.optional(v.array(v.string()), []) }),
  v.check((file) => Boolean(file.candidates ?? file.rules), 'expected a list, or an object with "candidates"'),
);

/** `source` names the file in a refusal. */
export function parseCandidates(text: string, source: string): CandidateFile {
  const { candidates = [], rules = [], read } = validateJson(File, text, source);
  return { candidates: [...candidates, ...rules], read };
}
