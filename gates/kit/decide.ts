// The chain cap, `warn` and the user's `allow once` can each set an objection aside. A call that passes loads none of this.
import type { HookEvent } from "../../core/host/event.ts";
import { fingerprint, type SessionStore } from "../../core/base/store/session.ts";
import { CHAIN_CAP, type GateContext } from "./gate.ts";
import {
  ALLOW_ONCE,
  type GateObjection,
  HOW_TO_ALLOW,
  isStop,
  type Memory,
  type Objections,
  OWNER,
} from "./objections.ts";
import type { Outcome } from "./run_gate.ts";

/** The same for a retry of the same call, whose description may differ. */
function actionOf(event: HookEvent): string {
  return isStop(event)
    ? "Stop"
    : fingerprint(JSON.stringify([event.call.name, event.cwd, Object.entries(event.identity.action).sort()]));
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

function noticeOf({ gate, action, objection, waiting }: GateObjection): string[] {
  // A notice goes to the user alone, so the agent is not invited to ask for it.
  if (waiting) return [`trimwrit: ${HOW_TO_ALLOW}`];
  if (action === "warned") return [`trimwrit ${gate} (set to warn) would have refused: ${objection.reason}`];
  if (action === "allowed once") return [`trimwrit ${gate}: let through once, as you said.`];
  if (action !== "capped") return [];
  return [`trimwrit ${gate}: let through after ${CHAIN_CAP} refusals in a row: ${objection.reason}`];
}

/** The `notices` tell the user what was set aside, and how to set a refusal aside. */
export async function decideObjections(
  event: HookEvent,
  outcomes: readonly Outcome[],
  store: SessionStore,
  turn: GateContext["turn"],
): Promise<Objections & { notices: string[] }> {
  let decided: Objections | undefined;
  try {
    const objected = outcomes.some(({ result }) => result.refuse || result.ask);
    const confirmed = objected && await userAllowed(event, store.read(OWNER) as Memory ?? {}, turn);
    store.update<Memory>(OWNER, (memory = {}) => {
      decided = decide(event, outcomes, memory, confirmed);
      return memory;
    });
  } catch {
    // The log, which is beside it, reports the fault.
  }
  // Blocks that cannot be counted must not go on for ever, so a retry is then taken to be at the cap.
  const spent = outcomes.map(({ gate }) => [`${gate.name} ${event.agentId}`, { blocks: CHAIN_CAP, uid: "" }]);
  decided ??= decide(event, outcomes, { chains: Object.fromEntries(spent) }, false);
  return { ...decided, notices: decided.objections.flatMap(noticeOf) };
}
