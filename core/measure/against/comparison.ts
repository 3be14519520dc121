// Runs tasks on the rule files of a commit and on those of the working tree. Every draft and run is stored as it ends,
// and counts again for the same texts.
import { join } from "@std/path";
import { sha256, shortHash } from "../../base/hash.ts";
import { lastOfEach } from "../../base/memo.ts";
import { isInside, realPath } from "../../base/store/paths.ts";
import { withRootLock } from "../../base/store/root.ts";
import { count } from "../../base/text.ts";
import { groupRules } from "../../cases/draft/group.ts";
import { type Check, loadTasks, type Outcome, type Task, writeTask } from "../../cases/task/task.ts";
import type { Stage, Target, WorkspaceMode } from "../../host/client.ts";
import { stageHarness } from "../../host/runner.ts";
import type { Ledger } from "../../rules/ledger/ledger.ts";
import { History } from "../history.ts";
import type { Session } from "../session.ts";
import { estimate, type Range, RULES_IN_A_TASK } from "../shared/estimate.ts";
import { requireSoundTasks, type TaskOrder, TaskRunner } from "../tasks/run_task.ts";
import { outcomeKey, storedName, TaskFiles } from "../tasks/task_files.ts";
import type { LazyWorkspace } from "../workspace/open.ts";
import type { Edit, OldRule } from "./edit.ts";
import { LEAD, PAIRS, readOutcomes, type Side, type Sides } from "./verdict.ts";
import { ALWAYS, NEVER, type Version, type VersionFile } from "./version.ts";

const PURPOSE = "against";

/** One side's files, in the place of the checkout's. */
class VersionFiles extends TaskFiles {
  readonly #key: string;

  constructor(ledger: Ledger, readonly version: Version, readonly rulesOf: (task: Task) => OldRule[]) {
    super(ledger);
    this.#key = sha256(JSON.stringify(version.files.filter(({ when }) => when !== NEVER)));
  }

