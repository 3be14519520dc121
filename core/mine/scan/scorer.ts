import * as v from "valibot";
import { redact } from "../../base/redact.ts";
import { hideSecrets, redactFully } from "../../base/secrets.ts";
import type { Entry } from "../../host/transcript/entry.ts";
import { Remark, remarkId } from "../remarks.ts";
import { detect, type Detection } from "./detect.ts";
import { areAlike, fingerprintOf } from "./repeats.ts";
import type { Circumstances } from "./signals.ts";

/** What lies further than this from both ends of a prompt is pasted material. */
const EDGE = 2000;
const CONTEXT_LENGTH = 600;
const MOST_NAMES = 8;
/** How many prompts back a repeat is looked for. */
const MOST_EARLIER = 45;
/** How near the end of the agent's words a question must be to await an answer. */
const CLOSING = 200;

/** What a session's next prompt is judged against. It is stored between scans. */
export const ScorerState = v.object({
  earlier: v.array(v.array(v.number())),
  before: Remark.entries.before,
  answered: v.boolean(),
  denial: v.boolean(),
  interrupt: v.boolean(),
  /** The last prompt, until the agent answers it. */
  open: v.nullable(v.object({ digest: v.string(), channel: v.string() })),
});
export type ScorerState = v.InferOutput<typeof ScorerState>;

/** One thing that the user said, scored. */
export interface ScoredPrompt extends Detection {
  id: string;
  around: Circumstances;
  /** Its words, redacted. The whole check for secrets is slow, so only what is kept is asked for. */
  words(): Pick<Remark, "text" | "before">;
}

type Prompt = Extract<Entry, { kind: "prompt" }>;

/** Of a typed skill only the words after its name are a remark, and a lone argument is none. */
function wordsIn({ channel, text }: Prompt): string {
  if (channel !== "command") return text.trim();
  const rest = text.replace(/^\S+\s*/, "");
  return /\s/.test(rest) ? rest : "";
}

/** What a remark keeps of a prompt. */
export function shortened(text: string): string {
  return text.length <= 2 * EDGE ? text : `${text.slice(0, EDGE)}\n[...]\n${text.slice(-EDGE)}`.toWellFormed();
}

/** Redacts before it cuts, since half a secret is not recognised. */
function storable({ text, tools, files }: Remark["before"]): Remark["before"] {
  return { text: redactFully(text).slice(-CONTEXT_LENGTH).toWellFormed(), tools, files: files.map(redactFully) };
}

function withLatest(names: readonly string[], name: string): string[] {
  return [...names.filter((other) => other !== name), name].slice(-MOST_NAMES);
}

/** Follows one session's entries, oldest first, and scores what the human says in it. */
export class PromptScorer {
  readonly #memory: ScorerState;

  constructor(memory?: ScorerState) {
    const before = { text: "", tools: [], files: [] };
    this.#memory = memory ?? { earlier: [], before, answered: false, denial: false, interrupt: false, open: null };
  }

  get memory(): ScorerState {
    return { ...this.#memory, before: storable(this.#memory.before) };
  }

  read(entry: Entry): ScoredPrompt | undefined {
    const memory = this.#memory;
    if (entry.agentId) return;
    if (entry.kind === "prompt") return entry.author === "human" ? this.#score(entry) : undefined;
    if (entry.kind === "denial") memory.denial ||= entry.by === "user";
    else if (entry.kind === "interrupt") memory.interrupt = true;
    // Sending a prompt again after an outage is not repeating oneself.
    else if (entry.kind === "api-error" && memory.open) memory.earlier.splice(-1, 1, []);
    else if (entry.kind === "text" || entry.kind === "call") this.#noteAnswer(entry);
  }

  #noteAnswer(entry: Extract<Entry, { kind: "text" | "call" }>): void {
    const memory = this.#memory;
    if (memory.open) memory.before = { text: "", tools: [], files: [] };
    memory.open = null;
    memory.answered = true;
    const { before } = memory;
    if (entry.kind === "text") return void (before.text = entry.text);
    before.tools = withLatest(before.tools, entry.call.name);
    for (const { path } of entry.call.changes) if (path) before.files = withLatest(before.files, path);
  }

  #score(prompt: Prompt): ScoredPrompt | undefined {
    const memory = this.#memory;
    const whole = redact(wordsIn(prompt));
    if (whole === "") return;
    const digest = remarkId("", whole);
    // The same words through a second channel, with no answer between, were said once.
    if (memory.open?.digest === digest && memory.open.channel !== prompt.channel) return;
    const text = shortened(whole);
    const fingerprint = fingerprintOf(text);
    const { before, answered, denial, interrupt, earlier } = memory;
    // A prompt that was stopped and typed again is mended, not repeated.
    const repeat = (interrupt ? earlier.slice(0, -1) : earlier).some((other) => areAlike(fingerprint, other));
    const edited = before.files.length > 0;
    const note = prompt.channel === "answer";
    const asked = !note && /[?？]/.test(before.text.slice(-CLOSING));
    const around = { answered, repeat, denial, interrupt, edited, asked, note };
    const scored = detect(text, around);
    memory.earlier = [...earlier, fingerprint].slice(-MOST_EARLIER);
    memory.open = { digest, channel: prompt.channel };
    memory.denial = memory.interrupt = false;
    const id = remarkId(prompt.uuid || `${prompt.session} ${prompt.time}`, whole);
    return { id, around, ...scored, words: () => ({ text: shortened(hideSecrets(whole)), before: storable(before) }) };
  }
}
