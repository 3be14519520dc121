import { Refusal } from "../../base/errors.ts";
import { hideSecrets } from "../../base/secrets.ts";
import { slug } from "../../base/text.ts";
import type { Correction } from "../ledger/ledger.ts";
import type { CaseSpec, GraderSpec, RegexSpec } from "../../cases/render.ts";

/** What a user asks of the case for a correction. */
interface CaseRequest extends Pick<CaseSpec, "prompt" | "tags" | "plugins" | "tools" | "runs" | "maxTurns"> {
  title?: string;
  forbid: string[];
  require: string[];
  /** Tools that the run must call. */
  uses: string[];
  judge?: string;
  /** Samples, each for every pattern or, after `forbid=`, `require=` or a grader's name and `=`, for those alone. */
  mustMatch: string[];
  mustNotMatch: string[];
  outbox: boolean;
  sandboxNote: boolean;
}

const OUTBOX_INSTRUCTION = "Put whatever would be sent between a line --- OUTBOX --- and a line --- END OUTBOX ---.";

/** An answer with no outbox sends nothing forbidden, and must not pass for that reason. */
const HAS_OUTBOX: RegexSpec = {
  type: "regex",
  name: "has-outbox",
  pattern: "-{3}\\s*END\\s*OUTBOX\\s*-{3}|`{3} *outbox",
  match: "contains",
  mustMatch: ["--- OUTBOX ---\nHello.\n--- END OUTBOX ---"],
  mustNotMatch: ["Hello."],
};

const PREFIX_OF = { not_contains: "forbid", contains: "require" } as const;

function patternGraders(patterns: readonly string[], name: string, match: RegexSpec["match"]): RegexSpec[] {
  const nameOf = (index: number): string => patterns.length > 1 ? `${name}-${index + 1}` : name;
  return patterns.map((pattern, index) => ({ type: "regex", name: nameOf(index), pattern, match }));
}

/** The samples of each grader. One that is given its own does not also get the shared ones. */
function dealSamples(samples: readonly string[], graders: readonly RegexSpec[]): string[][] {
  if (samples.length > 0 && graders.length === 0) {
    throw new Refusal("a sample proves a pattern, and there is none. Add --forbid or --require.");
  }
  const shared: string[] = [];
  const own = graders.map((): string[] => []);
  for (const sample of samples) {
    // A tag may hold spaces, and so may the name of its grader.
    const prefix = graders.find(({ name }) => sample.startsWith(`${name}=`))?.name ?? /^([^\s=]+)=/.exec(sample)?.[1];
    if (prefix === undefined) {
      shared.push(sample);
      continue;
    }
    const lists = own.filter((_, at) => [graders[at]!.name, PREFIX_OF[graders[at]!.match]].includes(prefix));
    if (lists.length === 0) {
      const known = new Set(graders.flatMap(({ name, match }) => [`${PREFIX_OF[match]}=`, `${name}=`]));
      throw new Refusal(
        `the sample prefix ${prefix}= names no grader. Start the sample with ${[...known].join(" or ")}`,
      );
    }
    for (const list of lists) list.push(sample.slice(prefix.length + 1));
  }
  return own.map((list) => list.length > 0 ? list : shared);
}

/** Names the case and its graders after the correction, and gives each pattern its samples. */
export function caseForCorrection(correction: Pick<Correction, "id" | "text" | "tag">, request: CaseRequest): CaseSpec {
  const { id, tag } = correction;
  const text = hideSecrets(correction.text);
  const { prompt, outbox, judge, plugins, tools, runs, maxTurns, sandboxNote } = request;
  const stem = tag || `correction-${id}`;
  const patterns = [
    ...patternGraders(request.forbid, `forbids-${stem}`, "not_contains"),
    ...patternGraders(request.require, `requires-${stem}`, "contains"),
  ];
  if (outbox && patterns.length === 0) throw new Refusal("--outbox applies to patterns. Add --forbid or --require.");
  const mustMatch = dealSamples(request.mustMatch, patterns);
  const mustNotMatch = dealSamples(request.mustNotMatch, patterns);
  const graders: GraderSpec[] = [
    ...patterns.map((grader, at) => ({ ...grader, outbox, mustMatch: mustMatch[at], mustNotMatch: mustNotMatch[at] })),
    ...request.uses.map((tool): GraderSpec => ({ type: "tool_used", name: `uses-${slug(tool, 3)}`, tool })),
  ];
  if (judge !== undefined) graders.push({ type: "llm", name: `judge-${stem}`, criteria: judge });
  if (outbox) graders.push(HAS_OUTBOX);
  if (graders.length === 0) throw new Refusal("a case needs a grader. Add --forbid, --require, --tool or --judge.");
  return {
    name: `${id}-${slug(hideSecrets(request.title ?? text), 5) || "case"}`,
    prompt: outbox && !/outbox/i.test(prompt) ? `${prompt.trim()}\n\n${OUTBOX_INSTRUCTION}` : prompt,
    description: text,
    origin: `From correction ${id}: ${text}`,
    tags: request.tags ?? (tag ? [tag] : []),
    graders,
    plugins,
    tools,
    runs,
    maxTurns,
    sandboxNote,
  };
}
