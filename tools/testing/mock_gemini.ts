// A scriptable stand-in for the Gemini API, and the real Gemini CLI set up to talk to it.
import { outputOf } from "../../core/base/process/quick.ts";
import { isRecord } from "../../core/host/event.ts";
import { GEMINI } from "./client.ts";
import { addConfinedProgram, proxyVariables } from "./loopback.ts";
import {
  type Block,
  callsOf,
  DUMMY_KEY,
  type Mock,
  type MockRequest,
  type ReplyFields,
  type Script,
  serveScript,
} from "./mock_server.ts";
import type { Sandbox } from "./sandbox.ts";

const STATUS_NAMES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

/** The client's own questions, such as which model to use, get the least answer that fits. Use it with `await using`. */
export function startGeminiMock(script: Script = "ok"): Promise<Mock> {
  return serveScript(script, {
    takes: (path) => path.endsWith(":streamGenerateContent"),
    aside,
    describe,
    answer,
    failure: ({ status = 500, message = `mock error ${status}`, error, headers }) =>
      Response.json({ error: { code: status, status: STATUS_NAMES[status] ?? "INTERNAL", message, ...error } }, {
        status,
        headers,
      }),
  });
}

async function aside(path: string, http: Request): Promise<Response | null> {
  if (path.endsWith(":countTokens")) return Response.json({ totalTokens: Math.ceil((await http.text()).length / 4) });
  if (!path.endsWith(":generateContent")) return null;
  const config = (await http.json()).generationConfig ?? {};
  const schema = config.responseJsonSchema ?? config.responseSchema;
  const parts = [{ text: schema ? JSON.stringify(leastFor(schema)) : "A summary." }];
  return Response.json({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] });
}

function leastFor({ type, enum: choices, properties = {} }: Block): unknown {
  const fields = Object.entries(properties as Record<string, Block>).map(([key, inner]) => [key, leastFor(inner)]);
  const least: Block = { object: Object.fromEntries(fields), array: [], boolean: false, integer: 1, number: 0 };
  return Array.isArray(choices) ? choices[0] : least[`${type}`.toLowerCase()] ?? "mock";
}

function describe(body: MockRequest["body"], n: number, { url, headers }: Request): MockRequest {
  const contents: { role: string; parts?: { functionResponse?: { response: Block } }[] }[] = body.contents ?? [];
  const since = contents.slice(contents.findLastIndex(({ role }) => role === "model") + 1);
  return {
    body,
    n,
    turn: contents.filter(({ role }) => role === "model").length,
    text: textOf([body.systemInstruction, contents]),
    last: textOf(since),
    results: since.flatMap(({ parts = [] }) => parts).flatMap(({ functionResponse: result }) =>
      result ? [{ text: textOf(result), isError: "error" in result.response }] : []
    ),
    tools: (body.tools ?? []).flatMap((tool: Block) => tool.functionDeclarations ?? []).map(({ name }: Block) => name),
    model: /models\/([^/:]+):/.exec(url)?.[1] ?? "",
    credential: headers.get("x-goog-api-key"),
  };
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join("\n");
  if (!isRecord(value)) return `${value ?? ""}`;
  if (isRecord(value.functionCall)) return JSON.stringify(value.functionCall.args);
  return textOf(value.text ?? value.parts ?? value.functionResponse ?? value.response ?? value.output ?? value.error);
}

function answer(reply: ReplyFields, { model }: MockRequest): Response {
  const parts = reply.content ?? [
    ...[reply.text ?? []].flat().map((text) => ({ text })),
    ...callsOf(reply).map(({ tool = "run_shell_command", shell, input }) => (
      { functionCall: { name: tool, args: { command: shell, ...input as Block } } }
    )),
  ];
  const { input_tokens = 100, output_tokens = 20, cached_tokens = 0, reasoning_tokens = 0 } = reply.usage ?? {};
  const usageMetadata = {
    promptTokenCount: input_tokens,
    cachedContentTokenCount: cached_tokens,
    candidatesTokenCount: output_tokens,
    thoughtsTokenCount: reasoning_tokens,
    totalTokenCount: input_tokens + output_tokens + reasoning_tokens,
  };
  const chunk = (parts: Block[], finishReason?: string): Block => ({
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
    modelVersion: reply.model ?? model,
  });
  const chunks = [
    ...parts.slice(0, -1).map((part) => chunk([part])),
    { ...chunk(parts.slice(-1), reply.stopReason ?? "STOP"), usageMetadata },
  ];
  const stream = chunks.map((one) => `data: ${JSON.stringify(one)}\n\n`).join("");
  return new Response(stream, { headers: { ...reply.headers, "content-type": "text/event-stream" } });
}

/** The user's settings that choose the API key, and switch off retries and other traffic. */
export const OFFLINE_SETTINGS: Record<string, Block> = {
  security: { auth: { selectedType: "gemini-api-key" } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  advanced: { autoConfigureMemory: false },
  tools: { useRipgrep: false },
};

/** Writes the user's settings, adding each section of `more`, and gives the variables to add to the sandbox's. */
export function offlineEnv(sandbox: Sandbox, mock: Mock, more: Record<string, Block> = {}): Record<string, string> {
  const settings = { ...OFFLINE_SETTINGS };
  for (const [section, values] of Object.entries(more)) settings[section] = { ...settings[section], ...values };
  sandbox.write({ "~/.gemini/settings.json": JSON.stringify(settings, null, 2) });
  return {
    GOOGLE_GEMINI_BASE_URL: mock.url,
    GEMINI_API_KEY: DUMMY_KEY,
    GEMINI_CLI_NO_RELAUNCH: "true",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    ...proxyVariables(mock),
  };
}

/** The client ends before collecting garbage or optimising its code could pay. */
const SHORT_RUN = ["--min-semi-space-size=32", "--initial-old-space-size=1024", "--no-opt"];

/** Puts the real client on the sandbox's PATH as `gemini`, where it can reach the mock and nothing else. */
export function useGemini(sandbox: Sandbox, mock: Mock, settings: Record<string, Block> = {}): void {
  Object.assign(sandbox.env, offlineEnv(sandbox, mock, settings));
  const node = outputOf(["node", "-p", "process.execPath"], { PATH: Deno.env.get("PATH") ?? "" })?.trim() ?? "node";
  addConfinedProgram(sandbox, mock, "gemini", [node, ...SHORT_RUN, GEMINI]);
}
