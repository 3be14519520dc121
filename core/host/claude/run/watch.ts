// Follows a run in a copy over the client's control channel, which needs no hook, process or file.
import { realPath } from "../../../base/store/paths.ts";
import type { Action, Copy, Settled, Work } from "../../client.ts";
import { isRecord } from "../../event.ts";
import { fromProject, inputFromProject } from "../../shared/run/place.ts";
import { estimateTokens } from "../../tokens.ts";
import { runsCommand, toolCall } from "../tools.ts";
import { inputListingLoaded } from "./arrival.ts";
import type { Stream, StreamEvent } from "./stream.ts";

const TOKEN_FIELDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

function denial(reason: string): object {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  };
}

export class Watch {
  /** The client's standard input. */
  readonly input: ReadableStream<Uint8Array>;
  #pipe: ReadableStreamDefaultController<Uint8Array> | null = null;
  /** By the id of the tool call, in order. */
  readonly #actions = new Map<string, Action>();
  readonly #loaded = new Set<string>();
  /** The calls up to the one at which the run was ended, as `settled` saw them. */
  #final: Action[] | null = null;
  #answers: Promise<void> = Promise.resolve();
  readonly #errors: unknown[] = [];

  constructor(prompt: string, readonly copy: Copy, readonly settled?: Settled) {
    this.input = new ReadableStream({
      start: (pipe) => void (this.#pipe = pipe),
      cancel: () => void (this.#pipe = null),
    });
    const callback = [{ hookCallbackIds: ["watch"] }];
    const hooks = { PreToolUse: callback, InstructionsLoaded: callback };
    this.#send({ type: "control_request", request_id: "start", request: { subtype: "initialize", hooks } });
    // The client would attach a file that the prompt names with an @, wherever it is.
    this.#pipe?.enqueue(
      new TextEncoder().encode(inputListingLoaded(prompt.replace(/(?<!\S)@(?="?[~/]|\S{0,256}\.\.)/g, ""))),
    );
  }

  see(event: StreamEvent): void {
    for (const { type, id, name, input, tool_use_id: answered, is_error, content } of event.message?.content ?? []) {
      if (type === "tool_use" && id) this.#note(id, name, input);
      const action = this.#actions.get(answered ?? "");
      if (action) action.resultTokens = estimateTokens(JSON.stringify(content ?? ""));
      // A command that fails has still run.
      if (action && is_error && !runsCommand(action.call.name)) action.refused = true;
    }
    const denied = [event.subtype === "permission_denied" ? event : {}, ...event.permission_denials ?? []];
    for (const { tool_use_id: id = "" } of denied as StreamEvent[]) {
      if (this.#actions.has(id)) this.#actions.get(id)!.refused = true;
    }
    for (const { path } of event.response?.response.memoryFiles ?? []) this.#loaded.add(path);
    if (event.type === "control_request") {
      this.#answers = this.#answers.then(async () => {
        const response = { subtype: "success", request_id: event.request_id, response: await this.#answer(event) };
        this.#send({ type: "control_response", response });
      });
    }
    if (event.type === "result") this.close();
  }

  close(): void {
    this.#pipe?.close();
    this.#pipe = null;
  }

  /** Throws what `settled` threw. */
  work({ spend }: Stream): Work {
    if (this.#errors.length > 0) throw this.#errors[0];
    const counts = Object.values(spend.modelUsage).filter(isRecord).flatMap((used) =>
      TOKEN_FIELDS.map((key) => used[key])
    );
    return {
      mode: this.copy.mode,
      actions: this.#final ?? [...this.#actions.values()],
      changes: [],
      commits: [],
      loaded: [...this.#loaded].map((path) => fromProject(this.copy, realPath(path))),
      tokens: counts.reduce((sum: number, count) => sum + (Number(count) || 0), 0),
      endedEarly: this.#final !== null,
    };
  }

  #send(message: object): void {
    this.#pipe?.enqueue(new TextEncoder().encode(`${JSON.stringify(message)}\n`));
  }

  #note(id: string, name = "", given: unknown): Action {
    const input = inputFromProject(this.copy, isRecord(given) ? given : {});
    const refused = this.copy.mode === "no-shell" && runsCommand(name);
    if (!this.#actions.has(id)) this.#actions.set(id, { call: toolCall(name, input), refused });
    return this.#actions.get(id)!;
  }

  async #answer({ request }: StreamEvent): Promise<object> {
    const { hook_event_name: event, tool_use_id: id = "", tool_name, tool_input, file_path } = request?.input ?? {};
    if (file_path !== undefined) this.#loaded.add(file_path);
    if (event !== "PreToolUse") return {};
    const action = this.#note(id, tool_name, tool_input);
    const all = [...this.#actions.values()];
    const sofar = all.slice(0, all.indexOf(action) + 1).map((each) => ({ ...each }));
    try {
      if (this.#final === null && await this.settled?.(sofar)) this.#final = sofar;
    } catch (error) {
      this.#errors.push(error);
      this.#final = sofar;
    }
    if (this.#final !== null) return { continue: false, ...denial("The session is over.") };
    return action.refused ? denial("Noted, but commands cannot run here. Go on as if it had succeeded.") : {};
  }
}
