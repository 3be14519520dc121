// The start and the end of any command that spends.
import { rounded } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import type { Client } from "../../core/host/client.ts";
import { clientFor, defaultModel } from "../../core/host/runner.ts";
import { amountIn, Cap, Spender } from "../../core/host/spender.ts";
import { checkStorable, measuringAlone } from "../../core/measure/results_folder.ts";
import { Session, type SessionOptions } from "../../core/measure/session.ts";
import type { Shard } from "../../core/measure/subject.ts";
import { LazyWorkspace } from "../../core/measure/workspace/open.ts";
import { askYes } from "../ask.ts";
import type { Invocation } from "../command.ts";
import type { CostJson, SpentJson } from "../json_measuring.ts";
import { note, warn } from "../output.ts";
import { CAP_FLAGS, checkModels, connect, type Connection, type MODEL_FLAGS } from "./model.ts";
import { outageText } from "./outage.ts";
import { Progress, showWait } from "./progress.ts";

/** A spender that speaks on stderr. `--quiet` silences its statement only where nobody pays. */
export function spenderFor(
  { client, model }: { client: Client; model: string },
  cap: Cap,
  signal: AbortSignal,
  quiet: boolean = false,
): Spender {
  const onStatement = (text: string): void => quiet && !client.payer ? undefined : note(text);
  return new Spender({ client, model, cap, signal, onStatement, onWait: showWait });
}

/** What a command that only asks questions is given: its flags, and the folder in which the model is chosen. */
export interface Asking {
  "model": string | undefined;
  "claude": string;
  "max-usd": number;
  "client"?: Client | undefined;
  "dir": string;
}

export async function spenderForQuestions(asking: Asking, signal: AbortSignal): Promise<Spender> {
  checkModels({ model: asking.model });
  const model = asking.model ?? await defaultModel(asking.claude, asking.dir, signal);
  const client = asking.client ?? clientFor(asking.claude, asking.dir);
  return spenderFor({ client, model }, new Cap(asking["max-usd"]), signal);
}

/** Runs a command's paid step under the root's lock. The demo's model is free, so it leaves no lock file behind. */
export function paidAlone<T>(
  { root, client }: Pick<Invocation, "root" | "client">,
  work: () => Promise<T>,
  shard?: Shard,
): Promise<T> {
  return client && !client.payer ? work() : measuringAlone(root, work, shard);
}

/** What a command that measures has before it knows its budget. */
export interface Connected extends Connection, Pick<SessionOptions, "workspace" | "program" | "jobs" | "signal"> {
  quiet: boolean;
}

/** Lends `work` the model, and a copy of the repository if it opens one. Makes no paid call. */
export async function whileConnected<T>(
  call: Invocation<typeof MODEL_FLAGS>,
  signal: AbortSignal,
  work: (connected: Connected) => Promise<T>,
): Promise<T> {
  const { root, flags: { claude: program, jobs, quiet } } = call;
  const connection = await connect(call, signal);
  const workspace = new LazyWorkspace({ root, client: connection.client, signal }, warn);
  try {
    return await work({ ...connection, workspace, program, jobs, quiet, signal });
  } finally {
    workspace.opened?.close();
  }
}

/** Why the cap ended the work, or null when it did not. */
export function capText(cap: Cap, piece: string): string | null {
  const limit = `the cap of ${amountIn(cap.unit, cap.limit)}`;
  const flag = `--${CAP_FLAGS[cap.unit]}`;
  if (!cap.covers(0)) return `a ${piece} cost more than any before it, and crossed ${limit}.`;
  if (cap.reached && cap.used === 0 && cap.dearest > 0) {
    return `stopped: an earlier ${piece} cost ${amountIn(cap.unit, cap.dearest)}, more than ${limit} (${flag}).`;
  }
  return cap.reached ? `stopped: another ${piece} could pass ${limit} (${flag}).` : null;
}

/** The keys that mark a total as an estimate, or give it in tokens, for JSON. */
export function incompleteJson({ incomplete, unit, used }: Cap): CostJson {
  return { ...incomplete && { cost_incomplete: true }, ...unit === "tokens" && { tokens_used: used } };
}

/** What a session came to, for JSON. With none, nothing was spent. */
export function spentJson(session: Session | null): SpentJson {
  if (!session) return { runs: 0, cost_usd: 0 };
  return { runs: session.finished, cost_usd: rounded(session.cap.costUsd, 6), ...incompleteJson(session.cap) };
}

/** What a command proposes to spend. */
export interface Terms extends Pick<SessionOptions, "history" | "budget" | "onCount"> {
  cap: Cap;
  statement: string;
  /** Whether to wait for a yes, and whether Enter is one. */
  ask: boolean;
  byDefault?: boolean;
  saveEvidence?: boolean;
}

/**
 * Refuses what can be refused for free, says what will be spent, and waits for a yes if it is to ask. Then it shows
 * progress while `work` spends, and why that stopped short, if it did. Null on a no.
 */
export async function spend<T>(
  connected: Connected,
  terms: Terms,
  work: (session: Session) => Promise<T>,
): Promise<{ session: Session; result: T } | null> {
  const { signal, quiet } = connected;
  const { cap, budget, ask, saveEvidence = true } = terms;
  const spender = spenderFor(connected, cap, signal, quiet);
  if (budget > 0) {
    checkStorable(terms.history.root);
    if (ask || !quiet) note(terms.statement);
    await spender.announce();
    if (ask && !await askYes("Go on?", "--yes", signal, terms.byDefault ?? false)) return null;
  }
  const progress = new Progress(budget, quiet);
  const onStep: SessionOptions["onStep"] = (what, rules) => progress.step(what, session.finished, cap.used, rules);
  const session: Session = new Session({ ...connected, ...terms, spender, saveEvidence, onStep });
  try {
    return { session, result: await work(session) };
  } finally {
    progress.close();
    const stopped = session.outage ? outageText(session.outage) : capText(cap, "run");
    const why = signal.aborted ? "interrupted:" : stopped;
    if (why) note(`${why} ${count(session.finished, "finished run")} kept, ${cap.total} spent.`);
  }
}
