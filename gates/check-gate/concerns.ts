// Loaded on every hook call: the cheap signs without which no check can object.
import type { HookEvent } from "../../core/host/event.ts";
import type { GateContext } from "../kit/gate.ts";
import type { Config } from "./settings.ts";

export function isDataFile(path: string): boolean {
  return /\.(?:jsonc?|ya?ml|code-workspace)$/i.test(path);
}

/** The words that are long and mixed enough to be a secret. */
export function oddWords(text: string): string[] {
  return text.match(/[\w+/~.-]{16,}/g)?.filter((word) => /\d|[A-Z]{8}|[a-z][A-Z]{2}/.test(word)) ?? [];
}

export async function concerns(event: HookEvent, context: GateContext<Record<string, unknown>>): Promise<boolean> {
  const { before, after, stop, start, branch } = context.config as Config;
  if (event.name === "sessionStart") return branch || start.length > 0;
  if (event.name !== "beforeTool") return after.length + stop.length > 0 && context.state() !== undefined;
  const { writes } = await context.analysis();
  return writes.some(({ change, written, content }) => {
    if (!change || before.length + after.length + stop.length > 0 || isDataFile(written)) return true;
    return content.some((text) => text.includes("<<<<<<< ") || text.includes(">>>>>>> ") || oddWords(text).length > 0);
  });
}
