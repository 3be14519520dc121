import type { ShellAnalysis } from "./analysis.ts";
import { Disk } from "./disk.ts";
import { merge, type Scope } from "./scope.ts";
import { parse, type SyntaxNode } from "./syntax.ts";
import { EMPTY, type Value } from "./value.ts";

/** How a piece of shell ends: its state after success and after failure (null if it cannot), and what it prints. */
export interface Outcome {
  ok: Scope | null;
  failed: Scope | null;
  output: Value;
}

/** What surrounds a piece of shell. */
export interface Frame {
  reading: Reading;
  depth: number;
  stdin: Value | null;
  /** Set inside text that had unknown parts before it was parsed, which quotes must not make look known. */
  partial?: boolean;
  script?: string;
  /** The function or sourced file that is running: its states at each `return`, and its local names. */
  call?: { returns: Scope[]; locals: Set<string> };
  /** The states at each `break` and `continue` of the nearest loop. */
  jumps?: Scope[];
}

/** One program with its expanded words, and the shell that starts it. */
export interface Call {
  name: Value;
  program: string;
  args: Value[];
  env: Map<string, Value>;
  source: string;
  scope: Scope;
  frame: Frame;
}

type Walk = (node: SyntaxNode, scope: Scope, frame: Frame) => Outcome;

/** In characters. Loops, functions and variables can multiply a short text, so all work counts, not only length. */
const MOST_WORK = 32_000_000;
const LONGEST_TEXT = 2 * 1024 * 1024;

/** In syntax nodes, of which a level of nesting takes three to five. */
export const DEEPEST = 200;
export const TOO_DEEP = "it is nested too deeply";

export class TooMuchWork extends Error {}

/** One analysis under way. */
export class Reading {
  readonly analysis: ShellAnalysis = { commands: [], writes: [], heredocs: [], unreadable: null };
  readonly disk: Disk = new Disk();
  /** How each command that was turned from PowerShell into Bash was written. */
  readonly sources: Map<string, string> = new Map();
  #work = 0;
  #descriptor = 63;
  #serial = 0;

  /** `walk` is handed in because words hold commands and commands hold words. */
  constructor(readonly walk: Walk) {}

  cannotRead(why: string): void {
    this.analysis.unreadable ??= why;
  }

  spend(work: number): void {
    this.#work += work;
    if (this.#work > MOST_WORK) throw new TooMuchWork();
  }

  /** A number that it has not given before. */
  serial(): number {
    return ++this.#serial;
  }

  /** The path of a new pipe with this content, as `<(...)` makes. */
  pipe(content: Value): string {
    const path = `/dev/fd/${this.#descriptor++}`;
    this.disk.write(path, content);
    return path;
  }
}

/** The shell does not go on from here. */
export const DEAD_END: Outcome = { ok: null, failed: null, output: EMPTY };

export function succeeds(scope: Scope, output = EMPTY): Outcome {
  return { ok: scope, failed: null, output };
}

export function mayFail(scope: Scope, output = EMPTY): Outcome {
  return { ok: scope, failed: scope, output };
}

/** The outcome with each state that it can end in changed. */
export function mapEnds({ ok, failed, output }: Outcome, change: (end: Scope) => Scope): Outcome {
  return { ok: ok && change(ok), failed: failed && change(failed), output };
}

/** The state afterwards, however it ended. Null when the shell does not get there. */
export function after({ ok, failed }: Outcome): Scope | null {
  return merge(failed, ok);
}

/** A rough count, made first because the parser's time grows with length times depth. */
function nestsTooDeeply(text: string): boolean {
  let depth = 0;
  for (const [mark] of text.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    depth = Math.max(0, depth + (mark.length === 2 ? 1 : -1));
    if (depth > DEEPEST) return true;
  }
  return false;
}

/** Reads a text as commands of this shell. */
export function runText(text: Value, scope: Scope, frame: Frame): Outcome {
  const { reading } = frame;
  const tooLong = text.text.length > LONGEST_TEXT;
  if (tooLong || nestsTooDeeply(text.text)) {
    reading.cannotRead(tooLong ? "it is longer than 2 MiB" : TOO_DEEP);
    return mayFail(scope);
  }
  return reading.walk(parse(text.text), scope, { ...frame, partial: frame.partial || !text.possible });
}
