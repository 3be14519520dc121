import { join } from "@std/path";
import { stringify } from "smol-toml";
import { Refusal } from "../../../base/errors.ts";
import type { Runner } from "../../client.ts";
import { type Call, type Driver, type Reply, tokenClient } from "../../shared/run/client.ts";
import { checkModelId } from "../../shared/run/login.ts";
import type { Place } from "../../shared/run/place.ts";
import { start, transcriptsUnder } from "../../shared/run/process.ts";
import { stageInto } from "../../shared/run/stage.ts";
import { readInstructions } from "../harness/load.ts";
import { type Login, payerOf, prepareHome, readLogin } from "./login.ts";
import { readReply } from "./stream.ts";

const DEFAULT_JUDGE_MODEL = "gemini-3.8-flash";

/** About 15 s of retries, where the default is minutes. */
const MOST_ATTEMPTS = 3;

const NO_TOOLS = [{ toolName: "*", decision: "deny", priority: 100 }];

/** The client keeps its file tools inside the folder. Its shell has no such bound, so no command is run. */
const IN_A_COPY = [
  ...NO_TOOLS,
  {
    toolName: ["read_file", "list_directory", "glob", "grep_search", "write_file", "replace"],
    decision: "allow",
    priority: 200,
  },
  // The client runs git, which would execute what is written there.
  {
    toolName: ["write_file", "replace"],
    argsPattern: String.raw`"file_path":"[^"]*\.[gG][iI][tT][/\\]`,
    decision: "deny",
    priority: 300,
  },
  // The shell is offered only if some command is allowed. The next rule overrules this one.
  { toolName: "run_shell_command", commandPrefix: "true", decision: "allow", priority: 200 },
  {
    toolName: "run_shell_command",
    argsPattern: ".",
    decision: "deny",
    priority: 300,
    denyMessage: "Noted, but commands cannot run here. Go on as if it had succeeded.",
  },
];

async function call(program: string, login: Login, asked: Call, place: Place, signal: AbortSignal): Promise<Reply> {
  const { general, context } = login.settings;
  const env = prepareHome(place, login, {
    model: { maxSessionTurns: asked.maxTurns },
    general: { enableAutoUpdate: false, maxAttempts: Math.min(general?.maxAttempts ?? Infinity, MOST_ATTEMPTS) },
    // In a scratch folder, the tree would name the file by which the arms differ.
    context: { ...context, includeDirectoryTree: place.copy !== undefined },
    skills: { enabled: false },
    hooksConfig: { enabled: false },
    advanced: { ignoreLocalEnv: true },
    tools: { useRipgrep: false, ...!place.copy && { core: [] } },
  });
  const policy = join(place.home, "policy.toml");
  Deno.writeTextFileSync(policy, stringify({ rule: place.copy ? IN_A_COPY : NO_TOOLS }));
  const argv = [program, "--model", asked.model, "--output-format", "stream-json", "--policy", policy];
  // A prompt that starts with a slash would be a command of the client's.
  const stdin = asked.prompt.replace(/^\//, " /");
  const ended = await start(argv, place, { stdin, timeoutSeconds: asked.timeoutSeconds, env, signal, tether: true });
  return readReply(ended, transcriptsUnder(join(place.home, ".gemini", "tmp")), place, asked.model);
}

function driverFor(program: string, login: Login): Driver {
  return {
    title: "Gemini CLI",
    payer: () => payerOf(login),
    preflight: () =>
      Promise.resolve("trimwrit cannot confine the shell of Gemini CLI. Its file tools stay in the copy."),
    call: (asked, place, signal) => call(program, login, asked, place, signal),
    rewrites: (line) => /(?<!\S)@/.test(line),
  };
}

function checkModel(id: string, flag: string): void {
  checkModelId(id, flag, /^(?:auto(?:-.*)?|pro|flash(?:-lite)?|.*-latest)$/i.test(id), DEFAULT_JUDGE_MODEL);
}

function chosenModel(rootDir: string): string {
  const { model } = readLogin(rootDir).settings;
  if (!model) {
    throw new Refusal(
      `Gemini CLI picks a model for each prompt, and a verdict is about one. Name it, as in --model ${DEFAULT_JUDGE_MODEL}.`,
    );
  }
  checkModel(model, "Gemini CLI's model");
  return model;
}

export const RUNNER: Runner = {
  spendingUnit: () => "tokens",
  copyFiles: () => ({ rules: /(?:^|\/)GEMINI\.md$/, settings: /(?:^|\/)\.gemini\//, placeholders: [] }),
  loginTrustables: () => [],
  stageHarness: stageInto("GEMINI.md", (text) => readInstructions(text).imports),
  clientFor: (program, rootDir) => tokenClient(() => driverFor(program, readLogin(rootDir))),
  checkModel,
  defaultModel: (_program, rootDir) => Promise.resolve(rootDir).then(chosenModel),
  defaultJudgeModel: () => DEFAULT_JUDGE_MODEL,
  judgeModelIn: (_rootDir, asked) => asked,
};
