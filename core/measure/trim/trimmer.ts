// Takes hand-written units, costliest first, through drafting, measuring and confirming. Every step is stored as it
// ends, so the next call goes on from wherever this one stops.
import { Refusal } from "../../base/errors.ts";
import { loadCase } from "../../cases/case.ts";
import { checkCases } from "../../cases/check.ts";
import { DRAFT_SECONDS } from "../../cases/draft/draft.ts";
import { estimateTokens } from "../../host/tokens.ts";
import { type Candidate, CONFIRMING_RUNS } from "../confirm.ts";
import { addTallies, unanswered } from "../counts.ts";
import type { Decision } from "../decide.ts";
import { FIRST_LOOK } from "../plan.ts";
import { JUDGE_SECONDS, judgesPerRun } from "../run.ts";
import type { Runner } from "../runner.ts";
import { type Subject, subjectsOf, talliesOf } from "../subject.ts";
import { blindSpot, prepareTrial } from "../trial.ts";
import { requireTrust } from "../trust.ts";
import { deletedAsInert } from "../prune/earlier.ts";
import type { Review } from "../prune/review.ts";
import { namedIn } from "../../rules/remove/may_go.ts";
import { adoptUnit } from "../../rules/units/adopt.ts";
import { draftUnit } from "./drafting.ts";
import { type Staleness, type Survey, survey } from "./survey.ts";
import type { UnitStatus } from "./state.ts";
import { runnableCandidates, Session, type SessionOptions } from "../session.ts";

/** About what an inert unit takes, draft and controls included. It sets how many units are worked on side by side. */
const RUNS_PER_UNIT = 25;

interface TrimOptions extends SessionOptions {
  files: string[];
  /** Those of them that the user typed. */
  typed?: readonly string[];
  /** The ids to work on. Empty for all. */
  only: string[];
  stale?: Staleness;
}

/**
 * How many inert units are confirmed together while others still wait: what half of the budget pays for. One more unit
 * starts the confirmation over, so a set that kept growing would be paid for in every call and never confirmed.
 */
function confirmingBatch({ options: { budget } }: Runner): number {
  return Math.max(1, Math.floor(budget / 2 / CONFIRMING_RUNS));
}

export class Trimmer {
  readonly session: Session;
  /** Why a unit that has cases cannot be measured, by id. */
  readonly #blocked = new Map<string, string>();
  survey: Survey;
  nothingMeasured = false;
  readonly #subjects = new Map<string, Subject>();
  readonly #inert = new Set<Subject>();
  #queue: UnitStatus[] = [];

  private constructor(readonly options: TrimOptions) {
    this.session = new Session(options);
    this.survey = this.#read();
  }

