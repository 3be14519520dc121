// The strategy for tasks: it drafts them, and makes the runs that the scheduler asks for.
import { sumOf } from "@std/collections/sum-of";
import { Refusal } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { privacyIn } from "../../base/store/private.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { count } from "../../base/text.ts";
import { groupRules, type TaskRule } from "../../cases/draft/group.ts";
import type { DraftedTasks } from "../../cases/draft/tasks.ts";
import { writeTask } from "../../cases/task/task.ts";
import type { Target, WorkspaceMode } from "../../host/client.ts";
import type { RuleFile } from "../../rules/files/rule_files.ts";
import { type Ledger, readLedger } from "../../rules/ledger/ledger.ts";
import { isOverruled } from "../../rules/remove/safety.ts";
import { adoptUnit } from "../../rules/units/adopt.ts";
import { wordsHash } from "../../rules/units/fingerprint.ts";
import type { Unit } from "../../rules/units/units.ts";
import { confirm, runnableCandidates } from "../confirm.ts";
import type { History } from "../history.ts";
import type { Session } from "../session.ts";
import { confirmingRuns, nextRun, type RuleVerdict, schedule } from "../shared/schedule.ts";
import type { SharedOrder, SharedState } from "../shared/state.ts";
import type { Shard } from "../subject.ts";
import type { LazyWorkspace } from "../workspace/open.ts";
import { draftNote, TaskEvidence } from "./evidence.ts";
import { NO_BUDGET, requireSoundTasks, type TaskOrder, type TaskRun, type TaskRunner } from "./run_task.ts";
import { type Replay, type VerdictOptions, type Verdicts, verdictsOf } from "./verdicts.ts";

interface TaskOptions {
  model: string;
  files: readonly RuleFile[];
  /** Whether the call is to measure this unit. */
  wants(unit: Unit): boolean;
  shard?: Shard;
}

/** The units of one drafting call. */
type Group = (TaskRule & { unit: Unit })[];

/** The most tokens first. Units whose draft was rejected before come after all the others. */
export function groupUnits(root: Root, units: readonly Unit[]): Group[] {
  const isPrivate = privacyIn(root);
  const tokens = (group: Group): number => sumOf(group, ({ unit }) => unit.tokens);
  return [false, true].flatMap((wasRejected) => {
    const rules = units.filter((unit) => (draftNote(unit)?.kind === "rejected") === wasRejected).map((unit) => {
      const { id, text, headings, file } = unit;
      const marks = { private: isPrivate(file.path), notSafety: isOverruled(unit) };
      return { id, text, headings, words: wordsHash(text), file: file.name, ...marks, unit };
    });
    return (groupRules(rules) as Group[]).sort((a, b) => tokens(b) - tokens(a));
  });
}

/** Stores a group's tasks, and the reason of each unit that has none. An outage is no unit's fault. */
function storeDraft(root: Root, group: Group, { tasks, rules, failure }: DraftedTasks, isOutage: boolean): void {
  const isOwnFailure = failure !== null && failure.reason !== NO_BUDGET && !isOutage;
  withRootLock(root, () => {
    for (const task of tasks) writeTask(task);
    for (const { unit } of group) {
      const outcome = rules.get(unit.id) ?? (isOwnFailure ? { kind: "rejected" as const, ...failure } : null);
      if (outcome?.kind === "tasks") adoptUnit(root, unit);
      else if (outcome) {
        const kind = outcome.kind === "few" ? "rejected" : outcome.kind;
        adoptUnit(root, unit, { details: { draft: { kind, reason: outcome.reason, sha256: sha256(unit.text) } } });
      }
    }
  });
}

function describe({ task, purpose }: TaskOrder, { failure, checks }: TaskRun): string {
  const counts = [...Map.groupBy(checks, ({ outcome }) => outcome)].map(([word, all]) => `${all.length} ${word}`);
  return `${task.name} ${purpose}: ${failure ? `unmeasured: ${failure.reason}` : counts.join(", ")}`;
}

function stateToConfirm({ byUnit, confirming }: Verdicts): SharedState {
  return { ...confirming, rules: confirming.rules.filter(({ id }) => byUnit.get(id)!.status !== "open") };
}

export class TaskDecider {
  evidence: TaskEvidence;
  /** The groups that are yet to be drafted, the best return first. */
  groups: Group[] = [];
  #mode?: WorkspaceMode;
  readonly #settled = new Set<string>();

  constructor(readonly history: History, ledger: Ledger, readonly options: TaskOptions) {
    this.evidence = this.#read(ledger);
  }

  #read(ledger: Ledger = readLedger(this.history.root)): TaskEvidence {
    return new TaskEvidence(ledger, this.history, this.options.files, { model: this.options.model, mode: this.#mode });
  }

  get #state(): SharedState {
    return this.evidence.state(this.options.wants);
  }

