// The flags that say which model is called and how, and what they resolve to.
import { Refusal } from "../../core/base/errors.ts";
import type { Client } from "../../core/host/client.ts";
import { host } from "../../core/host/registry.ts";
import {
  checkModel,
  clientFor,
  defaultJudgeModel,
  defaultModel,
  judgeModelIn,
  spendingUnit,
} from "../../core/host/runner.ts";
import { Cap, PER_RUN } from "../../core/host/spender.ts";
import { HOST_FLAG, type Invocation } from "../command.ts";

export const CLAUDE_FLAG = {
  type: "text",
  value: "PROGRAM",
  default: "claude",
  help: "The Claude Code client",
} as const;

export const MODEL_FLAGS = {
  "model": { type: "text", value: "ID", help: "A full model id. Without it, the one that your claude uses" },
  "judge-model": { type: "text", value: "ID", default: defaultJudgeModel(), help: "The model of llm graders" },
  "claude": CLAUDE_FLAG,
  "jobs": { type: "integer", default: 1, min: 1, max: 64, help: "Runs at a time" },
  "quiet": { type: "switch", help: "Show no progress" },
} as const;

/** For the commands that can measure on any host. */
export const HOST_FLAGS = {
  "host": { ...HOST_FLAG, help: "The agent client to measure on, whose verdicts alone then count (default: claude)" },
  "max-tokens": {
    type: "integer",
    min: 1,
    help:
      `The cap for codex and gemini, which report no dollars (default: ${PER_RUN.tokens} in place of each $${PER_RUN.dollars})`,
  },
} as const;

export const CAP_FLAGS = { dollars: "max-usd", tokens: "max-tokens" } as const;

/** The call with the current host's program and judge for defaults. Refuses a flag that is another host's. */
export function forHost<Call extends Pick<Invocation, "given"> & { flags: object }>(call: Call): Call {
  const isClaude = host.name === "claude";
  const ownCap = CAP_FLAGS[spendingUnit()];
  const otherCap = Object.values(CAP_FLAGS).find((name) => name !== ownCap && call.given.has(name));
  const stray = otherCap ?? ["claude", "no-isolation"].find((name) => !isClaude && call.given.has(name));
  if (stray) {
    throw new Refusal(`--${stray} does not apply to ${host.title}. ${otherCap ? `Use --${ownCap}` : "Drop it"}.`);
  }
  const judge = call.given.has("judge-model") ? {} : { "judge-model": defaultJudgeModel() };
  return isClaude ? call : { ...call, flags: { ...call.flags, ...judge, claude: host.name } };
}

/** The cap in the host's unit. With no flag it allows for so many runs. */
export function capOf(flags: Record<"max-usd" | "max-tokens", number | undefined>, runs: number): Cap {
  const unit = spendingUnit();
  return new Cap(flags[CAP_FLAGS[unit]] ?? runs * PER_RUN[unit], undefined, unit);
}

export interface Connection {
  client: Client;
  model: string;
  judgeModel: string;
  /** The model that the user's own client uses today, whichever is measured. Null when that cannot be told. */
  clientModel: string | null;
}

export function clientModelOf(
  program: string,
  rootDir: string,
  signal: AbortSignal,
  mayGuess = true,
): Promise<string | null> {
  return defaultModel(program, rootDir, signal, mayGuess).catch((error) =>
    error instanceof Refusal ? null : Promise.reject(error)
  );
}

export function checkModels(flags: { "model": string | undefined; "judge-model"?: string }): void {
  for (const name of ["model", "judge-model"] as const) {
    if (flags[name] !== undefined) checkModel(flags[name], `--${name}`);
  }
}

/** Makes no paid call. */
export async function connect(
  { root, flags, client }: Invocation<typeof MODEL_FLAGS>,
  signal: AbortSignal,
): Promise<Connection> {
  const { model, claude, "judge-model": judgeModel } = flags;
  checkModels(flags);
  if (client && model) return { client, model, judgeModel, clientModel: null };
  const clientModel = await (model === undefined ? defaultModel : clientModelOf)(claude, root.dir, signal);
  return {
    client: clientFor(claude, root.dir),
    model: model ?? clientModel!,
    judgeModel: judgeModelIn(root.dir, judgeModel),
    clientModel,
  };
}
