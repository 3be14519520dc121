// The stored runs of tasks that still speak for today's rules, in the form that the scheduler reads.
import { join } from "@std/path";
import { orRefusal, Refusal } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { getOrMake, memoized } from "../../base/memo.ts";
import { userPath } from "../../base/store/paths.ts";
import { type CaseFolder, listCases } from "../../cases/discover.ts";
import { lacksTools } from "../../cases/draft/tool_use.ts";
import { type Check, listTasks, loadTask, type Outcome, type Task } from "../../cases/task/task.ts";
import type { Target, WorkspaceMode } from "../../host/client.ts";
import { removeBlocks } from "../../rules/files/blocks.ts";
import type { RuleFile } from "../../rules/files/rule_files.ts";
import type { DraftNote } from "../../rules/ledger/details.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import { isOverruled, safetyWords } from "../../rules/remove/safety.ts";
import { wordsHash } from "../../rules/units/fingerprint.ts";
import { pieceBlock } from "../../rules/units/split.ts";
import { surveyUnits, type Unit } from "../../rules/units/units.ts";
import { deletedAsInert } from "../earlier.ts";
import type { History, TaskLine } from "../history.ts";
import { type SharedOrder, type SharedRun, type SharedState, variantKey } from "../shared/state.ts";
import type { TaskRecord } from "../stored.ts";
import { citedCases, withOpposites } from "../trial.ts";
import { smallText } from "../workspace/template.ts";
import { lineSaying } from "../workspace/words.ts";
import type { TaskOrder } from "./run_task.ts";
import { type NarrowedTask, outcomeKey, rulesOf, storedName, TaskFiles } from "./task_files.ts";

/** Among the `removed` of a run from before an edit, so that it counts for its rules and confirms nothing. */
const OTHER_FILES = "(other files)";

export function casesOf(unit: Unit, all: readonly CaseFolder[]): CaseFolder[] {
  return citedCases([unit.id, ...unit.rule?.cases ?? []], all);
}

export function draftNote(unit: Unit): DraftNote | null {
  const note = unit.rule?.details.draft;
  return note?.sha256 === sha256(unit.text) ? note : null;
}

/** Whether tasks are what measures the unit: it may be measured, and has no cases of its own that could do it. */
function isForTasks(unit: Unit, all: readonly CaseFolder[]): boolean {
  if (unit.rule?.status === "pinned" || unit.pinnedWith || safetyWords(unit)) return false;
  if (draftNote(unit)?.kind === "safety" && !isOverruled(unit)) return false;
  const cases = casesOf(unit, all);
  return cases.length === 0 || lacksTools(unit, cases);
}

/** Which runs are read. What is left out is as in the newest run. */
export interface RunFilter {
  model?: string | null;
  mode?: WorkspaceMode;
}

type StoredRun = SharedRun & { line: TaskLine };

export class TaskEvidence {
  /** The units that some task has a check for, as they now read, by id. */
  readonly units = new Map<string, Unit>();
  /** By name. Each has only its checks of those units, and of rules that were deleted on a measurement. */
  readonly tasks = new Map<string, NarrowedTask>();
  /** The rules of the tasks that are left out, since no copy of a repository could hold them. */
  readonly uncopied = new Set<string>();
  /** Why a task cannot be read. */
  readonly faults: string[] = [];
  readonly files: TaskFiles;
  readonly model: string | undefined;
  readonly mode: WorkspaceMode;
  readonly #earlier: string[];
  readonly #keys = new Map<string, string>();

  /** Units of other files than `files` are found through the ledger. */
  constructor(
    readonly ledger: Ledger,
    readonly history: History,
    files: readonly RuleFile[] = [],
    { model, mode }: RunFilter = {},
  ) {
    const stored = listTasks(ledger.root).flatMap((folder) => {
      const task = orRefusal(() => loadTask(folder));
      if (!(task instanceof Refusal)) return task;
      this.faults.push(task.message);
      return [];
    });
    const checked = new Set(stored.flatMap(({ checks }) => checks.map(({ rule, words }) => `${rule} ${words}`)));
    const [all, cases] = stored.length > 0 ? [surveyUnits(ledger, files), listCases(ledger.root)] : [[], []];
    for (const unit of all) {
      if (checked.has(`${unit.id} ${wordsHash(unit.text)}`) && isForTasks(unit, cases)) this.units.set(unit.id, unit);
    }
    this.#earlier = deletedAsInert(ledger).map(({ id }) => id).filter((id) => !this.units.has(id));
    this.files = new TaskFiles(ledger, all.map(({ id, file }) => [id, file.name]));
    const applies = ({ rule, words }: Check): boolean =>
      this.units.has(rule) ? wordsHash(this.units.get(rule)!.text) === words : this.#earlier.includes(rule);
    for (const task of stored) {
      const checks = task.checks.filter(applies);
      if (task.workspace && !this.files.canCopy(task)) checks.forEach(({ rule }) => this.uncopied.add(rule));
      else if (checks.length > 0) this.tasks.set(task.name, { ...task, checks, rules: rulesOf(task) });
    }
    this.model = model ?? history.taskLines.at(-1)?.model;
    const last = history.taskLines.findLast((line) => line.model === this.model && line.task.mode !== "prompt");
    this.mode = mode ?? (last?.task.mode === "no-shell" ? "no-shell" : "sandboxed");
  }

