// Headless Chromium, driven over its debugging protocol on loopback.
import { DELIMITER, join, toFileUrl } from "@std/path";
import { statOf } from "../../core/base/store/paths.ts";

/** Null when there is none on PATH. */
export const CHROMIUM: string | null = (Deno.env.get("PATH") ?? "").split(DELIMITER)
  .map((folder) => join(folder, "chromium")).find((path) => statOf(path)?.isFile) ?? null;

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--hide-scrollbars",
  "--remote-debugging-port=0",
  // Chromium does not start as root with its sandbox on.
  ...Deno.uid() === 0 ? ["--no-sandbox"] : [],
];

// deno-lint-ignore no-explicit-any
type Message = any;

async function pageAddress(profile: string): Promise<string> {
  const portFile = join(profile, "DevToolsActivePort");
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    if (!statOf(portFile)?.size) continue;
    const port = parseInt(Deno.readTextFileSync(portFile));
    const targets: Message[] = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json();
    const page = targets.find(({ type }) => type === "page");
    if (page) return page.webSocketDebuggerUrl;
  }
  throw new Error("Chromium did not start within a minute");
}

/** One tab. */
class Tab {
  /** Since the last `open`: every address that was asked for, and every error or policy violation. */
  requests: string[] = [];
  errors: string[] = [];
  readonly #waiting = new Map<number | string, (message: Message) => void>();
  #sent = 0;

  constructor(private readonly socket: WebSocket) {
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      const { id, method, params } = message;
      if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
      if (method === "Runtime.exceptionThrown" || method === "Log.entryAdded") this.errors.push(JSON.stringify(params));
      this.#waiting.get(id ?? method)?.(message);
    };
  }

  async send(method: string, params: object = {}): Promise<Message> {
    const id = ++this.#sent;
    this.socket.send(JSON.stringify({ id, method, params }));
    const { error, result } = await new Promise<Message>((resolve) => this.#waiting.set(id, resolve));
    if (error || result.exceptionDetails) throw new Error(`${method}: ${JSON.stringify(error ?? result)}`);
    return result;
  }

  async open(path: string, { width = 1280, height = 720, scheme = "light" } = {}): Promise<void> {
    for (const domain of ["Page", "Network", "Runtime", "Log"]) await this.send(`${domain}.enable`);
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
    await this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
    [this.requests, this.errors] = [[], []];
    const loaded = new Promise((resolve) => this.#waiting.set("Page.loadEventFired", resolve));
    await this.send("Page.navigate", { url: toFileUrl(path).href });
    await loaded;
  }

  async evaluate(expression: string): Promise<Message> {
    return (await this.send("Runtime.evaluate", { expression, returnByValue: true })).result.value;
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
      // Chromium scrolls by the code of a key, not by its name.
      const windowsVirtualKeyCode = key === "PageDown" ? 34 : undefined;
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text, windowsVirtualKeyCode });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }

  async screenshot(path: string): Promise<void> {
    const { data } = await this.send("Page.captureScreenshot");
    Deno.writeFileSync(path, Uint8Array.from(atob(data), (character) => character.charCodeAt(0)));
  }
}

/** Does the work in a browser of its own, whose files go under `scratch`. */
export async function withTab(scratch: string, work: (tab: Tab) => Promise<void>): Promise<void> {
  const profile = Deno.makeTempDirSync({ dir: scratch });
  const args = [...FLAGS, `--user-data-dir=${profile}`, "about:blank"];
  // Its helpers inherit the pipe, so the end of the output means that none of them still writes to the profile.
  const child = new Deno.Command(CHROMIUM!, { args, env: { HOME: profile }, stdout: "null", stderr: "piped" }).spawn();
  const ended = child.output();
  try {
    const socket = new WebSocket(await pageAddress(profile));
    await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
    await work(new Tab(socket)).finally(() => socket.close());
  } finally {
    child.kill();
    await ended;
  }
}
