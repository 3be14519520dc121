// `deno task package`: builds, and writes the plugin marketplace to dist/marketplace.
import { join } from "@std/path";
import { build } from "./build.ts";
import { writeMarketplace } from "./package/marketplace.ts";
import { REPOSITORY, runTask, say } from "./task.ts";

async function main(): Promise<void> {
  await build();
  writeMarketplace(join(REPOSITORY, "dist", "marketplace"), join(REPOSITORY, "dist", "trimwrit"));
  say("Wrote dist/marketplace. Add it with: claude plugin marketplace add ./dist/marketplace");
}

if (import.meta.main) await runTask(main);
