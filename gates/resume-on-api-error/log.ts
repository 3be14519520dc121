import { join } from "@std/path";
import { oneLine } from "../../core/base/text.ts";
import { localStamp } from "../../core/base/time.ts";
import { homeDir, stateDir, userPath } from "../../core/base/store/paths.ts";
import type { Config } from "./settings.ts";

/** One line with no control character, which a terminal would take for a key or an order. */
export function inert(text: string): string {
  return oneLine(text.replace(/\p{Cc}/gu, " "));
}

/** A line for the log of failures, with the file that it belongs in. */
export function logLine({ log }: Config, at: Date, fields: readonly string[]): { path: string; text: string } {
  const path = log ? userPath(homeDir(), log) : join(stateDir(), "api-failures.log");
  return { path, text: `${[localStamp(at), ...fields.map(inert)].join("\t")}\n` };
}
