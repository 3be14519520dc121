// What a session remembers of the gates' objections, and the user's `allow once`.
import { attempt } from "../../core/base/errors.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { SessionStore } from "../../core/base/store/session.ts";
import type { Objection } from "./gate.ts";
import type { Outcome } from "./run_gate.ts";

export interface GateObjection {
  gate: string;
  objection: Objection;
  action: "refused" | "asked" | "warned" | "allowed once" | "capped";
  /** Of its row in the refusal log. */
  uid: string;
  /** Set on a refusal that `allow once` would now lift. */
  waiting?: true;
}

export interface Objections {
  objections: GateObjection[];
  /** Whether the answer after each earlier Stop refusal passed, by the refusal's uid. */
  sequels: { uid: string; tookEffect: boolean }[];
}

export interface Memory {
  /** By gate and agent: the blocks in a row, and the uid of the last, with its reason where that comes back. */
  chains?: Record<string, { blocks: number; uid: string; reason?: string }>;
  /** The last action that was refused. */
  refused?: string;
  /** The turn in which a tool call was. A refusal of the answer that explains it does not take its place. */
  callRefusedIn?: string;
  allowed?: string;
}

/** The name of its file in a session's folder. */
export const OWNER = "rulings";

export const ALLOW_ONCE = /^[\s"'`]*allow\s+once[\s"'`.!]*$/i;
const NEAR_MISS = /^[\s"'`/]*(?:trimwrit[\s:]+)?allow(?:[ _-]?(?:it|this|that|once)){0,2}[\s"'`.!]*$/i;

export const HOW_TO_ALLOW = 'To let the refused action through one time, reply "allow once".';

export function isStop({ name }: HookEvent): boolean {
  return name === "stop" || name === "subagentStop";
}

/**
 * The event as other hosts would send it, for one that hands a refused stop's reason back as a prompt. That prompt is
 * no event, and gives null. Any other starts a new turn, and until then each stop after a refused one is a retry.
 */
export function withoutEcho(event: HookEvent, store: SessionStore): HookEvent | null {
  if (event.name !== "prompt" && event.name !== "stop") return event;
  const { chains = {}, callRefusedIn } = attempt(() => store.read(OWNER)) as Memory ?? {};
  const open = Object.values(chains);
  if (event.name === "stop") return { ...event, isRetry: event.isRetry || open.length > 0 };
  if (open.some(({ reason }) => reason && event.prompt.includes(reason.trim()))) return null;
  if (open.length > 0 || callRefusedIn !== undefined) {
    attempt(() => store.update<Memory>(OWNER, (memory) => ({ ...memory, chains: {}, callRefusedIn: undefined })));
  }
  return event;
}

/** `allow once` opens the last refused action, and any other words close it. Returns what to say. */
export function noteAllowOnce(event: HookEvent, store: SessionStore): { notice?: string; context?: string } {
  const prompt = event.typedPrompt;
  const { refused, allowed } = store.read(OWNER) as Memory ?? {};
  if (prompt === null) return {};
  if (!ALLOW_ONCE.test(prompt) || !refused) {
    if (allowed) store.update<Memory>(OWNER, (memory) => ({ ...memory, allowed: undefined }));
    if (ALLOW_ONCE.test(prompt)) return { notice: "trimwrit: no refused action is waiting for allow once." };
    return refused && NEAR_MISS.test(prompt) ? { notice: `trimwrit: nothing was allowed. ${HOW_TO_ALLOW}` } : {};
  }
  store.update<Memory>(OWNER, (memory) => ({ ...memory, allowed: refused }));
  return { context: "trimwrit: the user lets the last refused action through one time. Repeat it exactly as it was." };
}

/** Whether a gate objects, or this may be the answer after a refused one. */
export function needsDecision(event: HookEvent, outcomes: readonly Outcome[], store: SessionStore): boolean {
  if (outcomes.some(({ result }) => result.refuse || result.ask)) return true;
  return isStop(event) && attempt(() => Object.keys((store.read(OWNER) as Memory)?.chains ?? {}).length) !== 0;
}
