// Takes hand-written units through measuring and confirming: on their own cases where they have some, and else on
// shared tasks. Every step is stored as it ends, so the next call goes on from wherever this one stops.
import { asRefusal, Refusal } from "../../base/errors.ts";
import { checkoutAt } from "../../base/git/checkout.ts";
import type { Damage } from "../../base/store/jsonl.ts";
import type { Root } from "../../base/store/root.ts";
import { loadCase } from "../../cases/case.ts";
import { checkCases } from "../../cases/check.ts";
import { estimateTokens } from "../../host/tokens.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import { type Named, namedIn } from "../../rules/remove/may_go.ts";
import { adoptUnit } from "../../rules/units/adopt.ts";
import type { Unit } from "../../rules/units/units.ts";
import { type Candidate, confirm, CONFIRMING_RUNS, runnableCandidates } from "../confirm.ts";
import { ARMS, unanswered } from "../counts.ts";
import { CaseDecider, type Decision, isOpen } from "../decide.ts";
import { deletedAsInert } from "../earlier.ts";
import { History } from "../history.ts";
import type { Conditions } from "../keys.ts";
import { FIRST_LOOK, type Plan } from "../plan.ts";
import { isHandWritten, type PruneOptions, resultsOf, type Review, reviewRules } from "../prune/review.ts";
import { judgesPerRun } from "../run.ts";
import type { Session } from "../session.ts";
import { type Shard, shardOf, type Subject, subjectsOf, talliesOf } from "../subject.ts";
import { groupUnits, TaskDecider } from "../tasks/decide.ts";
import { TaskRunner } from "../tasks/run_task.ts";
import { type Replay, verdictsOf } from "../tasks/verdicts.ts";
import { prepareTrial, type Trial, whyUnmeasurable } from "../trial.ts";
import { requireTrust } from "../trust.ts";
import { type Price, priceOf } from "./price.ts";
import type { UnitStatus } from "./state.ts";
import { type Staleness, type Survey, survey } from "./survey.ts";

/** About what an inert unit takes on its own cases. It sets how many units are worked on side by side. */
const RUNS_PER_UNIT = 25;

interface TrimOptions {
  root: Root;
  conditions: Conditions;
  /** The model that the user's own client uses today. Null when that cannot be told. */
  clientModel: string | null;
  plan: Plan;
  files: string[];
  /** Those of them that the user typed. */
  typed?: readonly string[];
  /** The ids to work on. Empty for all. */
  only: string[];
  stale?: Staleness;
  /** A shard confirms nothing. */
  shard?: Shard;
}

/**
 * How many inert units are confirmed together while others still wait: what half of the budget pays for. One more unit
 * starts the confirmation over, so a set that kept growing would be paid for in every call and never confirmed.
 */
function confirmingBatch({ options: { budget } }: Session): number {
  return Math.max(1, Math.floor(budget / 2 / CONFIRMING_RUNS));
}

export class Trimmer {
  readonly history: History;
  readonly tasks: TaskDecider;
  readonly #cases: CaseDecider;
  /** Why a unit that has cases cannot be measured, by id. */
  readonly #blocked = new Map<string, string>();
  survey: Survey;
  nothingMeasured = false;
  readonly #subjects = new Map<string, Subject>();
  readonly #inert = new Set<Subject>();
  /** The units whose cases need more runs, in the order in which they get them. */
  readonly #queue: { unit: Unit; subject: Subject }[] = [];

  private constructor(readonly options: TrimOptions) {
    this.history = new History(options.root);
    this.#cases = new CaseDecider(this.history, options.plan, options.clientModel);
    this.survey = this.#read();
    const { ledger, targets: { files }, units } = this.survey;
    const { only, shard, conditions: { model } } = options;
    const wanted = new Set(
      units.filter(({ state }) => !["untestable", "safety", "pinned", "stale"].includes(state))
        .map(({ unit }) => unit.id).filter((id) => only.length === 0 || only.includes(id)),
    );
    this.tasks = new TaskDecider(this.history, ledger, { model, files, shard, wants: ({ id }) => wanted.has(id) });
  }

  #read(): Survey {
    const { root, files, stale, conditions: { model } } = this.options;
    // The constructor reads once before it has tasks.
    const mode = (this.tasks as TaskDecider | undefined)?.evidence.mode;
    return survey(root, files, stale, this.history, { model, mode, named: this.#named });
  }

  get #named(): Named {
    return namedIn(this.options.root.dir, this.options.typed ?? [], this.options.only);
  }

