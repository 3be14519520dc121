// What the stand-ins for the hosts' APIs share: a script of replies, served on loopback.
import { dirname, join } from "@std/path";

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

export type Block = Record<string, unknown>;

/** A tool by its name, a `shell` line for the host's own shell tool, or a `patch` for Codex. */
export type Call = { tool?: string; input?: unknown; shell?: string; patch?: string; namespace?: string };

/** A final text, or an object that holds text, tool calls, raw blocks, an HTTP error or a refusal to answer. */
export type Reply = string | ReplyFields;

export interface ReplyFields extends Call {
  /** A list is several blocks, messages or chunks. */
  text?: string | string[];
  tools?: Call[];
  content?: Block[];
  stopReason?: string;
  usage?: Record<string, number>;
  model?: string;
  /** An HTTP error, with an optional `message`. Any reply may have `headers`. */
  status?: number;
  message?: string;
  /** For Codex and Gemini, more fields of the error. With no `status`, Codex gets it inside the stream. */
  error?: Block;
  headers?: Record<string, string>;
  /** Never answers. */
  hang?: boolean;
}

type Step = Reply | ((request: MockRequest) => Reply | Promise<Reply>);

/** With a list, turn k of every conversation gets step k, and the last step repeats. */
export type Script = Step | Step[];

export interface Mock extends AsyncDisposable {
  url: string;
  requests: MockRequest[];
  /** `METHOD path` of every request that was not part of a conversation. */
  others: string[];
  /** Serves on a Unix socket too, for a client in another network namespace, and gives its path. */
  socket(): string;
}

/** One API's wire format. */
export interface Api {
  /** Whether a POST to this path is a turn of a conversation. */
  takes(path: string): boolean;
  /** Answers a POST that the client makes for its own ends. */
  aside?(path: string, http: Request): Promise<Response | null>;
  describe(body: MockRequest["body"], n: number, http: Request): MockRequest;
  answer(reply: ReplyFields, request: MockRequest): Response;
  failure(reply: ReplyFields): Response;
}

export const DUMMY_KEY = "dummy-key-for-the-mock";

export function callsOf(reply: ReplyFields): Call[] {
  return reply.tools ?? (reply.tool || reply.shell || reply.patch ? [reply] : []);
}

export function serveScript(script: Script, api: Api): Promise<Mock> {
  const steps = [script].flat();
  const [requests, others]: [MockRequest[], string[]] = [[], []];
  const closing = Promise.withResolvers<void>();

  async function handle(http: Request): Promise<Response> {
    const path = http.method === "CONNECT" ? http.url : new URL(http.url).pathname;
    if (http.method !== "POST" || !api.takes(path)) {
      others.push(`${http.method} ${path}`);
      // 426 makes a client give up WebSockets at once.
      return http.method === "POST" && await api.aside?.(path, http) ||
        api.failure({ status: http.headers.get("upgrade") === "websocket" ? 426 : 404 });
    }
    const request = api.describe(await http.json(), requests.length + 1, http);
    requests.push(request);
    const step = steps[Math.min(request.turn, steps.length - 1)]!;
    const chosen = typeof step === "function" ? await step(request) : step;
    const reply = typeof chosen === "string" ? { text: chosen } : chosen;
    if (reply.hang) await closing.promise;
    return reply.status ? api.failure(reply) : api.answer(reply, request);
  }

  const options = {
    onListen: (): void => {},
    // The client would retry a 500, and hide a broken script behind a timeout.
    onError: (error: unknown): Response => api.failure({ status: 400, message: `the mock's script failed: ${error}` }),
  };
  const server = Deno.serve({ ...options, hostname: "127.0.0.1", port: 0 }, handle);
  let local: Deno.HttpServer<Deno.UnixAddr> | undefined;
  return Promise.resolve({
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    others,
    socket(): string {
      local ??= Deno.serve({ ...options, path: join(Deno.makeTempDirSync({ prefix: "mock-" }), "api") }, handle);
      return local.addr.path;
    },
    async [Symbol.asyncDispose](): Promise<void> {
      closing.resolve();
      await Promise.all([server.shutdown(), local?.shutdown()]);
      if (local) Deno.removeSync(dirname(local.addr.path), { recursive: true });
    },
  });
}
