import { isOptedIn, owningCheckout } from "../../core/base/git/worktree_marker.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import { checkEdits } from "./edits.ts";
import type { Config } from "./gate.ts";

export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  if (event.name === "beforeTool") return checkEdits(event, context);
  if (event.name === "sessionStart") return (await import("./start.ts")).sessionStart(event.cwd, context.config);
  if (event.cause === "resume" || !isOptedIn(owningCheckout(event.cwd))) return {};
  // The client kills a SessionEnd hook after 1.5 s.
  const args = [event.cwd, event.hostText()];
  return { effects: [{ kind: "task", name: "session-end", args, detached: true }] };
}