  #read(): Survey {
    const { root, files, stale } = this.options;
    return survey(root, files, stale, this.session.history);
  }

  /** Reads where each unit stands. Spends nothing. */
  static async open(options: TrimOptions, signal: AbortSignal): Promise<Trimmer> {
    const trimmer = new Trimmer(options);
    const { units } = trimmer.survey;
    const wanted = units.filter(({ state }) =>
      !["untestable", "needs the repository", "safety", "pinned", "stale"].includes(state)
    )
      .filter(({ unit }) => options.only.length === 0 || options.only.includes(unit.id));
    for (const entry of wanted) {
      const subject = entry.cases.length > 0 ? await trimmer.#subjectFor(entry.unit.id, signal) : null;
      if (entry.cases.length === 0 || (subject && trimmer.session.isOpen(subject))) {
        trimmer.#queue.push(entry);
      }
    }
    trimmer.#queue.sort((a, b) => trimmer.#setbacks(a) - trimmer.#setbacks(b) || b.unit.tokens - a.unit.tokens);
    // A result from other company stays on show until there are runs to take its place.
    const elsewhere = new Set(
      units.filter(({ unit, summary }) =>
        summary?.company !== undefined && summary.company !== trimmer.#subjects.get(unit.id)?.trials[0]?.companyKey
      ).map(({ unit }) => unit.id),
    );
    const stored = [...trimmer.#subjects].flatMap(([id, subject]) => {
      const decision = trimmer.session.stored(subject);
      return elsewhere.has(id) && decision.tallies.without.attempted === 0 ? [] : [decision];
    });
    trimmer.session.record(stored);
    trimmer.#noteInert(stored);
    return trimmer;
  }

  /** The units that still need a draft or runs. */
  get waiting(): number {
    return this.#queue.length;
  }

  /** How many earlier deletions a confirmation replays. */
  get #earlier(): number {
    return deletedAsInert(this.survey.ledger).length;
  }

  get #hasDrafting(): boolean {
    return this.#queue.some(({ cases }) => cases.length === 0);
  }

  /** The most judge calls and time that one run can take. A case that is yet to be drafted may get one judge. */
  get mostPerRun(): { judges: number; seconds: number } {
    const trials = [...this.#subjects.values()].flatMap(({ trials }) => trials);
    const judges = Math.max(this.#hasDrafting ? 1 : 0, judgesPerRun(trials));
    const limit = Math.max(this.#hasDrafting ? DRAFT_SECONDS : 0, ...trials.map((trial) => trial.case.timeoutSeconds));
    return { judges, seconds: limit + judges * JUDGE_SECONDS };
  }

  /** The most runs that finishing can take, drafts included. */
  get mostCalls(): number {
    if (this.#hasDrafting) return Infinity;
    return this.session.mostRuns(this.survey.ledger, [...this.#subjects.values()], () => this.#candidates());
  }

  /** Reads the files and the results again, and says what can be deleted now. */
  review(): Review {
    const { root } = this.options;
    const { ledger, targets } = this.survey = this.#read();
    const own = targets.own.filter(({ rule }) => this.#subjects.has(rule.id));
    const named = namedIn(root.dir, this.options.typed ?? [], this.options.only);
    return this.session.review(ledger, { ...targets, own }, { spares: () => null, named });
  }

  /** Every unit as last read, in file order. */
  statuses(): UnitStatus[] {
    return this.survey.units.map((entry) => {
      const why = this.#blocked.get(entry.unit.id);
      return why === undefined ? entry : { ...entry, state: "undecided", why };
    });
  }

  async work(runner: Runner, onDraft: (id: string, outcome: string) => void): Promise<void> {
    const { session } = this;
    const batch = confirmingBatch(runner);
    while (this.#queue.length > 0 && !this.nothingMeasured) {
      if (this.#inert.size >= batch) await session.confirm(runner, this.#candidates().slice(0, batch));
      if (this.#spare(runner) <= 0) break;
      const wave = await this.#nextWave(runner, onDraft);
      const reserve = this.#reserve(runner, wave.size);
      const { decisions, nothingMeasured } = await session.decide(runner, [...wave.keys()], reserve);
      this.nothingMeasured = nothingMeasured && runner.measured === 0;
      this.#noteInert(decisions);
      this.#queue.unshift(
        ...decisions.filter(({ status }) => status === "budget").map(({ subject }) => wave.get(subject)!),
      );
    }
    await session.confirm(runner, this.#candidates().slice(0, this.#queue.length > 0 ? batch : Infinity));
  }

  /** Takes as many units off the queue as the budget can be expected to finish, and drafts those that have no cases. */
  async #nextWave(runner: Runner, onDraft: (id: string, outcome: string) => void): Promise<Map<Subject, UnitStatus>> {
    const { conditions } = this.options;
    const size = Math.max(1, Math.floor(this.#spare(runner) / RUNS_PER_UNIT));
    const wave = new Map<Subject, UnitStatus>();
    while (wave.size < size && this.#queue.length > 0 && this.#spare(runner) > 0) {
      const entry = this.#queue.shift()!;
      const { unit } = entry;
      if (!this.#subjects.has(unit.id)) {
        onDraft(unit.id, await draftUnit(runner, unit, conditions.model));
        this.survey = this.#read();
      }
      const subject = this.#subjects.get(unit.id) ?? await this.#subjectFor(unit.id, runner.options.signal);
      if (subject) wave.set(subject, entry);
    }
    return wave;
  }

  /** A unit that has cost runs for nothing goes last, so that it cannot hold up the others call after call. */
  #setbacks({ unit, why }: UnitStatus): number {
    const subject = this.#subjects.get(unit.id);
    if (!subject) return why === null ? 0 : 1;
    const tallies = talliesOf(this.session.history, subject.trials);
    const total = addTallies(tallies.with, tallies.without);
    // An outage leaves a run or two with no answer, which is not the unit's doing.
    return total.measured === 0 ? Math.floor(unanswered(total) / (2 * FIRST_LOOK)) : 0;
  }

  /** The runs that drafting and measuring one more unit may use. */
  #spare(runner: Runner): number {
    return runner.left - this.#reserve(runner, 1);
  }

  /**
   * The runs kept back to confirm what is inert, and what `more` units may turn out to be. One alone needs none, and a
   * full batch has had its runs.
   */
  #reserve(runner: Runner, more: number): number {
    const batch = confirmingBatch(runner);
    const rules = Math.min(batch, this.#inert.size + more);
    const subjects = Math.min(batch, rules + this.#earlier);
    return subjects < 2 || this.#inert.size >= batch ? 0 : CONFIRMING_RUNS * subjects;
  }

  /** Costliest first, as they were measured, so that a later call takes the same batch. */
  #candidates(): Candidate[] {
    const trials = [...this.#subjects.values()].flatMap(({ trials }) => trials);
    const tokens = ({ placed }: Candidate): number => estimateTokens(placed.block.text);
    return runnableCandidates(this.review().candidates, trials).sort((a, b) => tokens(b) - tokens(a));
  }

  #noteInert(decisions: readonly Decision[]): void {
    for (const { subject, reading } of decisions) if (reading.verdict === "inert") this.#inert.add(subject);
  }

  /** The unit's cases, ready to run. Null when it has none, or when they are blocked. */
  async #subjectFor(id: string, signal: AbortSignal): Promise<Subject | null> {
    const { root, conditions } = this.options;
    const { unit, cases: folders = [] } = this.survey.units.find(({ unit }) => unit.id === id) ?? {};
    if (!unit || folders.length === 0) return null;
    if (!unit.rule?.cases.length) {
      // Its cases were written by hand, or came without the ledger.
      adoptUnit(root, unit, { cases: [id] });
      this.survey = this.#read();
    }
    try {
      const cases = folders.map(loadCase);
      const [failure] = (await checkCases(cases, { signal })).failures;
      if (failure) throw new Refusal(`${failure.case} fails its check: ${failure.reason}`);
      const trials = cases.flatMap((testCase) => prepareTrial(root, testCase, this.survey.targets, conditions) ?? []);
      const [subject, ...others] = subjectsOf(trials);
      if (!subject || others.length > 0) throw new Refusal("another rule cites some of its cases: use trimwrit run");
      const blind = trials.map(blindSpot).find(Boolean);
      if (blind) throw new Refusal(blind);
      requireTrust(root, trials, [unit.file.name]);
      this.#subjects.set(id, subject);
      return subject;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#blocked.set(id, error.message);
      return null;
    }
  }
}
