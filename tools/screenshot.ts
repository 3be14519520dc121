// Makes docs/images/viz.png from invented data: deno run -A tools/screenshot.ts
import { join } from "@std/path";
import { Refusal } from "../core/base/errors.ts";
import { CHROMIUM, withTab } from "./screenshot/browser.ts";
import { inventedProject } from "./screenshot/invented.ts";
import { REPOSITORY, runTask, say } from "./task.ts";
import { Sandbox } from "./testing/sandbox.ts";

const IMAGE = "docs/images/viz.png";

await runTask(async () => {
  if (!CHROMIUM) throw new Refusal("there is no chromium on PATH. Install it.");
  using box = new Sandbox();
  // The page is titled after its folder, so the picture itself says what it is.
  const [dir, page] = [join(box.base, "invented-example"), join(box.base, "page.html")];
  box.write(inventedProject(dir));
  Deno.renameSync(box.dir, dir);
  Deno.mkdirSync(box.dir);
  await box.ok("viz", "--root", dir, "--out", page, "--no-open");
  await withTab(box.base, async (tab) => {
    await tab.open(page, { width: 1280, height: 760 });
    await tab.screenshot(join(REPOSITORY, IMAGE));
  });
  say(`Wrote ${IMAGE}`);
});