  /** What loads where the task's rules used to. */
  #loaded(task: Task): VersionFile[] {
    const occasions = new Set([ALWAYS, ...this.rulesOf(task).map(({ when }) => when)]);
    return this.version.files.filter(({ when, isImport }) => occasions.has(when) && !isImport);
  }

  override companyKey(task: Task): string {
    return shortHash(JSON.stringify(this.#loaded(task).map(({ name }) => name)));
  }

  override textKey(): string {
    return this.#key;
  }

  override stage(task: Task): Stage {
    const { top, dir } = this.version;
    const files = this.#loaded(task).map(({ name, text }) => ({ path: join(dir, name), text }));
    return stageHarness(dir, files, undefined, { isPersonal: (path) => !isInside(top, realPath(path)), tested: [] });
  }
}

export interface Result extends Pick<Sides, Side> {
  rule: OldRule;
  verdict: "lost" | "safety removed" | "intact" | "no worse" | "unmeasured";
  /** Why it is unmeasured. */
  why: string | null;
}

export interface ComparisonPrice {
  rules: number;
  runs: Range;
  usd: Range;
}

interface Order {
  task: Task;
  side: Side;
}

export class Comparison {
  readonly history: History;
  /** Whose stored runs count. At first it is the one that was measured last. */
  model: string | undefined;
  /** By the hash of a rule's words. */
  readonly #checks = new Map<string, { task: Task; check: Check }[]>();
  readonly #tasks: Task[] = [];
  readonly #files: Record<Side, VersionFiles>;
  /** Why the draft gave a rule no task, by id. */
  readonly #undrafted = new Map<string, string>();
  /** The runs of this call that gave no answer. A later call tries again. */
  readonly #failures: (Order & { reason: string })[] = [];
  #mode?: WorkspaceMode;

  constructor(readonly ledger: Ledger, readonly versions: Record<Side, Version>, readonly edit: Edit) {
    this.history = new History(ledger.root);
    this.model = this.history.taskLines.at(-1)?.model;
    const byWords = Map.groupBy(edit.rules.filter(({ when }) => when !== NEVER), ({ words }) => words);
    const rulesOf = ({ checks }: Task): OldRule[] => checks.flatMap(({ words }) => byWords.get(words) ?? []);
    const filesOf = (side: Side): VersionFiles => new VersionFiles(ledger, versions[side], rulesOf);
    this.#files = { before: filesOf("before"), now: filesOf("now") };
    if (this.isChanged) this.#add(loadTasks(ledger.root));
  }

  get isChanged(): boolean {
    return this.edit.added > 0 || this.edit.rules.some(({ change }) => change !== "unchanged");
  }

  #add(tasks: readonly Task[]): void {
    const wanted = new Set(this.edit.rules.filter((rule) => !this.#whyNotRun(rule)).map(({ words }) => words));
    for (const whole of tasks) {
      const task = { ...whole, checks: whole.checks.filter(({ words }) => wanted.has(words)) };
      if (task.checks.length > 0) this.#tasks.push(task);
      for (const check of task.checks) this.#checks.set(check.words, [...this.#checksOf(check), { task, check }]);
    }
  }

  #checksOf({ words }: { words: string }): { task: Task; check: Check }[] {
    return this.#checks.get(words) ?? [];
  }

  #whyNotRun({ isSafety, when }: OldRule): string | null {
    return isSafety ? "it is a safety rule: read the change" : when === NEVER ? "Claude Code does not load it" : null;
  }

  #outcomes({ task, side }: Order, check: Check): Outcome[] {
    const [files, name, key] = [this.#files[side], storedName(task), outcomeKey(task, check, false)];
    const company = files.companyKey(task);
    const own = this.history.taskLines.filter((line) =>
      line.case === name && line.model === this.model && line.task.purpose === PURPOSE
    );
    const mode = task.workspace ? this.#mode ?? own.at(-1)?.task.mode : "prompt";
    const records = own.filter((line) => line.company === company).map((line) => line.task);
    return [
      ...records.filter((one) => one.files === files.textKey() && one.mode === mode).flatMap((one) =>
        one.outcomes[key] ?? []
      ),
      ...this.#failures.filter((one) => one.task === task && one.side === side).map((): Outcome => "no occasion"),
    ];
  }

  /** Whether it waits for other paths than it did. One prompt reads no file, so it cannot tell what that does. */
  #hasOtherPaths({ when, change }: OldRule): boolean {
    return when !== ALWAYS && change !== "removed" && !this.versions.now.files.some((file) => file.when === when);
  }

  #read(rule: OldRule): Sides & { order?: Order } {
    const canTell = (task: Task): boolean => task.workspace !== null || !this.#hasOtherPaths(rule);
    const checks = this.#whyNotRun(rule) ? [] : this.#checksOf(rule).filter(({ task }) => canTell(task));
    const sides = readOutcomes(checks.map(({ task, check }) => ({
      before: this.#outcomes({ task, side: "before" }, check),
      now: this.#outcomes({ task, side: "now" }, check),
    })));
    return { ...sides, order: sides.next && { task: checks[sides.next.task]!.task, side: sides.next.side } };
  }

  /** The rules that the edit put at risk, and those that a stored task checks. */
  get #rules(): OldRule[] {
    return this.edit.rules.filter((rule) => rule.isAtRisk || (!this.#whyNotRun(rule) && this.#checks.has(rule.words)));
  }

  get #groups(): OldRule[][] {
    const waiting = this.#rules.filter((rule) =>
      !this.#whyNotRun(rule) && !this.#checks.has(rule.words) && !this.#undrafted.has(rule.id)
    );
    return groupRules(lastOfEach(waiting, (rule) => rule.words)) as OldRule[][];
  }

  #whyUnmeasured(rule: OldRule, { verdict }: Sides): string {
    const tasks = this.#checksOf(rule).map(({ task }) => task);
    if (tasks.length === 0) return this.#undrafted.get(rule.id) ?? "it has no task yet";
    if (verdict === "undecided") return `${PAIRS.most} runs a side do not tell`;
    if (this.#hasOtherPaths(rule) && !tasks.some(({ workspace }) => workspace)) return "it loads for other paths now";
    const failure = this.#failures.findLast(({ task }) => tasks.includes(task));
    if (failure) return `a run gave no answer: ${failure.reason}`;
    return verdict === "open" ? "it needs more runs" : "its tasks gave no occasion for it";
  }

  /** In the order of the commit's files. */
  results(): Result[] {
    return this.#rules.map((rule): Result => {
      const sides = this.#read(rule);
      const { verdict, before, now } = sides;
      const known = { rule, before, now, why: null };
      if (rule.isSafety && rule.change === "removed") return { ...known, verdict: "safety removed" };
      if (verdict === "lost" || verdict === "intact" || verdict === "no worse") return { ...known, verdict };
      return { ...known, verdict: "unmeasured", why: this.#whyNotRun(rule) ?? this.#whyUnmeasured(rule, sides) };
    });
  }

  /** Of what is left to do, from every rule holding at once to every one taking all its runs. Null for nothing. */
  price(): ComparisonPrice | null {
    const groups = this.#groups;
    const rules = groups.flat().length + this.#rules.filter((rule) => this.#read(rule).order).length;
    if (rules === 0) return null;
    const shared = Math.ceil(rules / RULES_IN_A_TASK);
    const runs = { low: groups.length + shared * LEAD, high: 2 * (groups.length + shared * PAIRS.most) };
    const { usd } = estimate(runs, this.history.taskLines.filter(({ model }) => model === this.model));
    return { rules, runs, usd };
  }

  /** What makes a copy of the repository load a side's files. The files that it lacks come first. */
  #targets(side: Side): Target[] {
    const loaded = ({ files }: Version): VersionFile[] => files.filter(({ when }) => when !== NEVER);
    const [own, other] = [this.versions[side], this.versions[side === "now" ? "before" : "now"]];
    const names = new Set(loaded(own).map(({ name }) => name));
    // A page that is no longer imported is still in the repository.
    const absent = loaded(other).filter(({ name, isImport }) => !names.has(name) && !(isImport && own.has(name)));
    const files = [...side === "now" ? [] : absent.map(({ name }) => ({ name, text: null })), ...loaded(own)];
    return files.map(({ name, text }) => ({ path: join(this.ledger.root.dir, name), text }));
  }

  /** Free. Refuses a task that must not be run, and copies the repository if one needs it. */
  async prepare(workspace: LazyWorkspace): Promise<void> {
    await requireSoundTasks(this.#tasks, workspace.options.signal);
    if (!this.#tasks.some((task) => task.workspace)) return;
    const ruleFiles = [...this.#targets("before"), ...this.#targets("now")].map(({ path }) => path);
    this.#mode = (await workspace.open(ruleFiles)).mode;
  }

  /** The rules at risk come first, a group at a time, so that a short budget finishes some. */
  async measure(session: Session): Promise<void> {
    const runner = new TaskRunner(session);
    const atRisk = this.#rules.filter(({ isAtRisk }) => isAtRisk);
    await this.#run(runner, atRisk);
    for (const group of this.#groups) {
      if (session.left === 0 || runner.nothingMeasured) return;
      const drafted = await runner.draft(group);
      if (!drafted) return;
      withRootLock(this.ledger.root, () => drafted.tasks.forEach(writeTask));
      for (const rule of group) {
        const outcome = drafted.rules.get(rule.id) ?? { kind: "rejected", reason: drafted.failure?.reason };
        if (outcome.kind === "safety") rule.isSafety = true;
        else if (outcome.kind !== "tasks") this.#undrafted.set(rule.id, `the draft gave no task: ${outcome.reason}`);
      }
      this.#add(drafted.tasks);
      session.options.onStep(`drafted ${count(drafted.tasks.length, "task")} for ${count(group.length, "rule")}`);
      if (session.left > 0) await this.prepare(session.options.workspace);
      await this.#run(runner, atRisk);
    }
    await this.#run(runner, this.#rules);
  }

  /** A rule has one run under way at a time, so that none is paid for after its verdict. */
  #run(runner: TaskRunner, rules: readonly OldRule[]): Promise<void> {
    return runner.follow<Order & TaskOrder>({
      next: (underWay) => {
        const busy = new Set(underWay.flatMap(({ task }) => task.checks.map(({ words }) => words)));
        const [order] = rules.flatMap((rule) => busy.has(rule.words) ? [] : this.#read(rule).order ?? []);
        if (!order) return null;
        const [files, changed] = [this.#files[order.side], this.#targets(order.side)];
        return { ...order, files, changed, purpose: PURPOSE, removed: [] };
      },
      ended: ({ failure, checks }, { task, side }) => {
        if (failure) this.#failures.push({ task, side, reason: failure.reason });
        const broken = checks.filter(({ outcome }) => outcome === "broken").length;
        const result = failure ? `unmeasured: ${failure.reason}` : `${broken} broken`;
        runner.session.options.onStep(`${task.name} ${side}: ${result}`);
      },
    });
  }
}
