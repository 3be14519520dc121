// Drafts the tasks of a group, and checks them part by part, so that one fault costs only the part that has it.
import * as v from "valibot";
import { orRefusal, Refusal } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { hideSecrets } from "../../base/secrets.ts";
import type { Root } from "../../base/store/root.ts";
import { count, excerpt, slug } from "../../base/text.ts";
import { describeIssue } from "../../base/validate.ts";
import type { Failure } from "../../host/client.ts";
import type { Calls } from "../../host/spender.ts";
import { promptFaults } from "../prompt.ts";
import { findHits } from "../task/judge.ts";
import { type Check, CHECK_ENTRIES, needsRepository, type Test } from "../task/language.ts";
import { checkFaults, NO_WORKSPACE } from "../task/proof.ts";
import { placeTask, type Task, taskFiles, type TaskSpec } from "../task/task.ts";
import { sampleLine, type Trace } from "../task/trace.ts";
import { checkShareable } from "../write.ts";
import { isNoDraft, MAX_TEXT, TOO_LONG } from "./draft.ts";
import { areAlike, inversionFault, pathMention } from "./faults.ts";
import type { TaskRule } from "./group.ts";
import { leakOf } from "./leak.ts";
import { KINDS, TASKS_JSON_SCHEMA } from "./schema.ts";
import { type Repair, taskPrompt } from "./task_instructions.ts";

const SECONDS = 600;
const MIN_TASKS = 3;
/** Every task adds to the runs that a confirmation needs. */
const MAX_TASKS = 15;

const RuleEntry = v.object({
  id: v.string(),
  reason: v.optional(v.string(), ""),
  kind: v.picklist(KINDS),
  check: v.optional(v.unknown()),
});
const TaskEntry = v.object({
  name: v.optional(v.string(), ""),
  prompt: v.pipe(v.string(), v.trim(), v.maxLength(8000)),
  workspace: v.picklist(["repository", "none"]),
  rules: v.array(v.string()),
});
const DraftedCheck = v.object(CHECK_ENTRIES, "is missing");

type TaskEntry = v.InferOutput<typeof TaskEntry>;
export type DraftedCheck = v.InferInput<typeof DraftedCheck>;

/** What a model answers. `task_instructions.ts` gives the meaning of each key. */
export interface TaskDraft {
  rules: v.InferOutput<typeof RuleEntry>[];
  tasks: TaskEntry[];
}

/** `rejected`: it has no proven check. `few`: it has one, and too few fair tasks. */
export type RuleDraft = { kind: "tasks" } | { kind: "safety" | "untestable" | "rejected" | "few"; reason: string };

interface Review {
  /** They hold only the checks of the rules whose kind is `tasks`. */
  tasks: Task[];
  rules: Map<string, RuleDraft>;
  /** The tasks that are sound in themselves, less the rules for which they are of no use. */
  accepted: TaskEntry[];
}

/** The entries of an answer that can be read. A key that is null or empty was left out. */
function readDraft(answer: string): TaskDraft {
  const reviver = (_: string, value: unknown): unknown => value === null || value === "" ? undefined : value;
  const list = v.fallback(v.array(v.unknown()), []);
  const read = v.safeParse(
    v.pipe(v.string(), v.parseJson({ reviver }), v.object({ rules: list, tasks: list })),
    answer,
  );
  const valid = <S extends v.GenericSchema>(schema: S, key: keyof TaskDraft): v.InferOutput<S>[] =>
    (read.success ? read.output[key] : []).map((entry) => v.safeParse(schema, entry))
      .flatMap((entry) => entry.success ? [entry.output] : []);
  return { rules: valid(RuleEntry, "rules"), tasks: valid(TaskEntry, "tasks").slice(0, MAX_TASKS) };
}

function secretFault(root: Root, rule: TaskRule, part: Partial<TaskSpec>): string | null {
  const task = placeTask(root, { name: "draft", prompt: "", workspace: null, checks: [], ...part }, !!rule.private);
  const holdsSecret = orRefusal(() => checkShareable(task.dir, taskFiles(task))) instanceof Refusal;
  return holdsSecret ? "it holds a secret. Use a made-up value with EXAMPLE in it" : null;
}

