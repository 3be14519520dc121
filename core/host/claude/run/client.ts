import { missedArrival } from "./arrival.ts";
import type { AskRequest, AskResult, Client, Copy, Failure, RunRequest, RunResult } from "../../client.ts";
import { checkManaged, deniedTool } from "./denial.ts";
import { isUnexplained } from "./failure.ts";
import { ISOLATION_ARGS, isolationSettings, NO_HARNESS_ARGS, toolAccess } from "./isolation.ts";
import { type Login, readLogin } from "./login.ts";
import { authStatus, payerOf } from "./payer.ts";
import { createdFiles, writeSeeds } from "../../scratch.ts";
import { preflight } from "./preflight.ts";
import { confinement, COPY_TOOLS } from "./sandbox.ts";
import { type Call, Session } from "./session.ts";
import type { Stream } from "./stream.ts";
import { Watch } from "./watch.ts";

const SANDBOX_NOTE = "This conversation is a replay in a scratch folder. The repository it may mention is not here, " +
  "there is no network, and you have only the tools you were given. Work from what the prompt tells you.";

const PROBE_SECONDS = 30;

/** How the model is reached. */
interface Route {
  program: string;
  login: Login;
}

/**
 * The model, reached with the login of the project at `rootDir` through `program`: the `claude` client, or anything that
 * takes its flags and prints its stream.
 */
export function claudeClient(program: string, rootDir: string): Client {
  // Read once, so that every call goes to the payer that was named.
  let login: Login | undefined;
  const route = (): Route => ({ program, login: login ??= readLogin(rootDir) });
  return {
    payer: async (signal) => payerOf(await authStatus(program, route().login, signal), route().login),
    async run(request, signal): Promise<RunResult> {
      const { copy } = request;
      checkManaged(copy ? { ...request, tools: COPY_TOOLS } : request, rootDir);
      return await (copy ? runInCopy(route(), request, copy, signal) : run(route(), request, signal));
    },
    preflight: async (copy, signal) => await preflight(program, route().login, copy, signal),
    ask: async (request, signal) => await ask(route(), request, signal),
  };
}

/** Makes a call. When it is rejected in unknown words, a one-word question tells whether every call would be. */
async function callModel(
  { program, login }: Route,
  session: Session,
  call: Call,
  signal: AbortSignal,
): Promise<{ stream: Stream; failure: Failure | null }> {
  const { stream, failure } = await session.call(program, call, signal);
  if (failure === null || failure.outage || !isUnexplained(stream)) return { stream, failure };
  const second = new Session(login);
  try {
    const question = { prompt: "Reply with OK.", model: call.model, timeoutSeconds: PROBE_SECONDS };
    const probe = await second.call(program, questionCall(question), signal);
    stream.spend.costUsd += probe.stream.spend.costUsd;
    return { stream, failure: isUnexplained(probe.stream) ? { ...failure, outage: "account" } : failure };
  } finally {
    second.close();
  }
}

async function run(route: Route, request: RunRequest, signal: AbortSignal): Promise<RunResult> {
  const { prompt, stage } = request;
  const session = new Session(route.login);
  const { cwd } = session;
  try {
    writeSeeds(cwd, stage.files);
    const { stream, failure } = await callModel(route, session, replayCall(request, cwd), signal);
    const { created, problem } = createdFiles(cwd, stage.files);
    const reason = problem ?? missedArrival(stage.arrivals, { prompt, stream, cwd }) ??
      deniedTool(request, stream, cwd);
    return {
      ...stream.spend,
      answer: { text: stream.text, toolCalls: stream.toolCalls, created },
      failure: failure ?? (reason === null ? null : { reason }),
    };
  } finally {
    session.close();
  }
}

async function runInCopy(route: Route, request: RunRequest, copy: Copy, signal: AbortSignal): Promise<RunResult> {
  const { prompt, model, timeoutSeconds, stage } = request;
  const session = new Session(route.login, copy);
  try {
    const watch = new Watch(prompt, copy, request.settled);
    const call = { ...confinement(copy, route.login, request.maxTurns), prompt, model, timeoutSeconds, watch };
    const { stream, failure } = await callModel(route, session, call, signal);
    const work = watch.work(stream);
    const reason = missedArrival(stage.arrivals, { prompt, stream, cwd: copy.cwd });
    return {
      ...stream.spend,
      answer: { text: work.endedEarly ? "" : stream.text, toolCalls: stream.toolCalls, created: new Map(), work },
      failure: failure ?? (reason === null ? null : { reason }),
    };
  } finally {
    session.close();
  }
}

function replayCall(request: RunRequest, cwd: string): Call {
  const { stage, plugins, isolated } = request;
  const { offered, permissions } = toolAccess([...request.tools, ...stage.tools], stage.files);
  // Opening a skill takes a turn that the case did not ask for.
  const maxTurns = request.maxTurns + stage.tools.filter((tool) => !request.tools.includes(tool)).length;
  // A hook may read the transcript, so it is written, and removed with the session.
  const hasHooks = stage.programs.length > 0 || plugins.length > 0 || !isolated;
  return {
    prompt: request.prompt,
    model: request.model,
    timeoutSeconds: request.timeoutSeconds,
    witness: stage.arrivals.some(({ kind }) => kind === "instructions"),
    args: [
      ...["--max-turns", String(maxTurns)],
      hasHooks ? "--include-hook-events" : "--no-session-persistence",
      ...plugins.flatMap((plugin) => ["--plugin-dir", plugin]),
      ...(request.sandboxNote ? ["--append-system-prompt", SANDBOX_NOTE] : []),
      ...(isolated ? [...ISOLATION_ARGS, "--permission-mode", "dontAsk", "--tools", offered.join(",")] : []),
    ],
    settings: { ...(isolated && isolationSettings(cwd)), permissions },
    env: isolated ? { CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: "1" } : {},
  };
}

function questionCall(
  { prompt, model, schema, maxUsd, timeoutSeconds }: Omit<AskRequest, "model"> & Pick<Call, "model">,
): Call {
  return {
    // A question quotes other people's text, in which `/name` must not run a command, nor `@path` read a file.
    prompt: prompt.startsWith("/") ? ` ${prompt}` : prompt,
    env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
    args: [
      ...(schema ? ["--json-schema", JSON.stringify(schema)] : []),
      ...(maxUsd ? ["--max-budget-usd", `${maxUsd}`] : []),
      ...NO_HARNESS_ARGS,
    ],
    model,
    timeoutSeconds,
  };
}

async function ask(route: Route, request: AskRequest, signal: AbortSignal): Promise<AskResult> {
  const session = new Session(route.login);
  try {
    const { stream, failure } = await callModel(route, session, questionCall(request), signal);
    if (request.schema === undefined || failure !== null) return { ...stream.spend, text: stream.text, failure };
    const value = stream.result?.structured_output;
    return value === undefined
      ? { ...stream.spend, text: stream.text, failure: { reason: "the model gave no structured answer" } }
      : { ...stream.spend, text: JSON.stringify(value), failure: null };
  } finally {
    session.close();
  }
}
