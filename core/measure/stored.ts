// The one reader of stored results. What earlier programs wrote, trimwrit 0.x among them, becomes today's records here.
import { dirname, join } from "@std/path";
import { orRefusal, Refusal } from "../base/errors.ts";
import { parseTime } from "../base/logged_time.ts";
import { readText } from "../base/store/files.ts";
import { kindOf } from "../base/store/folders.ts";
import { lenient, validateJson } from "../base/validate.ts";
import { OUTCOMES } from "../cases/task/language.ts";
import { ARMS, perArm } from "./counts.ts";
import { PLAN_NAMES, VERDICTS } from "./plan.ts";
import * as v from "valibot";

const NOT_ISOLATED = "by trimwrit 0.x, whose arms were not isolated";

// A field that only describes the runs is `lenient`: a wrong value there must not lose them.
const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const ARM_COUNTS = v.object({ with: Count, without: Count });
const ARM_TEXTS = v.object({ with: v.string(), without: v.string() });
const Mean = v.nullish(v.number(), null);
const Ablate = v.picklist(["file", "rule", "none"]);

const StoredConditions = v.object({
  targets: v.array(v.string()),
  ablate: Ablate,
  model: v.string(),
  judge_model: v.string(),
  threshold: v.number(),
  isolated: v.boolean(),
  sandbox_note: v.boolean(),
  workspace: v.optional(v.object({ mode: v.picklist(["sandboxed", "no-shell"]) })),
});
export type StoredConditions = v.InferOutput<typeof StoredConditions>;

/** What a line of history and a summary both hold. */
const COMMON = {
  with: Mean,
  without: Mean,
  delta: Mean,
  verdict: lenient(v.picklist(VERDICTS)),
  passes: v.nullish(ARM_COUNTS),
  measured: v.nullish(ARM_COUNTS),
  rules_sha256: lenient(v.record(v.string(), v.string())),
  keys: v.nullish(ARM_TEXTS),
  /** Stands for the other files that the runs had. Null for none, and undefined when that was not stored. */
  company: lenient(v.nullable(v.string())),
  conditions: lenient(StoredConditions),
  /** What the user's own client used at the time. */
  client_model: lenient(v.nullable(v.string())),
  plan: lenient(v.picklist(PLAN_NAMES)),
  margin: lenient(v.pipe(v.number(), v.gtValue(0), v.ltValue(1))),
  max_runs: lenient(v.pipe(v.number(), v.integer(), v.minValue(1))),
};

/** What the line of a task's run holds besides. */
const TaskRecord = v.object({
  /** As the scheduler names it. It passes over any other. */
  purpose: v.string(),
  /** `prompt` for a run with no tools. */
  mode: v.picklist(["sandboxed", "no-shell", "prompt"]),
  /** Stands for the text of every rule file as the run had it. */
  files: v.string(),
  /** The rules that it lacked or, in a control, had inverted. */
  removed: v.array(v.string()),
  /** By the key of each check. Empty when the run was unmeasured. */
  outcomes: v.record(v.string(), v.picklist(OUTCOMES)),
  /** For a fact that was followed, by the same key: the tokens that finding it took. */
  searches: v.optional(v.record(v.string(), v.number())),
  /** By the id of a rule that it lacked: a file of the repository where it could still read that rule's words. */
  twins: v.optional(v.record(v.string(), v.string())),
  tokens: v.nullish(v.number(), null),
  seconds: v.number(),
});
export type TaskRecord = v.InferOutput<typeof TaskRecord>;

