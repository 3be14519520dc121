// Drafts tasks, and makes the runs that the scheduler asks for. Every step is stored as it ends, so the next call goes
// on from wherever this one stops.
import { Refusal } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { outlineOf } from "../../cases/draft/outline.ts";
import { taskProblems } from "../../cases/task/proof.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import type { RuleFile } from "../../rules/files/rule_files.ts";
import { adoptUnit } from "../../rules/units/adopt.ts";
import type { Unit } from "../../rules/units/units.ts";
import type { Runner } from "../runner.ts";
import { runnableCandidates, type Session } from "../session.ts";
import { confirmingRuns, nextRun, schedule } from "../shared/schedule.ts";
import type { SharedOrder, SharedState } from "../shared/state.ts";
import { openWorkspace } from "../workspace/open.ts";
import type { Workspace, WorkspaceOptions } from "../workspace/workspace.ts";
import { draftGroup, type Group } from "./drafting.ts";
import { TaskEvidence } from "./evidence.ts";
import { keepRunning, MOST_UNANSWERED, runTask, spendingKind, type TaskRun } from "./run_task.ts";
import { type VerdictOptions, verdictsOf } from "./verdicts.ts";
import type { Target } from "../../host/client.ts";
import type { Replay } from "./earlier.ts";

export interface TaskSessionOptions {
  files: readonly RuleFile[];
  /** Whether the call is to measure this unit. */
  wants(unit: Unit): boolean;
  /** Job `index` of `count`, from 1. */
  shard?: [index: number, count: number];
}

/** Told of each draft and run, with how many of the rules need no more runs. */
export type OnStep = (what: string, rules: { settled: number; all: number }) => void;

function describe({ task, purpose }: SharedOrder, { failure, outcomes }: TaskRun): string {
  const counts = [...Map.groupBy(outcomes.values(), (outcome) => outcome)].map(([word, all]) =>
    `${all.length} ${word}`
  );
  return `${task} ${purpose}: ${failure ? `unmeasured: ${failure.reason}` : counts.join(", ")}`;
}

export class TaskSession {
  evidence: TaskEvidence;
  /** The groups that are yet to be drafted, the best return first. */
  groups: Group[] = [];
  nothingMeasured = false;
  #workspace: Workspace | null = null;
  readonly #settled = new Set<string>();
  #unanswered = 0;

  constructor(readonly session: Session, ledger: Ledger, readonly options: TaskSessionOptions) {
    this.evidence = this.#read(ledger);
  }

  #read(ledger: Ledger = readLedger(this.session.options.root)): TaskEvidence {
    const { history, options: { conditions: { model } } } = this.session;
    return new TaskEvidence(ledger, history, this.options.files, { model, mode: this.#workspace?.mode });
  }

  /** The wanted units that have tasks, and need more runs of them. */
  get open(): Unit[] {
    const { units } = this.evidence;
    return schedule(this.evidence.state(this.options.wants)).verdicts.filter(({ status }) => status === "open")
      .map(({ id }) => units.get(id)!);
  }

  /**
   * Free. Refuses a task that must not be run, and copies the repository when a task needs it, since the mode of the
   * copy decides which stored runs count. Returns what the user must know of a new copy.
   */
  async prepare(
    client: WorkspaceOptions["client"],
    signal: AbortSignal,
    replaying: boolean = false,
  ): Promise<string | null> {
    const { root } = this.session.options;
    const [tasks, units] = [[...this.evidence.tasks.values()], [...this.evidence.units.values()]];
    if (!units.some(this.options.wants) && !replaying) return null;
    const [fault] = this.evidence.faults;
    if (fault) throw new Refusal(fault);
    const [problem] = await taskProblems(tasks, signal);
    if (problem) {
      throw new Refusal(
        `the task ${problem.case}: ${problem.grader}: ${problem.reason}. Mend it, or delete its folder.`,
      );
    }
    // Their tasks were written by hand, or came without the ledger.
    for (const unit of units) if (!unit.rule) adoptUnit(root, unit);
    const isNew = !this.#workspace && tasks.some(({ workspace }) => workspace);
    if (isNew) {
      const files = [...this.options.files, ...tasks.flatMap((task) => this.evidence.files.holders(task))];
      this.#workspace = await openWorkspace({ root, client, ruleFiles: files.map(({ path }) => path), signal });
    }
    this.evidence = this.#read();
    return isNew ? this.#workspace!.notice : null;
  }

  /** Removes the copy. */
  close(): void {
    this.#workspace?.close();
  }

  /** Measures the stored tasks, then drafts and measures one group after another, so a short budget finishes some. */
  async measure(runner: Runner, prepare: () => Promise<void>, onStep: OnStep): Promise<void> {
    const { wants, shard } = this.options;
    const share = shard && { index: shard[0] - 1, count: shard[1] };
    const measuring = (more: () => Partial<SharedState>): Promise<void> =>
      this.#run(runner, onStep, () => ({ ...this.evidence.state(wants), ...more() }), false);
    this.#tell("", () => {});
    await measuring(() => ({ shard: share }));
    let outline: string | undefined;
    while (this.groups.length > 0 && !this.nothingMeasured && runner.left > this.#reserve) {
      const group = this.groups.shift()!;
      const names = await draftGroup(runner, group, outline ??= await outlineOf(runner.options.root.dir));
      if (!names) return;
      this.evidence = this.#read();
      this.#tell(`drafted ${count(names.length, "task")} for ${count(group.length, "unit")}`, onStep);
      if (runner.left === 0) return;
      await prepare();
      // No other shard has these tasks.
      const own = (): SharedState["tasks"] => this.evidence.state().tasks.filter(({ id }) => names.includes(id));
      await measuring(() => shard ? { tasks: own(), shard: { index: 0, count: 1 } } : {});
    }
  }

  /** The runs that a new draft must leave for confirming what is inert already. */
  get #reserve(): number {
    const { verdicts, confirmed } = schedule(this.evidence.state(this.options.wants));
    const isDue = !this.options.shard && confirmed.length === 0 && verdicts.some(({ status }) => status === "inert");
    return isDue ? confirmingRuns(this.evidence.tasks.size) : 0;
  }

