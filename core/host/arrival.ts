import { join } from "@std/path";
import { excerpt } from "../base/text.ts";
import type { Arrival } from "./client.ts";
import type { Stream, StreamEvent } from "./stream.ts";

/** A program that reads to the end of its input before it prints is no client, and must not wait for ever. */
const SILENCE_MS = 30_000;

/** What one run showed. */
interface Witness {
  prompt: string;
  stream: Stream;
  cwd: string;
}

/**
 * The client's input in `stream-json`: the prompt, after a request to be called back for each rule file that loads. A
 * callback needs no process, runs where hooks are switched off, and says nothing to the model.
 */
export class WitnessInput {
  #input: ReadableStreamDefaultController<Uint8Array> | null = null;
  readonly #silence = setTimeout(() => this.close(), SILENCE_MS);
  readonly stream: ReadableStream<Uint8Array> = new ReadableStream({
    start: (controller) => void (this.#input = controller),
    cancel: () => void (this.#input = null),
  });

  constructor(prompt: string) {
    const hooks = { InstructionsLoaded: [{ hookCallbackIds: ["loaded"] }] };
    this.#send({ type: "control_request", request_id: "witness", request: { subtype: "initialize", hooks } });
    this.#send({ type: "user", message: { role: "user", content: prompt } });
  }

  hear({ type, request_id, request }: StreamEvent): void {
    clearTimeout(this.#silence);
    if (type === "result") this.close();
    if (type !== "control_request") return;
    const response = request?.subtype === "hook_callback"
      ? { subtype: "success", response: {} }
      : { subtype: "error", error: "nobody is here to answer" };
    this.#send({ type: "control_response", response: { ...response, request_id } });
  }

  close(): void {
    clearTimeout(this.#silence);
    this.#input?.close();
    this.#input = null;
  }

  #send(message: object): void {
    this.#input?.enqueue(new TextEncoder().encode(`${JSON.stringify(message)}\n`));
  }
}

/** Why a run says nothing about its rule, or null when everything expected reached the model. */
export function missedArrival(arrivals: readonly Arrival[], witness: Witness): string | null {
  const loaded = new Set(witness.stream.events.map(({ request }) => request?.input?.file_path?.normalize()));
  for (const arrival of arrivals) {
    const cause = arrival.kind === "skill"
      ? missedSkill(arrival, witness)
      : arrival.kind === "hook"
      ? missedHook(arrival, witness.stream)
      : !loaded.has(join(witness.cwd, arrival.path).normalize()) && `the client did not load ${arrival.source}`;
    if (cause) return `the rule did not reach the model: ${cause}`;
  }
  const [pluginError] = witness.stream.init?.plugin_errors ?? [];
  if (pluginError === undefined) return null;
  return `the rule did not reach the model: a plugin did not load: ${excerpt(JSON.stringify(pluginError), 200)}`;
}

function missedSkill({ name, hasBody }: Arrival & { kind: "skill" }, { prompt, stream }: Witness): string | null {
  const typed = prompt.split(/\s/, 1)[0] === `/${name}`;
  const called = stream.events.some(({ tool_use_result: used }) => used?.success && used.commandName === name);
  if (called) return null;
  if (!stream.init?.skills?.includes(name)) return `the client did not list the skill ${name}`;
  return typed || !hasBody ? null : `the model did not open the skill ${name}`;
}

function missedHook({ source, events }: Arrival & { kind: "hook" }, stream: Stream): string | null {
  const answers = stream.events.filter((e) => e.subtype === "hook_response" && events.includes(e.hook_event ?? ""));
  if (answers.length === 0) return `no ${events.join(" or ")} hook of ${source} ran`;
  // Exit 2 is how a hook refuses. After any other failure the client carries on as if there were no hook.
  const broken = answers.find(({ outcome, exit_code }) => outcome !== "success" && exit_code !== 2);
  return broken ? `a ${broken.hook_event} hook failed: ${excerpt(broken.output || `${broken.outcome}`, 160)}` : null;
}
