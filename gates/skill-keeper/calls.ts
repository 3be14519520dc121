import { join } from "@std/path";
import { stateDir } from "../../core/base/store/paths.ts";

/** The file that grows by a byte with each tool call of a session. Appends need no lock, and none is lost. */
export function callsPath(sessionId: string): string {
  return join(stateDir(), "sessions", /^[\w-]{1,80}$/.test(sessionId) ? sessionId : "unknown", "tool-calls");
}

/** The session's count of tool calls when it was last added to the project's, and when a reflection last started. */
export interface State {
  added: number;
  reflected: number;
}