  #confirming(options: VerdictOptions): SharedState {
    const { byUnit, confirming } = verdictsOf(this.evidence, options);
    return { ...confirming, rules: confirming.rules.filter(({ id }) => byUnit.get(id)!.status !== "open") };
  }

  /** Whether some deletion waits for runs on the files that it would leave. */
  needsConfirming(options: VerdictOptions): boolean {
    return nextRun(this.#confirming(options)) !== null || verdictsOf(this.evidence, options).awaitingCases.length > 0;
  }

  /** Runs every task, and the cases of earlier deletions, on the files that the deletions would leave. */
  async confirm(runner: Runner, options: VerdictOptions, onStep: OnStep): Promise<void> {
    for (let before = -1; before < runner.finished && !this.nothingMeasured;) {
      before = runner.finished;
      await this.#run(runner, onStep, () => this.#confirming(options), true);
      await this.session.confirm(runner, runnableCandidates(verdictsOf(this.evidence, options).awaitingCases, []));
    }
  }

  /** Keeps up to `jobs` runs under way until the scheduler asks for no more. */
  #run(runner: Runner, onStep: OnStep, state: () => SharedState, mayConfirm: boolean): Promise<void> {
    const { spender, budget } = runner.options;
    return keepRunning(runner, (underWay: SharedOrder[]) => {
      if (this.nothingMeasured) return null;
      const order = nextRun({ ...state(), underWay, runsLeft: budget - runner.finished - underWay.length });
      if (!order || (order.purpose === "confirm" && !mayConfirm)) return null;
      return spender.mustWait(spendingKind(this.evidence.tasks.get(order.task)!)) || runner.left === 0 ? null : order;
    }, (order) => this.#make(runner, order, onStep));
  }

  /** Makes the runs that `missing` asks for, one at a time, until it asks for none. */
  async replay(runner: Runner, missing: () => Replay[], onStep: OnStep): Promise<void> {
    for (let [next] = missing(); next && runner.left > 0 && !this.nothingMeasured; [next] = missing()) {
      await this.#make(runner, { task: next.task.name, purpose: "confirm", removed: [] }, onStep, next.changed);
    }
  }

  async #make(
    runner: Runner,
    order: SharedOrder,
    onStep: OnStep,
    changed: readonly Target[] = this.evidence.changedBy(order),
  ): Promise<void> {
    const { evidence, evidence: { files }, session: { history, options: { clientModel } } } = this;
    const task = evidence.tasks.get(order.task)!;
    const rules = new Map([...evidence.units].map(([id, { file: { path }, text }]) => [id, { path, text }]));
    const run = await runTask(
      { runner, history, clientModel, files, workspace: () => Promise.resolve(this.#workspace!) },
      task,
      {
        ...order,
        changed: task.workspace ? files.inCopy(task, changed) : changed,
        removed: evidence.absentIn(order),
        rules,
        gone: evidence.goneFrom(task),
      },
    );
    if (!run) return;
    if (run.failure) this.#unanswered++;
    this.nothingMeasured = runner.measured === 0 && this.#unanswered >= MOST_UNANSWERED;
    this.#tell(describe(order, run), onStep);
  }

  /** Says what happened, and names the rules that it has settled. */
  #tell(what: string, onStep: OnStep): void {
    const { verdicts } = schedule(this.evidence.state(this.options.wants));
    const settled = verdicts.filter(({ status }) => status !== "open");
    const news = settled.filter(({ id }) => !this.#settled.has(id))
      .map(({ id, verdict }) => `; ${id} ${verdict === "inert" ? "is inert" : "stays"}`);
    for (const { id } of settled) this.#settled.add(id);
    onStep(what + news.join(""), { settled: settled.length, all: verdicts.length + this.groups.flat().length });
  }
}
