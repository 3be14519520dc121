// What becomes of the gates' objections: the chain cap, `warn` and the user's `allow once` can each set one aside.
import { attempt } from "../../core/base/errors.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { fingerprint, type SessionStore } from "../../core/base/store/session.ts";
import { CHAIN_CAP, type GateContext, type Objection } from "./gate.ts";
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

interface Memory {
  /** By gate and agent: the blocks in a row, and the uid of the last, with its reason where that comes back. */
  chains?: Record<string, { blocks: number; uid: string; reason?: string }>;
  /** The last action that was refused. */
  refused?: string;
  /** The turn in which a tool call was. A refusal of the answer that explains it does not take its place. */
  callRefusedIn?: string;
  allowed?: string;
}

/** The name of its file in a session's folder. */
const OWNER = "rulings";

const ALLOW_ONCE = /^[\s"'`]*allow\s+once[\s"'`.!]*$/i;
const NEAR_MISS = /^[\s"'`/]*(?:trimwrit[\s:]+)?allow(?:[ _-]?(?:it|this|that|once)){0,2}[\s"'`.!]*$/i;

export const HOW_TO_ALLOW = 'To let the refused action through one time, reply "allow once".';

function isStop({ name }: HookEvent): boolean {
  return name === "stop" || name === "subagentStop";
}

/** The same for a retry of the same call, whose description may differ. */
function actionOf(event: HookEvent): string {
  return isStop(event)
    ? "Stop"
    : fingerprint(JSON.stringify([event.call.name, event.cwd, Object.entries(event.identity.action).sort()]));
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

/** A payload can be made up, so the words must also be in the transcript, if there is one. */
async function userAllowed(event: HookEvent, memory: Memory, turn: GateContext["turn"]): Promise<boolean> {
  if (memory.allowed !== actionOf(event)) return false;
  const { prompts } = await turn();
  return prompts.length === 0 || prompts.some((prompt) => ALLOW_ONCE.test(prompt));
}

function decide(event: HookEvent, outcomes: readonly Outcome[], memory: Memory, confirmed: boolean): Objections {
  const allowed = confirmed && memory.allowed === actionOf(event);
  const chains = memory.chains ??= {};
  const decided: Objections = { objections: [], sequels: [] };
  for (const { gate: { name: gate }, result, config, breakdown } of outcomes) {
    const ask = event.name === "beforeTool" ? result.ask : undefined;
    const refuse = result.refuse ?? (event.host.canAsk ? undefined : ask);
    const key = `${gate} ${event.agentId}`;
    const chain = isStop(event) && event.isRetry ? chains[key] : undefined;
    if (isStop(event)) delete chains[key];
    if (chain && !breakdown) decided.sequels.push({ uid: chain.uid, tookEffect: !refuse });
    const objection = refuse ?? ask;
    if (!objection) continue;
    const blocks = (chain?.blocks ?? 0) + 1;
    const firm = !refuse ? "asked" : allowed ? "allowed once" : blocks > CHAIN_CAP ? "capped" : "refused";
    const uid = crypto.randomUUID().replaceAll("-", "").slice(-16);
    const action = config.values.mode === "warn" ? "warned" : firm;
    const made: GateObjection = { gate, objection, action, uid };
    decided.objections.push(made);
    if (action === "allowed once") memory.allowed = memory.refused = memory.callRefusedIn = undefined;
    if (action !== "refused") continue;
    if (isStop(event)) chains[key] = { blocks, uid, ...event.host.promptsWithRefusal && { reason: objection.reason } };
    else memory.callRefusedIn = event.promptId;
    if (isStop(event) && memory.callRefusedIn === event.promptId) continue;
    memory.refused = actionOf(event);
    made.waiting = true;
  }
  return decided;
}

export async function decideObjections(
  event: HookEvent,
  outcomes: readonly Outcome[],
  store: SessionStore,
  turn: GateContext["turn"],
): Promise<Objections> {
  const objected = outcomes.some(({ result }) => result.refuse || result.ask);
  if (!objected && !isStop(event)) return { objections: [], sequels: [] };
  let decided: Objections | undefined;
  try {
    const known = store.read(OWNER) as Memory ?? {};
    if (!objected && Object.keys(known.chains ?? {}).length === 0) return { objections: [], sequels: [] };
    const confirmed = objected && await userAllowed(event, known, turn);
    store.update<Memory>(OWNER, (memory = {}) => {
      decided = decide(event, outcomes, memory, confirmed);
      return memory;
    });
  } catch {
    // The log, which is beside it, reports the fault.
  }
  // Blocks that cannot be counted must not go on for ever, so a retry is then taken to be at the cap.
  const spent = outcomes.map(({ gate }) => [`${gate.name} ${event.agentId}`, { blocks: CHAIN_CAP, uid: "" }]);
  return decided ?? decide(event, outcomes, { chains: Object.fromEntries(spent) }, false);
}
