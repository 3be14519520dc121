import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { it } from "@std/testing/bdd";
import { REPOSITORY } from "../../../tools/testing/sandbox.ts";

it("every module that cuts, replaces or applies asks whether the text may go", () => {
  const walk = (dir) =>
    [...Deno.readDirSync(join(REPOSITORY, dir))].flatMap(({ name, isDirectory }) =>
      isDirectory ? walk(`${dir}/${name}`) : `${dir}/${name}`
    );
  const silent = ["core", "cli"].flatMap(walk).filter((name) => {
    const source = /(?<!_test)\.ts$/.test(name) ? Deno.readTextFileSync(join(REPOSITORY, name)) : "";
    return /\b(?:removeBlocks|replaceBlock|applyPlan)\(/.test(source) &&
      !/\b(?:requireMayGo|whyItStays)\(/.test(source);
  });
  assertEquals(silent.sort(), [
    // These make their cuts in a copy, for a run.
    "core/measure/tasks/evidence.ts",
    "core/measure/trial.ts",
    // These define the edits.
    "core/measure/trim/apply.ts",
    "core/rules/files/blocks.ts",
    "core/rules/remove/replay.ts",
    // It only adds markers.
    "core/upkeep/doctor/repair.ts",
  ]);
});
