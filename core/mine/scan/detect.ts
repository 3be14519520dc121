// Whether a turn is a correction: a logistic model over its signals, fitted by tools/mining/train.ts.
import { type Circumstances, type Signal, type Signals, signalsOf } from "./signals.ts";
import { BIAS, WEIGHTS } from "./weights.ts";

/** The least likelihood of a candidate, and of a strong one. */
export const THRESHOLD = 0.36;
const STRONG = 0.65;

/** What each adds to a candidate's rank: these ask for something that outlasts the task. */
const LASTING: Partial<Record<Signal, number>> = {
  rule: 8,
  reminder: 8,
  repeat: 6,
  convention: 5,
  ban: 4,
  reproach: 3,
};
/** The most that its likelihood adds. */
const LIKELY = 5;
/** These turn against the agent itself, where the others may only describe a fault. */
const PUSHBACK: readonly Signal[] = ["reminder", "reproach", "rule", "objection", "ban", "wrong", "proof"];

export interface Detection {
  /** `unread` is a turn in a language that has no cues, which only a model can judge. */
  kind: "strong" | "candidate" | "unread" | "other";
  /** Ranks candidates, the highest first. It is 0 for the rest. */
  score: number;
  /** Those that speak for a correction. */
  signals: string[];
}

export function likelihood(
  signals: Signals,
  weights: Partial<Record<Signal, number>> = WEIGHTS,
  bias: number = BIAS,
): number {
  let sum = bias;
  for (const [name, value] of signals) sum += value * (weights[name] ?? 0);
  return 1 / (1 + Math.exp(-sum));
}

export function isCandidate({ kind }: Pick<Detection, "kind">): boolean {
  return kind === "strong" || kind === "candidate";
}

export function detect(text: string, around: Circumstances): Detection {
  const { signals, isRead } = signalsOf(text, around);
  if (!isRead) return { kind: "unread", score: 0, signals: ["unread"] };
  const likely = likelihood(signals);
  const names = [...signals.keys()].filter((name) => (WEIGHTS[name] ?? 0) > 0);
  if (likely < THRESHOLD) return { kind: "other", score: 0, signals: names };
  // The same failure pasted twice is still one bug report.
  const lasting = names.filter((name) => name !== "repeat" || !signals.has("error-output"));
  const score = lasting.reduce((sum, name) => sum + (LASTING[name] ?? 0), Math.round(LIKELY * likely));
  const isStrong = likely >= STRONG && !signals.has("request") && PUSHBACK.some((name) => signals.has(name));
  return { kind: isStrong ? "strong" : "candidate", score, signals: names };
}