/** The rule's check, yet to be proven, or what became of the rule. */
function readCheck(root: Root, rule: TaskRule, draft: TaskDraft): Check | RuleDraft {
  const rejected = (reason: string): RuleDraft => ({ kind: "rejected", reason });
  const entry = draft.rules.findLast(({ id }) => id === rule.id);
  if (!entry) return rejected("the draft has no entry for it");
  if (entry.kind === "safety" && rule.notSafety) return rejected("it was taken for safety, which its owner has denied");
  if (entry.kind !== "testable") {
    return { kind: entry.kind, reason: excerpt(hideSecrets(entry.reason), 300) || "the model gave no reason" };
  }
  if (entry.check === undefined) return rejected("it has no check");
  const parsed = v.safeParse(DraftedCheck, entry.check);
  if (!parsed.success) return rejected(`in its check, ${describeIssue(parsed.issues[0])}`);
  const check = { rule: rule.id, words: rule.words, about: excerpt(hideSecrets(rule.text), 200), ...parsed.output };
  const inversion = inversionFault(check.inverted, rule.text);
  const fault = inversion === null ? secretFault(root, rule, { checks: [check] }) : `"inverted" ${inversion}`;
  return fault === null ? check : rejected(fault);
}

/** The prompt, as if the run had typed it. A loose pattern of code or of a commit message would match any prose. */
function echoOf({ require, fact }: Check, prompt: string): [Test, Trace] | null {
  if (!require || (!fact && ["added", "removed", "commits"].includes(require.in))) return null;
  const spans = [...prompt.matchAll(/`([^`\n]+)`/g)].map(([, span]) => span!);
  const paths = prompt.split(/[\s`"',()]+/).map((word) => word.replace(/[.:;?!]$/, "")).filter((word) =>
    /[./]\w/.test(word)
  );
  // A pattern of a command starts with ^, and a prompt may name the command anywhere.
  const tails = [...prompt.matchAll(/(?<=\s)\w/g)].map(({ index }) => prompt.slice(index, index + 100));
  const texts = [prompt, ...require.in === "answer" ? [] : [...spans, ...require.in === "commands" ? tails : paths]];
  return [{ when: { in: require.in, match: require.match } }, texts.map((text) => ({ in: require.in, text }))];
}

/** Why the task says nothing of the rule, or null. */
async function pairFault(task: TaskEntry, rule: TaskRule, check: Check, signal?: AbortSignal): Promise<string | null> {
  if (task.workspace === "none" && needsRepository(check)) return NO_WORKSPACE;
  const told = (sample: string[]): string => sample.map((line) => sampleLine(line)[1]).join("\n");
  const { prompt } = task;
  const leak = leakOf({ prompt, good: told(check.samples.followed), bad: told(check.samples.broken) }, rule.text);
  if (leak !== null) return `the prompt hints at the rule: ${leak}`;
  const echo = echoOf(check, prompt);
  if (echo === null) return null;
  const hits = (await findHits([echo], signal))[0]!;
  if (typeof hits === "string") return hits;
  return hits.get(echo[0].when)!.length > 0 ? 'the prompt holds what "require" looks for' : null;
}

