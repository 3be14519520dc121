// A made-up rule file with known pass rates, and a model that follows them, for the real scheduler to measure.
import type { Outcome } from "../../core/cases/task/task.ts";
import { USD_A_TOKEN } from "../../core/measure/shared/estimate.ts";
import { nextRun, schedule } from "../../core/measure/shared/schedule.ts";
import { type SharedRule, type SharedRun, type SharedTask, variantKey } from "../../core/measure/shared/state.ts";
import { Dice } from "./transcripts/dice.ts";

/** How many rules, and their pass rate with and without. */
const FILE = [
  [22, 1, 1],
  [6, 0.95, 0.95],
  [14, 1, 0.1],
  [6, 0.95, 0.4],
  [4, 0.9, 0.6],
  [4, 1, 0.8],
  [2, 0.5, 0.5],
  [2, 0.05, 0.05],
] as const;
const TASKS_FOR_A_RULE = 3;
const WITHOUT_BOTH_TWINS = 0.1;
/** How often the model follows a rule against the opposite order. */
const IN_A_CONTROL = 0.05;

/** In tokens. The first request's size is the real client's, with six tools and its sandbox. The rest is assumed. */
const TASK = { shared: 4400, rest: 3300, requests: 6, output: 200, result: 400 };

export interface Scenario {
  rulesInATask: number;
  occasion: number;
  /** So many pairs of the rules that always pass do so only while one of the two is there. */
  pairs: number;
  /** The same rules meet in all their tasks, and twins among them. Otherwise rules are dealt to tasks at random. */
  grouped: boolean;
  /** The most calls. */
  budget?: number;
}

interface TrueRule extends SharedRule {
  with: number;
  without: number;
  twin?: string;
}

export type Figures = Record<"calls" | "wrongDeletions" | "found" | "tokens" | "usd" | keyof typeof NO_CALLS, number>;

const NO_CALLS = { drafts: 0, with: 0, without: 0, control: 0, confirm: 0 };

function shuffled<T>(items: readonly T[], dice: Dice): T[] {
  return items.map((item) => ({ item, place: dice.roll() })).sort((a, b) => a.place - b.place).map(({ item }) => item);
}

function makeRules({ pairs }: Scenario, dice: Dice): TrueRule[] {
  const rules = FILE.flatMap(([count, present, without]) => Array(count).fill({ with: present, without }))
    .map((rates, place): TrueRule => ({ ...rates, id: `r${place}`, tokens: dice.spread(10, 80) }));
  for (let place = 0; place < 2 * pairs; place++) rules[place]!.twin = `r${place ^ 1}`;
  // Twins stay side by side, at an even place, so that a group holds both.
  const twins = Array.from({ length: pairs }, (_, pair) => rules.slice(2 * pair, 2 * pair + 2));
  const others = shuffled(rules.slice(2 * pairs), dice);
  const couples = Array.from({ length: others.length / 2 }, (_, pair) => others.slice(2 * pair, 2 * pair + 2));
  return shuffled([...twins, ...couples], dice).flat();
}

function makeTasks(ids: string[], { rulesInATask, grouped }: Scenario, dice: Dice): SharedTask[] {
  const tasks: string[][] = [];
  const deck = Array.from({ length: TASKS_FOR_A_RULE }, () => grouped ? ids : shuffled(ids, dice));
  for (const round of deck) {
    if (grouped) tasks.push([]);
    for (const id of round) {
      const task = (grouped ? tasks.slice(-1) : tasks).find((task) => task.length < rulesInATask && !task.includes(id));
      if (task) task.push(id);
      else tasks.push([id]);
    }
  }
  return tasks.map((rules, place) => ({ id: `t${place}`, rules }));
}

/** Every request reads all that came before it. A repeat of the run just made finds its first request in the cache. */
function costOf(fileTokens: number, isRepeat: boolean): { tokens: number; usd: number } {
  const { shared, rest, requests, output, result } = TASK;
  const first = shared + rest + fileTokens;
  const input = requests * first + (output + result) * requests * (requests - 1) / 2;
  const written = (isRepeat ? 0 : first - shared) + (output + result) * (requests - 1);
  return {
    tokens: input + requests * output,
    usd: written * USD_A_TOKEN.cacheWrite + (input - written) * USD_A_TOKEN.cacheRead +
      requests * output * USD_A_TOKEN.output,
  };
}

export function simulate(scenario: Scenario, seed: number): Figures {
  const dice = new Dice(seed, 0);
  const rules = makeRules(scenario, dice);
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  const tasks = makeTasks([...byId.keys()], scenario, dice);
  const fileTokens = rules.reduce((sum, { tokens }) => sum + tokens, 0);
  const calls = { ...NO_CALLS, drafts: Math.ceil(rules.length / scenario.rulesInATask) };
  // A draft is charged as much as a task.
  const draft = costOf(fileTokens, false);
  const spent = { tokens: calls.drafts * draft.tokens, usd: calls.drafts * draft.usd };
  const runs: SharedRun[] = [];
  const state = () => ({ rules, tasks, runs, runsLeft: (scenario.budget ?? Infinity) - calls.drafts - runs.length });
  let last = "";
  for (let order = nextRun(state()); order; order = nextRun(state())) {
    const { task, purpose, removed } = order;
    const seen: Record<string, Outcome> = {};
    for (const id of tasks.find((one) => one.id === task)!.rules) {
      const rule = byId.get(id)!;
      const without = rule.twin && removed.includes(rule.twin) ? WITHOUT_BOTH_TWINS : rule.without;
      const rate = !removed.includes(id) ? rule.with : purpose === "control" ? IN_A_CONTROL : without;
      seen[id] = !dice.chance(scenario.occasion) ? "no occasion" : dice.chance(rate) ? "followed" : "broken";
    }
    runs.push({ task, purpose, removed, seen });
    calls[purpose]++;
    const request = `${task} ${purpose === "control"} ${variantKey(removed)}`;
    const cost = costOf(removed.reduce((left, id) => left - byId.get(id)!.tokens, fileTokens), request === last);
    [spent.tokens, spent.usd, last] = [spent.tokens + cost.tokens, spent.usd + cost.usd, request];
  }
  const gone = new Set(schedule(state()).confirmed);
  const goneOf = (some: TrueRule[]): number => some.filter(({ id }) => gone.has(id)).length;
  const useless = rules.filter((rule) => rule.with === rule.without && rule.with > 0.9);
  const lostPairs = goneOf(rules.filter(({ twin }) => twin && gone.has(twin))) / 2;
  return {
    calls: calls.drafts + runs.length,
    wrongDeletions: goneOf(rules.filter((rule) => rule.with > rule.without)) + lostPairs,
    found: (goneOf(useless) - lostPairs) / (useless.length - scenario.pairs),
    ...spent,
    ...calls,
  };
}
