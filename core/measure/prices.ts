// What runs have cost before, so that a cap knows a price from the first run of a call.
import * as v from "valibot";
import { readJsonl } from "../base/store/jsonl.ts";
import type { Root } from "../base/store/root.ts";
import { historyPaths } from "./results_folder.ts";

const Priced = v.object({
  case: v.string(),
  model: v.string(),
  cost_usd: v.number(),
  attempted: v.object({ with: v.number(), without: v.number() }),
});

/** The dearest stored run of a case on a model, or for a new case that of the model. 0 when there is none. */
export function storedPrices(root: Root): (name: string, model: string) => number {
  const dearest = new Map<string, number>();
  for (const path of historyPaths(root)) {
    for (const line of readJsonl(path, Priced, () => {/* It has no price. `History` reports real damage. */})) {
      const runs = line.attempted.with + line.attempted.without;
      if (runs === 0 || line.cost_usd <= 0) continue;
      for (const key of [line.model, `${line.model}\n${line.case}`]) {
        dearest.set(key, Math.max(dearest.get(key) ?? 0, line.cost_usd / runs));
      }
    }
  }
  return (name, model) => dearest.get(`${model}\n${name}`) ?? dearest.get(model) ?? 0;
}
