import { dirname } from "@std/path";
import { Buffer } from "node:buffer";
import { writeAll } from "../../../core/base/store/files.ts";
import type { Dice } from "./dice.ts";

interface Common {
  isSidechain: boolean;
  cwd: string;
  sessionId: string;
  agentId?: string;
}

/** Writes records in the client's shapes, and adds to the totals. */
export class SessionFile {
  readonly #file: Deno.FsFile;
  #parentUuid: string | null = null;

  constructor(
    readonly path: string,
    readonly common: Common,
    readonly dice: Dice,
    readonly totals: { bytes: number; toolCalls: number },
  ) {
    Deno.mkdirSync(dirname(path), { recursive: true });
    this.#file = Deno.createSync(path);
  }

  line(text: string): void {
    writeAll(this.#file, `${text}\n`);
    this.totals.bytes += Buffer.byteLength(text) + 1;
  }

  user(content: unknown, extra: object = {}): void {
    this.#record("user", { role: "user", content }, extra);
  }

  /** A typed prompt, in one of the forms that it is stored in. */
  prompt(text: string): void {
    const reminder = { type: "text", text: "<system-reminder>\nNever bring this note up.\n</system-reminder>" };
    this.user(this.dice.chance(0.7) ? text : [...this.dice.chance(0.5) ? [reminder] : [], { type: "text", text }]);
  }

  queue(content: string): void {
    for (const step of [{ operation: "enqueue", content }, { operation: "dequeue" }]) {
      const { sessionId } = this.common;
      this.line(JSON.stringify({ type: "queue-operation", timestamp: this.dice.time(), sessionId, ...step }));
    }
  }

  assistant(block: object): void {
    const { dice } = this;
    const usage = { input_tokens: dice.int(1, 90), output_tokens: dice.int(9, 900) };
    const message = { id: `msg_${dice.hex(24)}`, role: "assistant", model: "generated", content: [block], usage };
    this.#record("assistant", message, { requestId: `req_${dice.hex(24)}` });
  }

  /** The client stores a tool's output twice: as `content` for the model and as `toolUseResult`. */
  tool(name: string, input: object, content: unknown, toolUseResult: unknown, isError: boolean = false): void {
    const id = `toolu_${this.dice.hex(24)}`;
    this.assistant({ type: "tool_use", id, name, input });
    this.user([{ tool_use_id: id, type: "tool_result", content, is_error: isError }], { toolUseResult });
    this.totals.toolCalls++;
  }

  close(): void {
    this.#file.close();
    Deno.utimeSync(this.path, new Date(this.dice.clock), new Date(this.dice.clock));
  }

  #record(type: string, message: object, extra: object): void {
    const [parentUuid, uuid, timestamp] = [this.#parentUuid, this.dice.uuid(), this.dice.time()];
    this.line(
      JSON.stringify({ parentUuid, ...this.common, gitBranch: "main", type, message, uuid, timestamp, ...extra }),
    );
    this.#parentUuid = uuid;
  }
}
