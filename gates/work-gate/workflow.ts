import { basename, join, relative } from "@std/path";
import { orRefusal, Refusal } from "../../core/base/errors.ts";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { readText } from "../../core/base/store/files.ts";
import { isInside, statOf } from "../../core/base/store/paths.ts";
import { advance, type Input, planFingerprint } from "../../core/work/machine.ts";
import type { Notes, WorkState } from "../../core/work/state.ts";
import { type TimelineKind, timelineLine, timelinePath } from "../../core/work/timeline.ts";
import type { Effect, GateContext, Result } from "../kit/gate.ts";
import type { Config } from "./gate.ts";
import { withSlashes } from "../../core/base/platform.ts";

export type Judgement = Pick<Result, "refuse" | "ask">;

export interface PlanFile {
  path: string;
  text: string;
  fingerprint: string;
}

/** The workflow's own words outrank retrieved rules. */
const PRIORITY = 1000;

/** The client asks the user before a write under .claude, which an unattended run cannot answer. */
export function orAtRoot(path: string): string {
  return path.includes(".claude/") ? `${path} (or ${basename(path)} at the project's root)` : path;
}

/** One event, with what the gate has made of it so far. */
export class Workflow {
  /** As it will be stored, unless another hook comes between. */
  state: WorkState;
  readonly root: string;
  readonly effects: Effect[] = [];
  readonly #changes: ((state: WorkState) => WorkState)[] = [];
  readonly #told: string[] = [];
  readonly #notices: string[] = [];

  constructor(readonly event: HookEvent, readonly context: GateContext<Config, WorkState>) {
    this.state = context.state() ?? {};
    this.root = resolvedPath(context.projectDir);
  }

  change(change: (state: WorkState) => WorkState): void {
    this.#changes.push(change);
    this.state = change(this.state);
  }

  send(input: Input): void {
    this.change((state) => advance(state, input));
  }

  note(change: (notes: Notes) => Notes): void {
    this.change((state) => ({ ...state, notes: { ...state.notes, ...change(state.notes ?? {}) } }));
  }

  log(kind: TimelineKind, detail: string, at: string = this.context.now.toISOString()): void {
    const { sessionId } = this.event;
    const text = timelineLine(sessionId, at, kind, detail);
    this.effects.push({ kind: "append", path: timelinePath(sessionId), text });
  }

  tellAgent(text: string): void {
    this.#told.push(text);
  }

  tellUser(text: string): void {
    this.#notices.push(text);
  }

  result(judgement: Judgement): Result<WorkState> {
    const signed = (lines: string[]): string => `trimwrit work-gate: ${lines.join(" ")}`;
    const changes = this.#changes;
    return {
      ...judgement,
      ...changes.length > 0 && { update: (state = {}) => changes.reduce((state, change) => change(state), state) },
      ...this.effects.length > 0 && { effects: this.effects },
      ...this.#told.length > 0 && { context: [{ text: signed(this.#told), priority: PRIORITY }] },
      ...this.#notices.length > 0 && { notice: signed(this.#notices) },
    };
  }

  /** Git's output in `dir`, or "" when it fails. */
  async git(dir: string, ...args: string[]): Promise<string> {
    const { GitQueries } = await import("../../core/base/git/query.ts");
    return new GitQueries(this.context.env).output(dir, ...args);
  }

  /** A file's text, or null when there is none that can be read as text. */
  read(path: string): string | null {
    const text = this.state.replayed?.[path] ?? orRefusal(() => statOf(path)?.isFile ? readText(path) : null);
    return text instanceof Refusal ? null : text;
  }

  /** The project's folder that holds a real path: the root, or another worktree of its repository. */
  baseOf(path: string): string | null {
    const [there, here] = [checkoutAt(path), checkoutAt(this.root)];
    if (there && there.commonDir === here?.commonDir && there.top !== here.top) return there.top;
    return isInside(this.root, path) ? this.root : null;
  }

  /** A real path as the project names it, or null when it lies outside. */
  local(path: string): string | null {
    const base = this.baseOf(path);
    return base === null ? null : withSlashes(relative(base, path));
  }

  /** The worktree that the agent is in, else the root. */
  get base(): string {
    return this.baseOf(resolvedPath(this.event.cwd)) ?? this.root;
  }

  /** Where a plan may be, in order. An approved one stays the plan wherever the agent goes. */
  get planPaths(): string[] {
    const names = [join(".claude", "plans", this.event.sessionId, "plan.md"), "plan.md"];
    const places = [...new Set([this.base, this.root])].flatMap((base) =>
      names.map((name) => resolvedPath(join(base, name)))
    );
    return this.state.plan ? [this.state.plan.path, ...places] : places;
  }

  plan(): PlanFile | null {
    for (const path of this.planPaths) {
      const text = this.read(path);
      if (text !== null) return { path, text, fingerprint: planFingerprint(text) };
    }
    return null;
  }

  /** A debug.md outside the session's folder counts only when this session wrote it. */
  get debugPath(): string {
    return this.state.notes?.debugFile ??
      resolvedPath(join(this.base, ".claude", "debug", this.event.sessionId, "debug.md"));
  }
}