export const HistoryLine = v.pipe(
  v.object({
    ...COMMON,
    ts: v.optional(v.unknown()),
    case: v.string(),
    uid: v.nullish(v.string()),
    /** Set on a line that adds no run to a case: a control, a confirmation, a new reading of stored runs, or a task's. */
    role: v.nullish(v.string()),
    task: v.optional(TaskRecord),
    /** The client that made the runs. */
    host: v.optional(v.string(), "claude"),
    cost_usd: lenient(v.number()),
    key: v.nullish(v.string()),
    target: lenient(v.array(v.string())),
    ablate: lenient(Ablate),
    model: lenient(v.string()),
    judge_model: lenient(v.string()),
    runs: Mean,
    attempted: v.nullish(ARM_COUNTS),
    unmeasured: lenient(v.partial(ARM_COUNTS)),
    stopped: v.nullish(v.string()),
    seeded_sha256: lenient(ARM_TEXTS),
    /** On a confirmation: the uids of the rules that it left out. */
    deleting: v.optional(v.array(v.string())),
    /** The keys of all the cases whose runs count together, when there are several. */
    pooled_keys: v.nullish(v.array(ARM_TEXTS)),
    /** For each of those cases, the key of its control runs. Null for one that needs none. */
    control_keys: lenient(v.array(v.nullable(v.string()))),
  }),
  v.check(
    ({ passes, measured, attempted }) =>
      !passes || !measured ||
      ARMS.every((arm) => passes[arm] <= measured[arm] && measured[arm] <= (attempted ?? measured)[arm]),
    "its counts contradict each other",
  ),
  v.transform((line) => {
    const { keys, key, passes, measured, plan, verdict } = line;
    // The one key of 0.x does not tell two cases with equal files apart. Its earliest lines have mean scores alone.
    const sumKeys = keys ?? (key ? perArm((arm) => `${arm} ${key} ${line.case}`) : null);
    return Object.assign(line, {
      time: parseTime(line.ts),
      keys: passes && measured ? sumKeys : null,
      plan: keys ? plan : "fixed" as const,
      /** Whether the runs went on toward a verdict, and were not a fixed count. */
      decided: plan !== undefined || verdict !== undefined,
      /** Completes "measured ...", for runs that can never delete a rule. */
      flaw: keys ? null : NOT_ISOLATED,
    });
  }),
);
export type HistoryLine = v.InferOutput<typeof HistoryLine>;

const Summary = v.pipe(
  v.object({
    ...COMMON,
    p_helps: Mean,
    p_equivalent: Mean,
    status: v.optional(v.string()),
    why: v.nullish(v.string(), null),
    /** The cases whose runs count together with this one's, itself included. */
    pooled: v.optional(v.array(v.string())),
    at: v.optional(v.string(), ""),
  }),
  v.transform((one) => ({ ...one, decided: one.verdict !== undefined, flaw: one.keys ? null : NOT_ISOLATED })),
);
/** What all the runs of a case, and of those pooled with it, come to. */
export type Summary = v.InferOutput<typeof Summary>;

const ResultsFile = v.pipe(
  v.custom<object>((value) => !Array.isArray(value), "expected an object with one summary per case"),
  v.record(v.string(), Summary),
);

/** The summaries in a results file by case name, or null when there is no file. */
export function readSummaries(path: string): Map<string, Summary> | null {
  const text = readText(path);
  return text === null ? null : new Map(Object.entries(validateJson(ResultsFile, text, path)));
}

/** As `readSummaries`, and null for a damaged file too. */
export function readIfSound(path: string): Map<string, Summary> | null {
  const summaries = orRefusal(() => readSummaries(path));
  return summaries instanceof Refusal ? null : summaries;
}

/** What earlier programs kept in the `latest.json` beside a history, and nowhere else. Today's runs need none of it. */
export class EarlierResults {
  readonly #path: string;
  #read?: Map<string, Summary>;

  constructor(historyPath: string) {
    this.#path = join(dirname(historyPath), "latest.json");
  }

  get #summaries(): Map<string, Summary> {
    return this.#read ??= (kindOf(this.#path) === "file" && readIfSound(this.#path)) || new Map();
  }

  /** The results of 0.x from before it kept a history. */
  get withoutHistory(): [string, Summary][] {
    return [...this.#summaries].filter(([, { flaw }]) => flaw !== null);
  }

  /** When those were written. */
  get time(): number | null {
    return kindOf(this.#path) === "file" ? Deno.statSync(this.#path).mtime?.getTime() ?? null : null;
  }

  /**
   * The line, with the conditions that older lines left out. Where no summary has them they are taken to be the
   * defaults. That cannot delete a rule wrongly, since other conditions give other keys than the line has.
   */
  complete(line: HistoryLine): HistoryLine {
    if (line.conditions || line.flaw) return line;
    const summaries = this.#summaries;
    const summary = summaries.get(line.case);
    if (summary?.decided && ARMS.every((arm) => summary.keys?.[arm] === line.keys?.[arm])) {
      const { conditions, company = null, client_model, plan, margin, max_runs, pooled } = summary;
      const pooled_keys = pooled?.flatMap((name) => summaries.get(name)?.keys ?? []) ?? line.pooled_keys;
      return { ...line, conditions, company, client_model, plan, margin, max_runs, pooled_keys, decided: true };
    }
    const { target: targets, ablate, model, judge_model } = line;
    if (!targets || !ablate || !model || !judge_model) return line;
    const conditions = { targets, ablate, model, judge_model, threshold: 1, isolated: true, sandbox_note: false };
    return { ...line, conditions, client_model: model };
  }
}
