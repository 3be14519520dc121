import type { Damage } from "../core/store/jsonl.ts";
import type { Root } from "../core/store/root.ts";
import { readConfig, TRACE } from "../gates/kit/config.ts";
import { logPaths } from "../gates/kit/log_paths.ts";
import { readRefusals, type RefusalRow } from "../gates/kit/refusal_log.ts";
import { warn } from "./output.ts";

/** The path of the refusal log, as this root's gate configuration has it. */
export async function refusalLog({ dir }: Root): Promise<string> {
  const config = await readConfig(dir, dir);
  for (const { fault } of config.layers) if (fault) warn(`${fault}. It was left out.`);
  const { values: trace } = await config.resolve(TRACE);
  return logPaths(trace).refusals;
}

/** The refusals that name a rule, oldest first. */
export async function ruleRefusals(root: Root, onDamage: (damage: Damage) => void): Promise<RefusalRow[]> {
  return readRefusals(await refusalLog(root), onDamage, ({ rule }) => rule !== null);
}
