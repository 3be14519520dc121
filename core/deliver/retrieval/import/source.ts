// A rule as a user's file gives it, in JSON or as front matter.
import * as v from "valibot";
import { redact } from "../../../base/redact.ts";
import { commaList, plainText } from "../../../base/text.ts";
import { LONGEST_CUE, MOST_CUES, usableCues } from "../../../cases/draft/cues.ts";
import { isRecord } from "../../../host/event.ts";
import { cueDetails } from "../../../rules/cues.ts";
import type { RuleFields } from "../../../rules/ledger/rule.ts";

/** What an import sets. */
export type Incoming = Pick<RuleFields, "id" | "delivery" | "details"> & { text: string };

/** A hook may add 10,000 characters in all, so a longer rule could never be delivered. */
const LONGEST_RULE = 8000;
const MOST_GLOBS = 256;

/** Splits at the commas that are outside braces. */
function globList(text: string): string[] {
  const globs = [""];
  let depth = 0;
  for (const character of text) {
    depth += character === "{" ? 1 : character === "}" ? -1 : 0;
    if (character === "," && depth === 0) globs.push("");
    else globs[globs.length - 1] += character;
  }
  return globs.map((glob) => glob.trim()).filter((glob) => glob !== "");
}

/** `*.{ts,js}` as two globs. It stops once there are too many. */
function withoutBraces(globs: string[]): string[] {
  while (globs.length <= MOST_GLOBS) {
    const next = globs.flatMap((glob) => {
      const found = /\{([^{},]*,[^{}]*)\}/.exec(glob);
      if (!found) return [glob];
      return found[1]!.split(",").map((one) =>
        glob.slice(0, found.index) + one + glob.slice(found.index + found[0].length)
      );
    });
    if (next.length === globs.length) break;
    globs = next;
  }
  return globs;
}

const words = v.pipe(v.string(), v.transform((text) => plainText(text).trim()));
/** The ledger is committed, and the file that a rule comes from may not be. */
const prose = v.pipe(words, v.transform(redact));
const text = v.nullish(prose, "");
const folded = v.pipe(words, v.transform((text) => text.toLowerCase().replace(/[- ]/g, "_")));
const wordsOrNumber = v.union([words, v.pipe(v.number(), v.transform(String))], "expected a text");
const texts = v.pipe(v.array(wordsOrNumber), v.transform((items) => items.filter((item) => item !== "")));
const list = v.nullish(v.union([texts, v.pipe(words, v.transform(commaList))], "expected a list of texts"), []);
const globs = v.pipe(
  v.union([texts, v.pipe(words, v.transform(globList))], "expected a list of globs"),
  v.check((all) => all.every((glob) => glob.length <= 1000), "a glob is over the limit of 1000 characters"),
  v.transform(withoutBraces),
  v.maxLength(MOST_GLOBS, `over the limit of ${MOST_GLOBS} globs`),
);
const names = v.pipe(list, v.transform((items) => items.map((item) => item.toLowerCase())));
const cues = v.pipe(
  v.unknown(),
  // A block of front matter has one on each line.
  v.transform((given) => typeof given === "string" ? given.replace(/[\r\n]/g, ",") : given),
  list,
  v.maxLength(MOST_CUES, `over the limit of ${MOST_CUES} cues`),
  v.check(
    (all) => all.every((cue) => cue.length <= LONGEST_CUE),
    `a cue is over the limit of ${LONGEST_CUE} characters`,
  ),
  v.transform((all) => usableCues(all)),
);
const spelled = v.pipe(folded, v.picklist(["true", "yes", "false", "no"]), v.transform((is) => /^[ty]/.test(is)));

const SOURCE = v.object({
  id: v.pipe(
    wordsOrNumber,
    v.regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u, "expected up to 100 letters, digits, dots, dashes and underscores"),
  ),
  statement: v.pipe(
    prose,
    v.nonEmpty("the rule has no text"),
    v.maxLength(LONGEST_RULE, `over the limit of ${LONGEST_RULE} characters. Split the rule`),
  ),
  channel: v.nullish(v.pipe(folded, v.picklist(["ranked", "always_on", "routed"])), "ranked"),
  mandatory: v.nullish(v.union([v.boolean(), spelled], "expected true or false"), false),
  ...{ trigger: text, rationale: text, category: text, domain: text, tags: list },
  ...{ violation: text, pass_example: text, enforcement: text, body: text },
  paths: v.nullish(globs, []),
  ...{ modes: names, phases: names, cues: v.optional(cues, []) },
});

function incoming(source: v.InferOutput<typeof SOURCE>): Incoming {
  const { id, statement, channel, mandatory, paths, modes, phases } = source;
  const always = mandatory || channel === "always_on";
  // A routed rule comes with the work and is never ranked. The format does not say with which mode.
  const unrouted = channel === "routed" && !always && modes.length + phases.length === 0;
  const { cues } = cueDetails(source.cues, statement, { when: source.trigger });
  return {
    id,
    text: statement,
    delivery: always ? "always" : "on-demand",
    details: {
      when: source.trigger || null,
      why: source.rationale || null,
      category: source.category || null,
      ...{ paths, modes: unrouted ? ["work"] : modes, phases },
      search: {
        topic: [source.domain, ...source.tags].join(" ").trim(),
        examples: [source.violation, source.pass_example].join("\n").trim(),
        notes: [source.enforcement, source.body].join("\n").trim(),
      },
      ...cues && { cues: { ...cues, imported: true } },
    },
  };
}

/** As in front matter, a key's letter case does not count. Of two spellings, the lower-case one does. */
function withLowerKeys(given: unknown): unknown {
  if (!isRecord(given)) return given;
  return { ...Object.fromEntries(Object.entries(given).map(([key, value]) => [key.toLowerCase(), value])), ...given };
}

export const INCOMING = v.pipe(v.unknown(), v.transform(withLowerKeys), SOURCE, v.transform(incoming));
