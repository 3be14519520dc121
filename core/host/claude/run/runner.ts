import { Refusal } from "../../../base/errors.ts";
import type { Runner } from "../../client.ts";
import { checkModelId } from "../../shared/run/login.ts";
import { stageHarness } from "../stage/stage.ts";
import { claudeClient } from "./client.ts";
import { NO_HARNESS_ARGS } from "./isolation.ts";
import { loginTrustables, readLogin } from "./login.ts";
import { COPY_FILES } from "./sandbox.ts";
import { callClient, inSession } from "./session.ts";

const DEFAULT_JUDGE_MODEL = "claude-sonnet-5-5";

/** What the aliases mean to client 2.1.358. Used in messages, and when a stand-in for the client names no model. */
const ALIASES = new Map([
  ["default", "claude-opus-5-6"],
  ["opus", "claude-opus-5-6"],
  ["opusplan", "claude-sonnet-5-6"],
  ["sonnet", "claude-sonnet-5-6"],
  ["haiku", "claude-haiku-5-5"],
  ["fable", "claude-fable-5-2"],
  ["best", "claude-fable-5-2"],
]);

const withoutWindow = (id: string): string => id.replace(/\[\w+\]$/, "").toLowerCase();

/** In place of the default, it is whatever the user's `sonnet` is mapped to. */
function judgeModelIn(rootDir: string, asked: string): string {
  return asked === DEFAULT_JUDGE_MODEL && readLogin(rootDir).env.ANTHROPIC_DEFAULT_SONNET_MODEL || asked;
}

function checkModel(id: string, flag: string): void {
  const name = withoutWindow(id);
  checkModelId(
    id,
    flag,
    ALIASES.has(name) || /^claude-.*-latest$/.test(name),
    ALIASES.get(name) ?? DEFAULT_JUDGE_MODEL,
  );
}

async function defaultModel(
  program: string,
  rootDir: string,
  signal: AbortSignal,
  /** Whether the table of aliases may stand in for a client that does not answer. */
  mayGuess = true,
): Promise<string> {
  const login = readLogin(rootDir);
  const chosen = login.model;
  // The client answers this command by itself, after an event that names the model.
  const call = { prompt: "/model", model: chosen, args: NO_HARNESS_ARGS, free: true, timeoutSeconds: 30 };
  // It starts in a scratch folder: in the project it would run the commands that the settings there name.
  const { stream } = await inSession(undefined, (place) => callClient({ program, login }, place, call, signal));
  const alias = withoutWindow(chosen ?? "default");
  const mapped = ALIASES.has(alias) ? login.env[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`] : chosen;
  if (!mayGuess && !stream.init?.model && !mapped) throw new Refusal(`${program} did not name its model.`);
  return stream.init?.model || mapped || ALIASES.get(alias)!;
}

export const RUNNER: Runner = {
  spendingUnit: () => "dollars",
  copyFiles: () => COPY_FILES,
  loginTrustables,
  stageHarness,
  clientFor: claudeClient,
  checkModel,
  defaultModel,
  defaultJudgeModel: () => DEFAULT_JUDGE_MODEL,
  judgeModelIn,
};