  /** The wanted units that have tasks, and need more runs of them. */
  get open(): Unit[] {
    return schedule(this.#state).verdicts.filter(({ status }) => status === "open")
      .map(({ id }) => this.evidence.units.get(id)!);
  }

  /**
   * Free. Refuses a task that must not be run, and copies the repository when a task needs it, since the mode of the
   * copy decides which stored runs count.
   */
  async prepare(workspace: LazyWorkspace, replaying: boolean = false): Promise<void> {
    const { evidence } = this;
    const [tasks, units] = [[...evidence.tasks.values()], [...evidence.units.values()]];
    if (!units.some(this.options.wants) && !replaying) return;
    if (evidence.faults[0]) throw new Refusal(evidence.faults[0]);
    await requireSoundTasks(tasks, workspace.options.signal);
    // Their tasks were written by hand, or came without the ledger.
    for (const unit of units) if (!unit.rule) adoptUnit(this.history.root, unit);
    if (tasks.some((task) => task.workspace)) {
      const files = [...this.options.files, ...tasks.flatMap((task) => evidence.files.holders(task))];
      this.#mode = (await workspace.open(files.map(({ path }) => path))).mode;
    }
    this.evidence = this.#read();
  }

  /** Measures the stored tasks, then drafts and measures one group after another, so a short budget finishes some. */
  async measure(runner: TaskRunner): Promise<void> {
    const { session } = runner;
    const { shard } = this.options;
    this.#newlySettled();
    await this.#run(runner, () => ({ ...this.#state, shard }));
    while (this.groups.length > 0 && !runner.nothingMeasured && session.left > this.#reserve) {
      const group = this.groups.shift()!;
      const drafted = await runner.draft(group);
      if (!drafted) return;
      storeDraft(this.history.root, group, drafted, session.outage !== null);
      this.evidence = this.#read();
      this.#tell(session, `drafted ${count(drafted.tasks.length, "task")} for ${count(group.length, "unit")}`);
      if (session.left === 0) return;
      await this.prepare(session.options.workspace, true);
      // No other shard has these tasks.
      const tasks = this.#state.tasks.filter(({ id }) => drafted.tasks.some(({ name }) => name === id));
      await this.#run(runner, () => ({ ...this.#state, ...shard && { tasks, shard: [1, 1] } }));
    }
  }

  /** The runs that a new draft must leave for confirming what is inert already. */
  get #reserve(): number {
    const { verdicts, confirmed } = schedule(this.#state);
    const isDue = !this.options.shard && confirmed.length === 0 && verdicts.some(({ status }) => status === "inert");
    return isDue ? confirmingRuns(this.evidence.tasks.size) : 0;
  }

  /** Whether some deletion waits for runs on the files that it would leave. */
  needsConfirming(options: VerdictOptions): boolean {
    const verdicts = verdictsOf(this.evidence, options);
    return nextRun(stateToConfirm(verdicts)) !== null || verdicts.awaitingCases.length > 0;
  }

  /** Runs every task, and the cases of earlier deletions, on the files that the deletions would leave. */
  async confirm(runner: TaskRunner, options: VerdictOptions): Promise<void> {
    const { session } = runner;
    for (let before = -1; before < session.finished && !runner.nothingMeasured;) {
      before = session.finished;
      await this.#run(runner, () => stateToConfirm(verdictsOf(this.evidence, options)), true);
      await confirm(session, runnableCandidates(verdictsOf(this.evidence, options).awaitingCases, []));
    }
  }

  /** Makes the runs that `missing` asks for, one at a time, until it asks for none. */
  replay(runner: TaskRunner, missing: () => Replay[]): Promise<void> {
    return this.#follow(runner, (underWay) => {
      const [next] = underWay.length > 0 ? [] : missing();
      return next ? { task: next.task.name, purpose: "confirm", removed: [], changed: next.changed } : null;
    });
  }

  /** Makes runs until the scheduler asks for no more. */
  #run(runner: TaskRunner, state: () => SharedState, mayConfirm: boolean = false): Promise<void> {
    return this.#follow(runner, (underWay) => {
      const runsLeft = runner.session.options.budget - runner.session.finished - underWay.length;
      const order = nextRun({ ...state(), underWay, runsLeft });
      return order?.purpose === "confirm" && !mayConfirm ? null : order;
    });
  }

  #follow(
    runner: TaskRunner,
    next: (underWay: SharedOrder[]) => (SharedOrder & { changed?: readonly Target[] }) | null,
  ): Promise<void> {
    return runner.follow<TaskOrder & { scheduled: SharedOrder }>({
      next: (underWay) => {
        const scheduled = next(underWay.map(({ scheduled }) => scheduled));
        return scheduled && { ...this.evidence.orderFor(scheduled, scheduled.changed), scheduled };
      },
      ended: (run, order) => this.#tell(runner.session, describe(order, run)),
    });
  }

  /** The rules that have come to need no more runs since it was last asked, and the number of all. */
  #newlySettled(): { news: RuleVerdict[]; settled: number; all: number } {
    const { verdicts } = schedule(this.#state);
    const settled = verdicts.filter(({ status }) => status !== "open");
    const news = settled.filter(({ id }) => !this.#settled.has(id));
    for (const { id } of news) this.#settled.add(id);
    return { news, settled: settled.length, all: verdicts.length + this.groups.flat().length };
  }

  /** Says what happened, and names the rules that it has settled. */
  #tell(session: Session, what: string): void {
    const { news, ...rules } = this.#newlySettled();
    const named = news.map(({ id, verdict }) => `; ${id} ${verdict === "inert" ? "is inert" : "stays"}`);
    session.options.onStep(what + named.join(""), rules);
  }
}
