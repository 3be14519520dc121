import { Refusal } from "../../core/base/errors.ts";
import { excerpt } from "../../core/base/text.ts";
import type { InForce, LoadedGuard } from "../../core/deliver/guard/in_force.ts";
import { violationOf } from "../../core/deliver/guard/match.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { GateContext, Objection, Result } from "../kit/gate.ts";

/** The faults that the user has been told of in this session. */
export type ShownFaults = string[];

/** A pattern that runs away costs seconds. Past this no further guard is started, so that the gate ends in time. */
const BUDGET_MS = 4000;

async function objection({ uid, name, text, guard }: LoadedGuard, seen: string): Promise<Objection> {
  const { redact } = await import("../../core/base/redact.ts");
  const what = `this call ${guard.path ? "changes" : "has"} \`${excerpt(redact(seen), 160)}\``;
  const rule = `${what}, which rule ${name} forbids${text ? `: ${excerpt(text, 400)}` : "."}`;
  const forward = excerpt(guard.message, 600) || "Do it in a way that keeps the rule, or ask the user.";
  return { reason: `${rule}\n${forward}`, class: guard.path ? "guarded_path" : "guarded_pattern", rule: uid };
}

/** The first guard that the call breaks refuses it. One that cannot run is reported once a session. */
export async function judgeCall(
  inForce: InForce,
  event: HookEvent,
  { projectDir, analysis, state }: GateContext<unknown, ShownFaults>,
): Promise<Result<ShownFaults>> {
  const faults = [...inForce.faults];
  const result: Result<ShownFaults> = {};
  const deadline = Date.now() + BUDGET_MS;
  const call = { call: event.call, projectDir, analysis };
  for (const loaded of inForce.guards) {
    try {
      if (Date.now() > deadline) throw new Refusal("the guards before it took too long");
      const seen = await violationOf(loaded, call);
      if (seen === null) continue;
      result.refuse = await objection(loaded, seen);
      break;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.push(`the guard of ${loaded.name} did not run: ${error.message}`);
    }
  }
  const news = faults.filter((fault) => !state()?.includes(fault));
  if (news.length === 0) return result;
  return { ...result, notice: news.join("\n"), update: (told = []) => [...new Set([...told, ...news])] };
}