  /** The checks of a rule, each with its task. */
  checksOf(id: string): { task: Task; check: Check }[] {
    return [...this.tasks.values()].flatMap((task) =>
      task.checks.filter(({ rule }) => rule === id).map((check) => ({ task, check }))
    );
  }

  /** The files that an order changes, with their text in its run. */
  #changedBy({ task, purpose, removed }: SharedOrder): Target[] {
    const units = removed.flatMap((id) => this.units.get(id) ?? []);
    const { checks } = this.tasks.get(task)!;
    return [...Map.groupBy(units, ({ file }) => file)].map(([{ path, text }, own]) => {
      const blocks = own.map((unit) => pieceBlock(unit, unit.id, []));
      if (purpose !== "control") return { path, text: removeBlocks(text, blocks) };
      return {
        path,
        text: withOpposites(text, blocks, (block) => checks.find(({ rule }) => rule === block.rule)!.inverted),
      };
    });
  }

  /** The run that the scheduler asks for. It also lacks the task's rules that are gone, any of which may be restored. */
  orderFor(order: SharedOrder, changed: readonly Target[] = this.#changedBy(order)): TaskOrder {
    const { files, units, ledger } = this;
    const task = this.tasks.get(order.task)!;
    const gone = rulesOf(task).filter((id) => !units.has(id));
    return {
      task,
      files,
      changed: task.workspace ? files.inCopy(task, changed) : changed,
      purpose: order.purpose,
      removed: order.purpose === "control" ? order.removed : [...order.removed, ...gone],
      units,
      gone: deletedAsInert(ledger).flatMap(({ id, target, text }) =>
        target && text && gone.includes(id) ? { path: userPath(ledger.root.dir, target), text } : []
      ),
    };
  }

  /** `file:line` where that file has the rule's words today, or "". */
  placeOfTwin(id: string, file: string): string {
    return getOrMake(this.#keys, `${id} in ${file}`, () => {
      const line = lineSaying(smallText(join(this.ledger.root.dir, file)) ?? "", this.units.get(id)!.text);
      return line ? `${file}:${line}` : "";
    });
  }

  #isOf(task: Task, { case: name, model, task: { mode } }: TaskLine): boolean {
    return name === storedName(task) && model === this.model && mode === (task.workspace ? this.mode : "prompt");
  }

  /** The runs of a task on exactly the files that these changes leave. */
  recordsOn(task: Task, changed: readonly Target[]): TaskRecord[] {
    const files = this.files.textKey(task, changed);
    return this.history.taskLines.flatMap((line) =>
      this.#isOf(task, line) && line.task.files === files ? line.task : []
    );
  }

  #read(line: TaskLine): StoredRun | null {
    const { company, task: record } = line;
    const task = [...this.tasks.values()].find((task) => this.#isOf(task, line));
    const purpose = (["with", "without", "control", "confirm"] as const).find((one) => one === record.purpose);
    if (!task || !purpose) return null;
    if (company !== getOrMake(this.#keys, task.name, () => this.files.companyKey(task))) return null;
    const seen: Record<string, Outcome> = {};
    for (const check of task.checks) {
      const isInverted = purpose === "control" && record.removed.includes(check.rule);
      const outcome = record.outcomes[outcomeKey(task, check, isInverted)];
      const twin = record.twins?.[check.rule];
      // The run had a help that is gone.
      if (twin && this.units.has(check.rule) && !this.placeOfTwin(check.rule, twin)) continue;
      if (outcome) seen[check.rule] = outcome;
    }
    const judged = Object.keys(seen).length;
    const isMeasured = Object.keys(record.outcomes).length > 0;
    if (isMeasured && judged === 0) return null;
    const run = { task: task.name, purpose, removed: record.removed.filter((id) => this.units.has(id)), seen, line };
    if (purpose === "control") return run;
    const variant = task.name + variantKey(run.removed);
    const today = getOrMake(this.#keys, variant, () => this.files.textKey(task, this.#changedBy(run)));
    if (record.files === today && (!isMeasured || judged === task.checks.length)) return run;
    const older = { ...run, removed: [...run.removed, OTHER_FILES] };
    if (purpose !== "confirm") return older;
    // A rule that was put back may owe its passes to one that has gone since. An edit must not give it another chance.
    const broken = run.removed.filter((id) => seen[id] === "broken");
    return broken.length > 0 && run.removed.length < record.removed.length
      ? { ...older, purpose: "without", seen: Object.fromEntries(broken.map((id) => [id, "broken"])) }
      : null;
  }

  readonly #readOnce = memoized((line: TaskLine) => this.#read(line));

  /** The runs that count. */
  get runs(): StoredRun[] {
    return this.history.taskLines.flatMap((line) => this.#readOnce(line) ?? []);
  }

  /** The state in which only the units that `isIn` takes may be removed. */
  state(isIn: (unit: Unit) => boolean = () => true): SharedState {
    return {
      rules: [...this.units.values()].filter(isIn).map(({ id, tokens }) => ({ id, tokens })),
      tasks: [...this.tasks.values()].map((task) => ({ id: task.name, rules: rulesOf(task) })),
      earlier: this.#earlier,
      runs: this.runs,
    };
  }
}
