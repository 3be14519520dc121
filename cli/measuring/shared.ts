// What the commands that measure or prune have in common.
import { Refusal } from "../../core/base/errors.ts";
import type { Shard } from "../../core/measure/subject.ts";
import type { Foreign } from "../../core/measure/suite.ts";
import { print } from "../output.ts";

export const TARGET_FLAG = {
  type: "text",
  value: "FILES",
  help: "The rule files, separated by commas (default: all that a session starts with)",
} as const;

export const THRESHOLD_FLAG = {
  type: "number",
  default: 1,
  min: 0,
  max: 1,
  help: "The score at which a run passes",
} as const;

export function maxUsdFlag(usd: number): { type: "number"; value: string; default: number; min: number; help: string } {
  return { type: "number", value: "USD", default: usd, min: 0.0001, help: "The cap on spending, in dollars" };
}

export function printForeign(foreign: readonly Foreign[]): void {
  for (const { rule, target, case: name } of foreign) {
    print(`foreign ${rule} in ${target} (case ${name}): not live in this root's ledger, so it is left alone`, "dim");
  }
}

export function parseShard(text: string = "1/1"): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) {
    throw new Refusal(`--shard must be I/N with I from 1 to N, such as 2/4, not "${text}".`);
  }
  return [index, count];
}
