// Fits the weights of the correction detector, and judges them by leaving one group of conversations out.
//   deno run -A tools/mining/train.ts LABELLED.jsonl [--write]
// A line of LABELLED.jsonl is a `Turn`. It holds people's words, so it stays outside the repository.
import { print } from "../../cli/output.ts";
import { likelihood, THRESHOLD } from "../../core/mine/scan/detect.ts";
import { type Circumstances, type Signal, type Signals, signalsOf } from "../../core/mine/scan/signals.ts";

interface Turn {
  /** The repository. Written turns have none, and are never left out. */
  group?: string;
  lang: string;
  text: string;
  around: Circumstances;
  isCorrection: boolean;
  /** Set on a turn that is scored and never trained on. */
  testOnly?: boolean;
}
type Example = Turn & { signals: Signals };
type Model = { weights: Partial<Record<Signal, number>>; bias: number };

const ROUNDS = 600;
const RATE = 3;
/** Pulls weights toward 0, so that a signal seen in few turns cannot decide alone. */
const PENALTY = 0.6;

const linesOf = (path: string | URL): string[] => Deno.readTextFileSync(path).trim().split(/\r?\n/);

/**
 * Model-written: `+de` is a correction in German, `-de` another prompt, `^de` a rule that opens a session, `=de` a
 * correction because it repeats a prompt, and `>de` and `<de` are notes in answer to a question that do and do not correct.
 */
function writtenTurns(): Turn[] {
  return linesOf(new URL("turns.txt", import.meta.url)).map((line, at) => ({
    lang: line.slice(1, 3),
    text: line.slice(4),
    isCorrection: !/^[-<]/.test(line),
    around: line[0] === "^"
      ? { answered: false }
      : { answered: true, edited: at % 2 === 0, repeat: line[0] === "=", note: /^[<>]/.test(line) },
  }));
}

/** Logistic regression, by gradient descent with a step for each signal that suits how often it occurs. */
function fit(examples: readonly Example[]): Model {
  const model: Model = { weights: {}, bias: 0 };
  const counts = Map.groupBy(examples.flatMap(({ signals }) => [...signals.keys()]), (name) => name);
  for (let round = 0; round < ROUNDS; round++) {
    const slopes = new Map<Signal, number>();
    let total = 0;
    for (const { signals, isCorrection } of examples) {
      const miss = Number(isCorrection) - likelihood(signals, model.weights, model.bias);
      total += miss;
      for (const [name, value] of signals) slopes.set(name, (slopes.get(name) ?? 0) + miss * value);
    }
    model.bias += total / examples.length;
    for (const [name, slope] of slopes) {
      const weight = model.weights[name] ?? 0;
      model.weights[name] = weight + (slope - PENALTY * weight) / (counts.get(name)!.length + RATE);
    }
  }
  return model;
}

function report(title: string, rows: readonly (Turn & { isTaken: boolean })[]): void {
  const [taken, wanted] = [rows.filter((row) => row.isTaken), rows.filter((row) => row.isCorrection)];
  const found = taken.filter((row) => row.isCorrection).length;
  const share = (of: number): string => `${found}/${of} (${of ? Math.round(100 * found / of) : 0}%)`;
  print(`${title}: ${rows.length} turns, recall ${share(wanted.length)}, precision ${share(taken.length)}`);
}

const [path, flag] = Deno.args;
if (path === undefined) throw new Error("usage: train.ts LABELLED.jsonl [--write]");
const examples = [...linesOf(path).map((line): Turn => JSON.parse(line)), ...writtenTurns()]
  .map((turn) => ({ ...turn, signals: signalsOf(turn.text, turn.around).signals }));
const training = examples.filter(({ testOnly }) => !testOnly);
const judged = [...Map.groupBy(examples.filter(({ group }) => group), ({ group }) => group)].flatMap(([left, own]) => {
  const { weights, bias } = fit(training.filter(({ group }) => group !== left));
  return own.map((turn) => ({ ...turn, isTaken: likelihood(turn.signals, weights, bias) >= THRESHOLD }));
});
for (const [title, rows] of Map.groupBy(judged, (row) => `${row.testOnly ? "test" : "training"} ${row.lang}`)) {
  report(title, rows);
}

if (flag === "--write") {
  const { weights, bias } = fit(training);
  const rows = Object.entries(weights).sort((a, b) => b[1] - a[1])
    .map(([name, weight]) => `  "${name}": ${weight.toFixed(2)},\n`);
  Deno.writeTextFileSync(
    new URL("../../core/mine/scan/weights.ts", import.meta.url),
    `// Written by tools/mining/train.ts: what each signal adds to the log-odds that a turn is a correction.

export const BIAS = ${bias.toFixed(2)};
export const WEIGHTS: Partial<Record<Signal, number>> = {\n${rows.join("")}};\n`,
  );
}