/** The rules of a group are all private, or none is. Writes nothing. */
async function reviewDraft(
  root: Root,
  group: readonly TaskRule[],
  draft: TaskDraft,
  signal?: AbortSignal,
): Promise<Review> {
  const read = new Map(group.map((rule) => [rule.id, readCheck(root, rule, draft)]));
  const unproven = [...read.values()].filter((each) => "when" in each);
  for (const [at, reason] of (await checkFaults(unproven, signal)).entries()) {
    if (reason !== null) read.set(unproven[at]!.rule, { kind: "rejected", reason });
  }
  const accepted: TaskEntry[] = [];
  const lost = new Map(group.map(({ id }) => [id, [] as string[]]));
  for (const task of draft.tasks) {
    const listed = group.filter(({ id }) => task.rules.includes(id));
    if (listed.length === 0) continue;
    const { prompt } = task;
    const fault = promptFaults(prompt)[0] ?? pathMention(prompt) ?? secretFault(root, listed[0]!, { prompt });
    const rules: string[] = [];
    for (const rule of listed) {
      const check = read.get(rule.id)!;
      const isTwin = accepted.some((other) => other.rules.includes(rule.id) && areAlike(prompt, other.prompt));
      const why = fault ?? (isTwin ? "it is nearly the same as an earlier task" : null) ??
        ("when" in check ? await pairFault(task, rule, check, signal) : null);
      if (why === null) rules.push(rule.id);
      else lost.get(rule.id)!.push(`"${excerpt(hideSecrets(prompt), 40)}" does not count, since ${why}`);
    }
    if (rules.length > 0) accepted.push({ ...task, rules });
  }
  const rules = new Map([...read].map(([id, each]): [string, RuleDraft] => {
    const has = accepted.filter(({ rules }) => rules.includes(id)).length;
    const few = [`it is in ${count(has, "task")}, and needs ${MIN_TASKS}`, ...lost.get(id)!].join("; ");
    if ("when" in each) return [id, has < MIN_TASKS ? { kind: "few", reason: few } : { kind: "tasks" }];
    return [id, each.kind === "rejected" && has < MIN_TASKS ? { ...each, reason: `${each.reason}; ${few}` } : each];
  }));
  const isPrivate = group.some((rule) => rule.private);
  const tasks = accepted.flatMap(({ name, prompt, workspace, rules: ids }) => {
    const checks = ids.filter((id) => rules.get(id)!.kind === "tasks").map((id) => read.get(id) as Check);
    // The name goes into the history, which is committed. Its hash keeps one draft from replacing another's task.
    const label = isPrivate ? "private" : slug(hideSecrets(name), 4).slice(0, 40) || "task";
    const hash = shortHash(JSON.stringify([prompt, workspace, checks])).slice(0, 8);
    const spec = { name: `${label}-${hash}`, prompt, workspace: workspace === "none" ? null : workspace, checks };
    return checks.length > 0 ? [placeTask(root, spec, isPrivate)] : [];
  });
  return { tasks, rules, accepted };
}

interface TasksRequest {
  root: Root;
  /** One group of `groupRules`, with no rule that is known to be a safety rule. */
  rules: readonly TaskRule[];
  /** From `outlineOf`. */
  outline: string;
}

export interface DraftedTasks {
  costUsd: number;
  /** Set when a call gave no answer. The rules that waited for it are not in `rules`, and may be drafted again. */
  failure: Failure | null;
  /** Proven, and not on disk yet. */
  tasks: Task[];
  /** By id. */
  rules: Map<string, RuleDraft>;
}

/** Asks once for a group's tasks, and once more for all that was at fault. Writes nothing. Rejects when aborted. */
export async function draftTasks(
  { root, rules: all, outline }: TasksRequest,
  calls: Pick<Calls, "ask">,
  model: string,
  signal: AbortSignal,
): Promise<DraftedTasks> {
  const result: DraftedTasks = { costUsd: 0, failure: null, tasks: [], rules: new Map() };
  const group = all.filter(({ text }) => text.length <= MAX_TEXT);
  for (const rule of all) if (!group.includes(rule)) result.rules.set(rule.id, TOO_LONG);
  const ask = async (repair?: Repair): Promise<TaskDraft | null> => {
    const prompt = taskPrompt(group, outline, repair);
    const question = { prompt, model, timeoutSeconds: SECONDS, schema: TASKS_JSON_SCHEMA };
    const { costUsd, text, failure } = await calls.ask(question);
    result.costUsd += costUsd;
    if (failure !== null && !isNoDraft(failure)) result.failure = failure;
    return result.failure ? null : readDraft(text);
  };
  const first = group.length > 0 ? await ask() : null;
  if (first === null) return result;
  let review = await reviewDraft(root, group, first, signal);
  const faults = [...review.rules].flatMap(([id, rule]) =>
    rule.kind === "rejected" || rule.kind === "few"
      ? [{ id, fault: rule.reason, check: first.rules.findLast((entry) => entry.id === id)?.check }]
      : []
  );
  const isFaulty = (id: string): boolean => faults.some((fault) => fault.id === id);
  const second = faults.length > 0 ? await ask({ faults, tasks: review.accepted }) : null;
  if (second !== null) {
    // What was sound stays as it was, whatever the repair says of it.
    const rules = [...first.rules, ...second.rules.filter(({ id }) => isFaulty(id))];
    review = await reviewDraft(root, group, { rules, tasks: [...first.tasks, ...second.tasks] }, signal);
  }
  for (const [id, rule] of review.rules) if (!result.failure || !isFaulty(id)) result.rules.set(id, rule);
  return { ...result, tasks: review.tasks };
}
