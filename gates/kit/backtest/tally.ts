import { messageOf } from "../../../core/base/errors.ts";
import { redact } from "../../../core/base/redact.ts";
import { compareText, excerpt } from "../../../core/base/text.ts";
import type { HookEvent } from "../../../core/host/event.ts";
import { lineOf } from "../../../core/host/tool_call.ts";
import type { Gate, Result } from "../gate.ts";
import type { PastEvent } from "../../../core/host/transcript/format.ts";

const EXCERPT_LENGTH = 160;
const REASON_LENGTH = 300;

/** One event that a gate fired or crashed on. Its texts are redacted, and cut to one line. */
export interface Example {
  time: string;
  session: string;
  cwd: string;
  /** In the host's own name, as `tool` is. */
  event: string;
  tool: string;
  excerpt: string;
  /** What the gate said, or its error. */
  reason: string;
}

/** In the keys of `--json`. */
export interface GateReport {
  gate: string;
  /** The gate looked at files as they are today, not as they were. */
  reads_disk: boolean;
  /** The gate never refuses, so firing means adding context, showing a notice or starting something. */
  passive: boolean;
  /** The events that the gate handles, crashes included. */
  events: number;
  fired: number;
  /** The part of `fired` that left the decision to the user. */
  asked: number;
  /** The parts of `fired` that were on a final answer, and before a tool call. */
  on_answers: number;
  on_calls: number;
  /** Events on which it needed a folder or a repository that cannot be seen today. They are not in `fired`. */
  unjudged: number;
  crashed: number;
  /** The newest first. */
  examples: Example[];
  first_crash: Example | null;
}

interface Occurrence {
  event: HookEvent;
  time: string;
  reason: string;
}

function subjectOf({ call, prompt, lastMessage }: HookEvent): string {
  if (!call.name) return prompt || lastMessage;
  const paths = call.kind === "read" ? call.path : call.changes.map(({ path }) => path).join(" ");
  return lineOf(call) || paths || call.description || JSON.stringify(call.input);
}

function exampleOf({ event, time, reason }: Occurrence): Example {
  // Redaction comes first, since a secret that has been cut short is no longer recognised.
  return {
    time,
    session: event.sessionId,
    cwd: event.cwd,
    event: event.hostName,
    tool: event.call.name,
    excerpt: excerpt(redact(subjectOf(event)), EXCERPT_LENGTH),
    reason: excerpt(redact(reason), REASON_LENGTH),
  };
}

function actionOf({ notice, context, effects }: Result): string | undefined {
  const effect = effects?.[0];
  return notice ?? context?.[0]?.text ??
    (effect && (effect.kind === "append" ? `would add to ${effect.path}` : "would start a program"));
}

/** What one gate did over a backtest. */
export class Tally {
  readonly #counts = { events: 0, fired: 0, asked: 0, on_answers: 0, on_calls: 0, unjudged: 0, crashed: 0 };
  #newest: Occurrence[] = [];
  #firstCrash: Occurrence | null = null;

  constructor(readonly gate: Gate, readonly mostExamples: number) {}

  answered({ event, time }: PastEvent, result: Result): void {
    if ((result.refuse ?? result.ask)?.blind) return this.unjudged();
    this.#counts.events++;
    const reason = (result.refuse ?? result.ask)?.reason ?? (this.gate.passive && actionOf(result));
    if (reason === undefined) return;
    this.#counts.fired++;
    if (event.name === "stop") this.#counts.on_answers++;
    if (event.name === "beforeTool") this.#counts.on_calls++;
    if (result.ask && !result.refuse) this.#counts.asked++;
    this.#newest = [{ event, time, reason }, ...this.#newest]
      .sort((a, b) => compareText(b.time, a.time)).slice(0, this.mostExamples);
  }

  unjudged(): void {
    this.#counts.events++;
    this.#counts.unjudged++;
  }

  crashed({ event, time }: PastEvent, error: unknown): void {
    this.#counts.events++;
    this.#counts.crashed++;
    this.#firstCrash ??= { event, time, reason: messageOf(error) };
  }

  report(): GateReport {
    const { name: gate, passive = false, readsDisk: reads_disk = false } = this.gate;
    const { on_answers, on_calls, ...counts } = this.#counts;
    const [examples, first_crash] = [this.#newest.map(exampleOf), this.#firstCrash && exampleOf(this.#firstCrash)];
    return { gate, passive, ...counts, examples, on_answers, on_calls, reads_disk, first_crash };
  }
}