  /** Reads what each unit still needs. Spends nothing. */
  static async open(options: TrimOptions, signal: AbortSignal): Promise<Trimmer> {
    const trimmer = new Trimmer(options);
    const { root, shard } = options;
    const wanted = trimmer.survey.units.filter(({ unit }) => trimmer.tasks.options.wants(unit));
    const canCopy = checkoutAt(root.dir) !== null;
    const undrafted = wanted.filter((one) => one.needsDraft && (canCopy || one.state !== "needs the repository"));
    trimmer.tasks.groups = shardOf(groupUnits(root, undrafted.map(({ unit }) => unit)), shard);
    await trimmer.#queueCases(shardOf(wanted.filter((one) => !one.needsDraft && !one.onTasks), shard), signal);
    return trimmer;
  }

  async #queueCases(units: readonly UnitStatus[], signal: AbortSignal): Promise<void> {
    const stored: Decision[] = [];
    for (const entry of units) {
      const { unit, summary } = entry;
      if (!unit.rule?.cases.length) {
        // Its cases were written by hand, or came without the ledger.
        adoptUnit(this.options.root, unit, { cases: [unit.id] });
        this.survey = this.#read();
      }
      const subject = await this.#subjectFor(entry, signal).catch(asRefusal);
      if (subject instanceof Refusal) {
        this.#blocked.set(unit.id, subject.message);
        continue;
      }
      this.#subjects.set(unit.id, subject);
      const decision = this.#cases.decisionOn(subject);
      if (isOpen(decision)) this.#queue.push({ unit, subject });
      // A result from beside other files stays on show until there are runs to take its place.
      const isElsewhere = summary?.company !== undefined && summary.company !== subject.trials[0]!.companyKey;
      if (!isElsewhere || decision.tallies.without.attempted > 0) stored.push(decision);
    }
    this.#queue.sort((a, b) =>
      this.#wastedRounds(a.subject) - this.#wastedRounds(b.subject) || b.unit.tokens - a.unit.tokens
    );
    this.#cases.record(stored);
    this.#noteInert(stored);
  }

  /** What finishing may cost and save. Null when no unit waits for a call. */
  price(jobs: number): Price | null {
    const { evidence, groups, open } = this.tasks;
    const unconfirmed = this.#awaitsTasks ? this.#inertOnTasks() : [];
    const [undrafted, onCases] = [groups.flat().map(({ unit }) => unit), this.#queue.map(({ unit }) => unit)];
    return priceOf(evidence, { undrafted, open, unconfirmed, onCases }, jobs);
  }

  #inertOnTasks(): Unit[] {
    const { byUnit, confirming } = verdictsOf(this.tasks.evidence, this.review().onTasks);
    return confirming.rules.map(({ id }) => byUnit.get(id)!).filter(({ verdict }) => verdict === "inert")
      .map(({ unit }) => unit);
  }

  get #awaitsTasks(): boolean {
    const { tasks, options } = this;
    return !options.shard && tasks.evidence.units.size > 0 && tasks.needsConfirming(this.review().onTasks);
  }

  /** The runs of tasks that deletions on cases wait for: its own, and those of an unattended prune, which runs none. */
  #replays(): Replay[] {
    if (this.options.shard || this.tasks.evidence.tasks.size === 0) return [];
    const { replays } = this.review();
    const own = this.survey.targets.own.filter((placed) => !isHandWritten(placed));
    const spares: PruneOptions["spares"] = ({ kind }, placed) =>
      kind === "orphan" || isHandWritten(placed) ? "spared" : null;
    return own.length === 0 ? replays : [...replays, ...this.#review(own, { spares }).replays];
  }

  #review(own: Placed[], options: Pick<PruneOptions, "spares" | "named">): Review {
    const { ledger, targets } = this.survey;
    const results = resultsOf(this.history, this.options.conditions.model);
    return reviewRules(ledger, { ...targets, own }, { ...options, results, mode: this.tasks.evidence.mode });
  }

  /** The lines of the ledger and of the history that cannot be read. */
  get damage(): Damage[] {
    return [...this.survey.ledger.damage, ...this.history.damage];
  }

  get #trials(): Trial[] {
    return [...this.#subjects.values()].flatMap(({ trials }) => trials);
  }

  /** The most judge calls that one run can take. Only a case has a judge. */
  get judgesPerRun(): number {
    return judgesPerRun(this.#trials);
  }

  /** The most runs that finishing can take. Tasks have no such bound. */
  get mostCalls(): number {
    if (this.tasks.groups.length + this.tasks.open.length > 0 || this.#awaitsTasks || this.#replays().length > 0) {
      return Infinity;
    }
    const onCases = this.#cases.mostRuns(this.survey.ledger, [...this.#subjects.values()], () => this.#candidates());
    return onCases > 0 && this.tasks.evidence.tasks.size > 0 ? Infinity : onCases;
  }

  /** Reads the files and the results again, and says what can be deleted now. */
  review(): Review {
    const { targets, units } = this.survey = this.#read();
    const wanted = new Set(units.map(({ unit }) => unit).filter(this.tasks.options.wants).map(({ id }) => id));
    return this.#review(targets.own.filter(({ rule }) => this.#subjects.has(rule.id)), {
      spares: (_, { rule }) => wanted.has(rule.id) ? null : "it is stale, or --unit does not name it",
      named: this.#named,
    });
  }

  /** Every unit as last read, in file order. */
  statuses(): UnitStatus[] {
    return this.survey.units.map((entry) => {
      const why = this.#blocked.get(entry.unit.id);
      return why === undefined ? entry : { ...entry, state: "undecided", why };
    });
  }

  /** Call `tasks.prepare` first. */
  async work(session: Session): Promise<void> {
    const { tasks } = this;
    await this.#workOnCases(session);
    if (this.nothingMeasured) return;
    const runner = new TaskRunner(session, this.options.clientModel);
    if (this.#replays().length > 0 && session.left > 0) {
      await tasks.prepare(session.options.workspace, true);
      await tasks.replay(runner, () => this.#replays());
    }
    await tasks.measure(runner);
    if (this.#awaitsTasks) await tasks.confirm(runner, this.review().onTasks);
    this.nothingMeasured = runner.nothingMeasured;
  }

  async #workOnCases(session: Session): Promise<void> {
    const batch = confirmingBatch(session);
    while (this.#queue.length > 0 && !this.nothingMeasured) {
      if (this.#inert.size >= batch) await confirm(session, this.#candidates().slice(0, batch));
      const spare = session.left - this.#reserve(session, 1);
      if (spare <= 0) break;
      // As many as the budget can be expected to finish.
      const taken = this.#queue.splice(0, Math.max(1, Math.floor(spare / RUNS_PER_UNIT)));
      const [subjects, reserve] = [taken.map(({ subject }) => subject), this.#reserve(session, taken.length)];
      const { decisions, nothingMeasured } = await this.#cases.decide(session, subjects, reserve);
      this.nothingMeasured = nothingMeasured && session.measured === 0;
      this.#noteInert(decisions);
      this.#queue.unshift(...taken.filter((_, at) => isOpen(decisions[at]!)));
    }
    await confirm(session, this.#candidates().slice(0, this.#queue.length > 0 ? batch : Infinity));
  }

  /** A unit that has cost runs for nothing goes last, so that it cannot hold up the others call after call. */
  #wastedRounds({ trials }: Subject): number {
    const tallies = talliesOf(this.history, trials);
    // An outage leaves a run or two with no answer, which is not the unit's doing.
    return ARMS.some((arm) => tallies[arm].measured > 0) ? 0 : Math.floor(unanswered(tallies) / (2 * FIRST_LOOK));
  }

  /**
   * The runs kept back to confirm what is inert, and what `more` units may turn out to be. One alone needs none, and a
   * full batch has had its runs.
   */
  #reserve(session: Session, more: number): number {
    const batch = confirmingBatch(session);
    const rules = Math.min(batch, this.#inert.size + more);
    const subjects = Math.min(batch, rules + deletedAsInert(this.survey.ledger).length);
    return subjects < 2 || this.#inert.size >= batch ? 0 : CONFIRMING_RUNS * subjects;
  }

  /** Costliest first, as they were measured, so that a later call takes the same batch. */
  #candidates(): Candidate[] {
    if (this.options.shard || this.#subjects.size === 0) return [];
    const tokens = ({ placed }: Candidate): number => estimateTokens(placed.block.text);
    // Only `run` gives a case a copy of the repository. Runs with no answer would count against its confirmation there.
    const trials = this.#trials.filter((trial) => !trial.case.workspace);
    return runnableCandidates(this.review().candidates, trials).sort((a, b) => tokens(b) - tokens(a));
  }

  #noteInert(decisions: readonly Decision[]): void {
    for (const { subject, verdict } of decisions) if (verdict === "inert") this.#inert.add(subject);
  }

  /** The cases of a unit that has some, ready to run. Refuses those that must not be. */
  async #subjectFor({ unit, cases: folders }: UnitStatus, signal: AbortSignal): Promise<Subject> {
    const { root, conditions } = this.options;
    const cases = folders.map(loadCase);
    const [failure] = (await checkCases(cases, { signal })).failures;
    if (failure) throw new Refusal(`${failure.case} fails its check: ${failure.reason}`);
    const trials = cases.flatMap((testCase) => prepareTrial(root, testCase, this.survey.targets, conditions) ?? []);
    const [subject, ...others] = subjectsOf(trials);
    if (!subject || others.length > 0) throw new Refusal("another rule cites some of its cases: use trimwrit run");
    const why = trials.map(whyUnmeasurable).find(Boolean);
    if (why) throw new Refusal(why);
    requireTrust(root, trials, [unit.file.name]);
    return subject;
  }
}
