// A scriptable stand-in for the Messages API on loopback, which the real client can talk to.

/** One request of the client, as a reply function and `mock.requests` see it. */
export interface MockRequest {
  // deno-lint-ignore no-explicit-any
  body: any;
  /** Counts the mock's requests from 1. */
  n: number;
  /** How many answers the conversation already holds. */
  turn: number;
  /** The system prompt and every message, flattened. */
  text: string;
  /** The text since the last answer. */
  last: string;
  /** The tool results since the last answer. */
  results: { text: string; isError: boolean }[];
  /** The names of the tools on offer. */
  tools: string[];
  model: string;
  /** The API key or the bearer token. */
  credential: string | null;
}

type Block = Record<string, unknown>;
type Call = { tool: string; input?: unknown };

/** A final text, or an object that holds text, tool calls, raw blocks, an HTTP error or a refusal to answer. */
export type Reply = string | ReplyFields;

interface ReplyFields extends Partial<Call> {
  text?: string;
  tools?: Call[];
  content?: Block[];
  stopReason?: string;
  usage?: Record<string, number>;
  model?: string;
  /** An HTTP error, with an optional `message`. Any reply may have `headers`. */
  status?: number;
  message?: string;
  headers?: Record<string, string>;
  /** Never answers. */
  hang?: boolean;
}

type Step = Reply | ((request: MockRequest) => Reply | Promise<Reply>);

export interface Mock extends AsyncDisposable {
  url: string;
  requests: MockRequest[];
}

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

/** With a list, turn k of every conversation gets step k, and the last step repeats. Use it with `await using`. */
export function startMock(script: Step | Step[] = "ok"): Promise<Mock> {
  const steps = [script].flat();
  const requests: MockRequest[] = [];
  const closing = Promise.withResolvers<void>();

  async function handle(http: Request): Promise<Response> {
    if (http.method !== "POST" || new URL(http.url).pathname !== "/v1/messages") return failure({ status: 404 });
    const request = describe(await http.json(), requests.length + 1, http.headers);
    requests.push(request);
    const step = steps[Math.min(request.turn, steps.length - 1)]!;
    const chosen = typeof step === "function" ? await step(request) : step;
    const reply = typeof chosen === "string" ? { text: chosen } : chosen;
    if (reply.hang) await closing.promise;
    return reply.status ? failure(reply) : answer(reply, request);
  }

  const server = Deno.serve({
    hostname: "127.0.0.1",
    port: 0,
    onListen: () => {},
    // The client would retry a 500, and hide a broken script behind a timeout.
    onError: (error) => failure({ status: 400, message: `the mock's script failed: ${error}` }),
  }, handle);
  return Promise.resolve({
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    [Symbol.asyncDispose]: () => {
      closing.resolve();
      return server.shutdown();
    },
  });
}

function describe(body: MockRequest["body"], n: number, headers: Headers): MockRequest {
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
  const calls = reply.tools ?? (reply.tool ? [reply] : []);
  const content: Block[] = reply.content ?? [
    ...(reply.text === undefined ? [] : [{ type: "text", text: reply.text }]),
    ...calls.map(({ tool, input = {} }, i) => ({ type: "tool_use", id: `toolu_mock_${n}_${i}`, name: tool, input })),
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
