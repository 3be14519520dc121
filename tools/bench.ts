// `deno task bench [NAME...]`: every figure in the docs comes from here.
import { Refusal } from "../core/base/errors.ts";
import { benchHook } from "./bench/hook.ts";
import { benchInventory } from "./bench/inventory.ts";
import { benchLint } from "./bench/lint.ts";
import { benchPlans } from "./bench/plans.ts";
import { benchRealFiles } from "./bench/real_files.ts";
import { benchRetrieval } from "./bench/retrieval.ts";
import { benchScan, benchScanLarge } from "./bench/scan.ts";
import { report, runTask } from "./task.ts";

const BENCHMARKS: Record<string, () => void | Promise<void>> = {
  plans: benchPlans,
  hook: benchHook,
  retrieval: benchRetrieval,
  inventory: benchInventory,
  lint: benchLint,
  "real-files": benchRealFiles,
  scan: benchScan,
  "scan-large": benchScanLarge,
};

await runTask(async () => {
  for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(BENCHMARKS)) {
    const benchmark = BENCHMARKS[name];
    if (!benchmark) {
      throw new Refusal(`there is no benchmark ${name}. Choose from: ${Object.keys(BENCHMARKS).join(" ")}`);
    }
    report(`\n## ${name}\n`);
    await benchmark();
  }
});
