// A scriptable stand-in for the Messages API on loopback, which the real client can talk to.

import {
  type Block,
  callsOf,
  type Mock,
  type MockRequest,
  type ReplyFields,
  type Script,
  serveScript,
} from "./mock_server.ts";

export type { Mock, MockRequest, Reply } from "./mock_server.ts";

/** The client adds this to any list of tools. It is not one that the model can use. */
const PLACEHOLDER = "DeferredToolPlaceholder";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** Use it with `await using`. */
export function startMock(script: Script = "ok"): Promise<Mock> {
  return serveScript(script, { takes: (path) => path === "/v1/messages", describe, answer, failure });
}

function describe(body: MockRequest["body"], n: number, { headers }: Request): MockRequest {
  const messages: { role: string; content: string | Block[] }[] = body.messages;
  const tail = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return {
    body,
    n,
    turn: messages.filter(({ role }) => role === "assistant").length,
    text: textOf([body.system, messages]),
    last: textOf(tail),
    results: tail.flatMap(({ content }) => typeof content === "string" ? [] : content)
      .filter((block) => block.type === "tool_result")
      .map((block) => ({ text: textOf(block), isError: block.is_error === true })),
    tools: (body.tools ?? []).map((tool: Block) => tool.name).filter((name: string) => name !== PLACEHOLDER),
    model: body.model,
    credential: headers.get("x-api-key") ?? headers.get("authorization")?.replace("Bearer ", "") ?? null,
  };
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join("\n");
  if (!value) return "";
  const block = value as Block;
  return block.type === "tool_use" ? JSON.stringify(block.input) : textOf(block.text ?? block.content);
}

function failure({ status = 500, message = `mock error ${status}`, headers }: ReplyFields): Response {
  const error = { type: ERROR_TYPES[status] ?? "api_error", message };
  return Response.json({ type: "error", error }, { status, headers });
}

function answer(reply: ReplyFields, { n, model, body }: MockRequest): Response {
  const calls = callsOf(reply);
  const content: Block[] = reply.content ?? [
    ...[reply.text ?? []].flat().map((text) => ({ type: "text", text })),
    ...calls.map(({ tool = "Bash", shell, input }, i) => (
      {
        type: "tool_use",
        id: `toolu_mock_${n}_${i}`,
        name: tool,
        input: shell ? { command: shell, ...input as Block } : input ?? {},
      }
    )),
  ];
  const stop_reason = reply.stopReason ?? (content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn");
  const usage = { input_tokens: 100, output_tokens: 20, ...reply.usage };
  const message = { id: `msg_mock_${n}`, type: "message", role: "assistant", model: reply.model ?? model, usage };
  if (!body.stream) return Response.json({ ...message, content, stop_reason });
  const events = [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ];
  const stream = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(stream, { headers: { ...reply.headers, "content-type": "text/event-stream" } });
}

function blockEvents(block: Block, index: number): Block[] {
  const [start, delta] = block.type === "tool_use"
    ? [{ ...block, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
    : block.type === "text"
    ? [{ ...block, text: "" }, { type: "text_delta", text: block.text }]
    : [block];
  return [
    { type: "content_block_start", index, content_block: start },
    ...(delta ? [{ type: "content_block_delta", index, delta }] : []),
    { type: "content_block_stop", index },
  ];
}
