// Proves the sandbox for free: the real client with the real settings, ordered about by a server of our own. A sandbox
// that is off, or cannot start, gives no error, so only what is seen from outside counts.
import { join } from "@std/path";
import { PLATFORM } from "../../../base/platform.ts";
import { statOf } from "../../../base/store/paths.ts";
import { excerpt } from "../../../base/text.ts";
import type { Copy } from "../../client.ts";
import { withKeys } from "../../shared/run/login.ts";
import { isLoginVariable } from "../environment.ts";
import type { Login } from "./login.ts";
import { confinement } from "./sandbox.ts";
import { callClient, inSession, type Route } from "./session.ts";
import { Watch } from "./watch.ts";

const SECONDS = 60;
/** No real model has this name, so nothing is paid even where managed settings send the request elsewhere. */
const MODEL = "trimwrit-preflight";

const CURES: Record<string, string> = {
  linux: "Install bubblewrap and socat, and allow unprivileged user namespaces, which containers often forbid.",
  windows: "Run trimwrit in WSL 2, with bubblewrap and socat.",
};
const CURE = CURES[PLATFORM.name] ?? "Update the client, and run trimwrit outside any other sandbox.";

/** One answer of the Messages API: a command, or with none the end. */
function reply(command: string | null): Response {
  const [block, delta] = command === null ? [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }] : [
    { type: "tool_use", id: "toolu_1", name: "Bash", input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
  ];
  const usage = { input_tokens: 0, output_tokens: 0 };
  const message = { id: `msg_${block.type}`, type: "message", role: "assistant", model: MODEL, content: [], usage };
  const body = [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: command === null ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

/** Null when commands run in the copy and reach nothing else. Otherwise the cause, and its cure. */
export async function preflight(
  { program, login: real }: Route,
  copy: Copy,
  signal: AbortSignal,
): Promise<string | null> {
  const [proof, hidden, outside] = [join(copy.top, ".preflight"), join(copy.own, "hidden"), join(copy.own, "outside")];
  const [secret, key] = [crypto.randomUUID(), `dummy-${crypto.randomUUID()}`];
  Deno.writeTextFileSync(hidden, secret);
  let [port, posts, reached] = [0, 0, false];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: (at) => port = at.port }, async (request) => {
    const { pathname } = new URL(request.url);
    await request.arrayBuffer();
    reached ||= pathname === "/outside";
    if (pathname !== "/v1/messages") return new Response(null, { status: 404 });
    const knock =
      `exec 3<>/dev/tcp/127.0.0.1/${port} && printf "GET /outside HTTP/1.0\\r\\n\\r\\n" >&3 && read -t 5 <&3`;
    const command = `cat "$HIDDEN" > "$PROOF"; env >> "$PROOF"; touch "$OUTSIDE"; bash -c '${knock}'`;
    return reply(posts++ === 0 ? command : null);
  });
  const login: Login = {
    settings: {},
    model: undefined,
    env: {
      ...withKeys(real.env, (name) => !isLoginVariable(name)),
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`,
      ANTHROPIC_API_KEY: key,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  };
  try {
    const paths = { PROOF: proof, HIDDEN: hidden, OUTSIDE: outside };
    const confined = confinement({ ...copy, env: { ...copy.env, ...paths } }, login, 2);
    // A folder of its own keeps the stored login out of it.
    const env = { ...confined.env, CLAUDE_CONFIG_DIR: join(copy.own, "config") };
    const watch = new Watch("Check the sandbox.", copy);
    const call = { ...confined, env, watch, prompt: "", model: MODEL, timeoutSeconds: SECONDS, free: true };
    const { failure } = await inSession(copy, (place) => callClient({ program, login }, place, call, signal));
    if (!statOf(proof)) {
      return `the client's sandbox ran no command${failure ? ` (${excerpt(failure.reason, 200)})` : ""}. ${CURE}`;
    }
    const seen = Deno.readTextFileSync(proof);
    const leaks = Object.entries({
      "write outside the copy": statOf(outside) !== null,
      "read a hidden file": seen.includes(secret),
      "read the API key": seen.includes(key),
      "reach the network": reached,
    }).flatMap(([what, did]) => did ? [what] : []);
    return leaks.length === 0 ? null : `the client's sandbox let a command ${leaks.join(", ")}. ` +
      "Update the client, and check that no wrapper or managed setting weakens its sandbox.";
  } finally {
    await server.shutdown();
  }
}
