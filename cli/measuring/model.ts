// The flags that say which model is called and how, and what they resolve to.
import { Refusal } from "../../core/base/errors.ts";
import type { Client } from "../../core/host/client.ts";
import type { Invocation } from "../command.ts";
import { checkModel, clientFor, defaultJudgeModel, defaultModel, judgeModelIn } from "../../core/host/runner.ts";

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

/** The model of `--model`, else the one that the user's own client uses. Makes no paid call. */
export async function chooseModel(
  { model, claude }: { model: string | undefined; claude: string },
  rootDir: string,
  signal: AbortSignal,
): Promise<string> {
  if (model !== undefined) checkModel(model, "--model");
  return model ?? await defaultModel(claude, rootDir, signal);
}

/** Makes no paid call. */
export async function connect(
  { root, flags, client }: Invocation<typeof MODEL_FLAGS>,
  signal: AbortSignal,
): Promise<Connection> {
  const { model, claude, "judge-model": judgeModel } = flags;
  if (model !== undefined) checkModel(model, "--model");
  checkModel(judgeModel, "--judge-model");
  if (client && model) return { client, model, judgeModel, clientModel: null };
  const clientModel = await (model === undefined ? defaultModel : clientModelOf)(claude, root.dir, signal);
  return {
    client: clientFor(claude, root.dir),
    model: model ?? clientModel!,
    judgeModel: judgeModelIn(root.dir, judgeModel),
    clientModel,
  };
}
