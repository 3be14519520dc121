import { join } from "@std/path";
import { missedArrival, witnessHooks } from "./arrival.ts";
import type { AskRequest, AskResult, Client, RunRequest, RunResult } from "./client.ts";
import { ISOLATION_ARGS, isolationSettings, NO_HARNESS_ARGS, toolAccess } from "./isolation.ts";
import { createdFiles, writeSeeds } from "./scratch.ts";
import { type Call, Session } from "./session.ts";

const SANDBOX_NOTE = "This conversation is a replay in a scratch folder. The repository it may mention is not here, " +
  "there is no network, and you have only the tools you were given. Work from what the prompt tells you.";

/** The model, reached through `program`: the `claude` client, or anything that takes its flags and prints its stream. */
export function claudeClient(program: string): Client {
  return {
    run: (request, signal) => run(program, request, signal),
    ask: (request, signal) => ask(program, request, signal),
  };
}

async function run(program: string, request: RunRequest, signal: AbortSignal): Promise<RunResult> {
  const { prompt, stage } = request;
  const session = new Session();
  try {
    const log = join(session.base, "loaded");
    Deno.mkdirSync(log);
    writeSeeds(session.cwd, stage.files);
    const { stream, failure } = await session.call(program, replayCall(request, session.cwd, log), signal);
    const { created, problem } = createdFiles(session.cwd, stage.files);
    const reason = problem ?? missedArrival(stage.arrivals, { prompt, stream, cwd: session.cwd, log });
    return {
      ...stream.spend,
      answer: { text: stream.text, toolCalls: stream.toolCalls, created },
      failure: failure ?? (reason === null ? null : { reason }),
    };
  } finally {
    session.close();
  }
}

function replayCall(request: RunRequest, cwd: string, log: string): Call {
  const { stage, plugins, isolated } = request;
  const { offered, permissions } = toolAccess([...request.tools, ...stage.tools], stage.files);
  // Opening a skill takes a turn that the case did not ask for.
  const maxTurns = request.maxTurns + stage.tools.filter((tool) => !request.tools.includes(tool)).length;
  // A hook may read the transcript, so it is written, and removed with the session.
  const hasHooks = stage.programs.length > 0 || plugins.length > 0 || !isolated;
  return {
    prompt: request.prompt,
    timeoutSeconds: request.timeoutSeconds,
    args: [
      ...["--model", request.model, "--max-turns", String(maxTurns)],
      hasHooks ? "--include-hook-events" : "--no-session-persistence",
      ...plugins.flatMap((plugin) => ["--plugin-dir", plugin]),
      ...(request.sandboxNote ? ["--append-system-prompt", SANDBOX_NOTE] : []),
      ...(isolated ? [...ISOLATION_ARGS, "--permission-mode", "dontAsk", "--tools", offered.join(",")] : []),
    ],
    settings: { ...(isolated && isolationSettings(cwd)), permissions, hooks: witnessHooks(log) },
    env: isolated ? { CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: "1" } : {},
  };
}

async function ask(program: string, request: AskRequest, signal: AbortSignal): Promise<AskResult> {
  const { prompt, model, schema, timeoutSeconds } = request;
  const session = new Session();
  try {
    const { stream, failure } = await session.call(program, {
      // A question quotes other people's text, in which `/name` must not run a command, nor `@path` read a file.
      prompt: prompt.startsWith("/") ? ` ${prompt}` : prompt,
      env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
      args: [
        "--model",
        model,
        ...(schema ? ["--json-schema", JSON.stringify(schema)] : []),
        ...(request.maxUsd ? ["--max-budget-usd", `${request.maxUsd}`] : []),
        ...NO_HARNESS_ARGS,
      ],
      timeoutSeconds,
    }, signal);
    if (schema === undefined || failure !== null) return { ...stream.spend, text: stream.text, failure };
    const value = stream.result?.structured_output;
    return value === undefined
      ? { ...stream.spend, text: stream.text, failure: { reason: "the model gave no structured answer" } }
      : { ...stream.spend, text: JSON.stringify(value), failure: null };
  } finally {
    session.close();
  }
}
