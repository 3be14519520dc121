import type { Damage } from "../core/base/store/jsonl.ts";
import type { Root } from "../core/base/store/root.ts";
import { logPaths, readConfig, TRACE } from "../gates/kit/config.ts";
import { readRefusals, type RefusalRow } from "../gates/kit/refusal_log.ts";
import { warn } from "./output.ts";

/** The paths of the gates' logs, as the gate configuration for this folder has them. */
export async function gateLogs(dir: string): Promise<ReturnType<typeof logPaths>> {
  return logPaths((await (await readConfig(dir, dir)).resolve(TRACE)).values);
}

/** Warns of a broken config file, which may have named another log. */
export async function refusalLog({ dir }: Root): Promise<string> {
  const { unreadable } = await readConfig(dir, dir);
  if (unreadable) warn(`${unreadable}. It was left out.`);
  return (await gateLogs(dir)).refusals;
}

/** The refusals that name a rule, oldest first. */
export async function ruleRefusals(root: Root, onDamage: (damage: Damage) => void): Promise<RefusalRow[]> {
  return readRefusals(await refusalLog(root), onDamage, ({ rule }) => rule !== null);
}
