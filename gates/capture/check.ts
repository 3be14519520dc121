import type { HookEvent } from "../../core/host/event.ts";
import type { Result } from "../kit/gate.ts";

/** SessionEnd allows 1.5 s, which a long transcript or the wait for another scan would overrun. */
export default function check({ transcriptPath }: HookEvent): Result {
  return transcriptPath ? { effects: [{ kind: "task", name: "scan", args: [transcriptPath], detached: true }] } : {};
}
