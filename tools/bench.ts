// `deno task bench [NAME...]`: every figure in the docs comes from here. `trim` also takes `--json`.
import { Refusal } from "../core/base/errors.ts";
import { benchHook } from "./bench/hook.ts";
import { benchInventory } from "./bench/inventory.ts";
import { benchLint } from "./bench/lint.ts";
import { benchPlans } from "./bench/plans.ts";
import { benchRealFiles } from "./bench/real_files.ts";
import { benchRetrieval } from "./bench/retrieval.ts";
import { benchScan, benchScanLarge } from "./bench/scan.ts";
import { benchTrim } from "./bench/trim.ts";
import { benchWorkspace } from "./bench/workspace.ts";
import { report, runTask } from "./task.ts";

const json = Deno.args.includes("--json");
const names = Deno.args.filter((arg) => arg !== "--json");

const BENCHMARKS: Record<string, () => void | Promise<void>> = {
  plans: benchPlans,
  trim: () => benchTrim(json),
  workspace: benchWorkspace,
  hook: benchHook,
  retrieval: benchRetrieval,
  inventory: benchInventory,
  lint: benchLint,
  "real-files": benchRealFiles,
  scan: benchScan,
  "scan-large": benchScanLarge,
};

await runTask(async () => {
  if (json && names.join() !== "trim") throw new Refusal("--json is for the benchmark trim alone.");
  for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
    const benchmark = BENCHMARKS[name];
    if (!benchmark) {
      throw new Refusal(`there is no benchmark ${name}. Choose from: ${Object.keys(BENCHMARKS).join(" ")}`);
    }
    if (!json) report(`\n## ${name}\n`);
    await benchmark();
  }
});
