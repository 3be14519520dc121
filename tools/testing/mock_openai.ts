// A scriptable stand-in for the Responses API, and the real Codex CLI set up to talk to it.
import { CODEX } from "./client.ts";
import { addConfinedProgram, proxyVariables } from "./loopback.ts";
import {
  type Block,
  type Call,
  callsOf,
  DUMMY_KEY,
  type Mock,
  type MockRequest,
  type ReplyFields,
  type Script,
  serveScript,
} from "./mock_server.ts";
import type { Sandbox } from "./sandbox.ts";

/** A turn is a request of one thread. This API marks no tool result as an error. Use it with `await using`. */
export function startOpenAiMock(script: Script = "ok"): Promise<Mock> {
  const turns = new Map<string, number>();
  return serveScript(script, {
    takes: (path) => path.endsWith("/responses"),
    describe(body, n, { headers }): MockRequest {
      const thread = body.client_metadata?.thread_id ?? body.prompt_cache_key;
      const turn = turns.get(thread) ?? 0;
      turns.set(thread, turn + 1);
      const items: Block[] = body.input ?? [];
      const since = items.slice(
        items.findLastIndex(({ role, type }) => role === "assistant" || /_call$/.test(`${type}`)) + 1,
      );
      return {
        body,
        n,
        turn,
        text: textOf([body.instructions, items]),
        last: textOf(since),
        results: since.filter(({ type }) => /_call_output$/.test(`${type}`)).map((item) => ({
          text: textOf(item),
          isError: false,
        })),
        tools: [body, ...items].flatMap(toolsIn),
        model: body.model,
        credential: headers.get("authorization")?.replace("Bearer ", "") ?? null,
      };
    },
    answer,
    failure: ({ status, message = `mock error ${status}`, error, headers }) =>
      Response.json({ error: { message, ...error } }, { status, headers }),
  });
}

function toolsIn({ tools = [] }: Block): string[] {
  return (tools as Block[]).flatMap((tool) => tool.tools ? toolsIn(tool) : `${tool.name ?? tool.type}`);
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join("\n");
  if (!value || typeof value === "string") return `${value ?? ""}`;
  const { text, content, output, arguments: given, input } = value as Block;
  return textOf(text ?? content ?? output ?? given ?? input);
}

/** Most models are offered no shell or patch tool, only `exec`, whose script calls them. */
function asOffered(call: Call, offered: string[]): Call {
  if (call.tool) return call;
  const [tool, input] = call.patch
    ? ["apply_patch", call.patch]
    : ["exec_command", { cmd: call.shell, ...call.input as Block }];
  if (!offered.includes("exec") || offered.includes("exec_command")) return { tool, input };
  return { tool: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}));` };
}

function itemsOf(reply: ReplyFields, { n, tools }: MockRequest): Block[] {
  const calls = callsOf(reply).map((call) => asOffered(call, tools)).map(({ tool, input = {}, namespace }, i) => ({
    call_id: `call_mock_${n}_${i}`,
    name: tool,
    namespace,
    ...typeof input === "string"
      ? { type: "custom_tool_call", input }
      : { type: "function_call", arguments: JSON.stringify(input) },
  }));
  const messages = [reply.text ?? []].flat().map((text, i) => ({
    id: `msg_mock_${n}_${i}`,
    type: "message",
    role: "assistant",
    phase: calls.length > 0 ? "commentary" : "final_answer",
    content: [{ type: "output_text", text }],
  }));
  return [...messages, ...calls];
}

function answer(reply: ReplyFields, request: MockRequest): Response {
  const id = `resp_mock_${request.n}`;
  const { input_tokens = 100, output_tokens = 20, cached_tokens = 0, reasoning_tokens = 0 } = reply.usage ?? {};
  const usage = {
    input_tokens,
    output_tokens,
    total_tokens: input_tokens + output_tokens,
    input_tokens_details: { cached_tokens },
    output_tokens_details: { reasoning_tokens },
  };
  const events = [
    { type: "response.created", response: { id } },
    ...(reply.content ?? itemsOf(reply, request)).map((item, output_index) => ({
      type: "response.output_item.done",
      output_index,
      item,
    })),
    reply.error
      ? { type: "response.failed", response: { id, error: reply.error } }
      : { type: "response.completed", response: { id, usage } },
  ];
  const stream = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(stream, { headers: { ...reply.headers, "content-type": "text/event-stream" } });
}

/** Lines of config.toml, each also fit for `-c`, that choose the mock and switch off retries and other traffic. */
export function offlineSettings({ url }: Mock): string[] {
  const provider = `name="mock",base_url="${url}/v1",env_key="OPENAI_API_KEY",wire_api="responses"`;
  return [
    'model_provider="mock"',
    `model_providers.mock={${provider},request_max_retries=0,stream_max_retries=0}`,
    `chatgpt_base_url="${url}/backend-api/"`,
    'otel={exporter="none",trace_exporter="none",metrics_exporter="none"}',
    ...["check_for_update_on_startup", "analytics.enabled", "feedback.enabled"].map((key) => `${key}=false`),
    ...["apps", "plugins", "remote_plugin", "daemon_auto_start", "unbounded_connection_retries"].map((key) =>
      `features.${key}=false`
    ),
  ];
}

/** Writes the user's config.toml, with `config` at its end, and gives the variables to add to the sandbox's. */
export function offlineEnv(sandbox: Sandbox, mock: Mock, config = ""): Record<string, string> {
  sandbox.write({ "~/.codex/config.toml": [...offlineSettings(mock), config, ""].join("\n") });
  return { OPENAI_API_KEY: DUMMY_KEY, ...proxyVariables(mock) };
}

/** Puts the real client on the sandbox's PATH as `codex`, where it can reach the mock and nothing else. */
export function useCodex(sandbox: Sandbox, mock: Mock, config = ""): void {
  Object.assign(sandbox.env, offlineEnv(sandbox, mock, config));
  addConfinedProgram(sandbox, mock, "codex", [CODEX]);
}
