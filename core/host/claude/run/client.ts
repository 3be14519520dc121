import type { Answer, AskRequest, AskResult, Client, RunRequest, RunResult } from "../../client.ts";
import { createdFiles, writeSeeds } from "../../scratch.ts";
import type { Place } from "../../shared/run/place.ts";
import { missedArrival } from "./arrival.ts";
import { checkManaged, deniedTool } from "./denial.ts";
import { isUnexplained } from "./failure.ts";
import { ISOLATION_ARGS, isolationSettings, NO_HARNESS_ARGS, toolAccess } from "./isolation.ts";
import { type Login, readLogin } from "./login.ts";
import { authStatus, payerOf } from "./payer.ts";
import { preflight } from "./preflight.ts";
import { confinement, COPY_TOOLS } from "./sandbox.ts";
import { type Call, callClient, inSession, type Outcome, type Route } from "./session.ts";
import { Watch } from "./watch.ts";

const SANDBOX_NOTE = "This conversation is a replay in a scratch folder. The repository it may mention is not here, " +
  "there is no network, and you have only the tools you were given. Work from what the prompt tells you.";

const PROBE_SECONDS = 30;

/** The model, reached through `program` with the login of the project at `rootDir`. */
export function claudeClient(program: string, rootDir: string): Client {
  // Read once, so that every call goes to the payer that was named.
  let login: Login | undefined;
  const route = (): Route => ({ program, login: login ??= readLogin(rootDir) });
  return {
    payer: async (signal) => payerOf(await authStatus(route(), signal), route().login),
    async run(request, signal): Promise<RunResult> {
      const { copy } = request;
      checkManaged(copy ? { ...request, tools: COPY_TOOLS } : request, rootDir);
      return await inSession(copy, (place) => run(route(), request, place, signal));
    },
    preflight: async (copy, signal) => await preflight(route(), copy, signal),
    ask: async (request, signal) => await ask(route(), request, signal),
  };
}

/** Makes a call. When it is rejected in unknown words, a one-word question tells whether every call would be. */
async function callModel(route: Route, place: Place, call: Call, signal: AbortSignal): Promise<Outcome> {
  const { stream, failure } = await callClient(route, place, call, signal);
  if (failure === null || failure.outage || !isUnexplained(stream)) return { stream, failure };
  const question = questionCall({ prompt: "Reply with OK.", model: call.model, timeoutSeconds: PROBE_SECONDS });
  const probe = await inSession(undefined, (second) => callClient(route, second, question, signal));
  stream.spend.costUsd += probe.stream.spend.costUsd;
  return { stream, failure: isUnexplained(probe.stream) ? { ...failure, outage: "account" } : failure };
}

function resultOf({ stream, failure }: Outcome, reason: string | null, more: Partial<Answer>): RunResult {
  const answer = { text: stream.text, toolCalls: stream.toolCalls, created: new Map(), ...more };
  return { ...stream.spend, answer, failure: failure ?? (reason === null ? null : { reason }) };
}

async function run(route: Route, request: RunRequest, place: Place, signal: AbortSignal): Promise<RunResult> {
  const [{ prompt, model, timeoutSeconds, stage }, { cwd, copy }] = [request, place];
  const missed = ({ stream }: Outcome): string | null => missedArrival(stage.arrivals, { prompt, stream, cwd });
  if (copy) {
    const watch = new Watch(prompt, copy, request.settled);
    const call = { ...confinement(copy, route.login, request.maxTurns), prompt, model, timeoutSeconds, watch };
    const outcome = await callModel(route, place, call, signal);
    const work = watch.work(outcome.stream);
    return resultOf(outcome, missed(outcome), { work, ...work.endedEarly && { text: "" } });
  }
  writeSeeds(cwd, stage.files);
  const outcome = await callModel(route, place, replayCall(request, cwd), signal);
  const { created, problem } = createdFiles(cwd, stage.files);
  return resultOf(outcome, problem ?? missed(outcome) ?? deniedTool(request, outcome.stream, cwd), { created });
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
    listsLoaded: stage.arrivals.some(({ kind }) => kind === "instructions"),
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
  const call = questionCall(request);
  const { stream, failure } = await inSession(undefined, (place) => callModel(route, place, call, signal));
  if (request.schema === undefined || failure !== null) return { ...stream.spend, text: stream.text, failure };
  const value = stream.result?.structured_output;
  return value === undefined
    ? { ...stream.spend, text: stream.text, failure: { reason: "the model gave no structured answer" } }
    : { ...stream.spend, text: JSON.stringify(value), failure: null };
}
