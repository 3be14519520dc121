import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { it } from "@std/testing/bdd";
import { REPOSITORY } from "../../../tools/testing/sandbox.ts";

it("every module that cuts, replaces or applies asks whether the text may go", () => {
  // These define the edits, or make them only in a copy for a run.
  const exempt = /^core\/(?:measure\/|rules\/(?:blocks|insert|replay)\.ts|trim\/apply\.ts)|_test\.ts$/;
  const walk = (dir) =>
    [...Deno.readDirSync(join(REPOSITORY, dir))].flatMap(({ name, isDirectory }) =>
      isDirectory ? walk(`${dir}/${name}`) : `${dir}/${name}`
    );
  const silent = ["core", "cli"].flatMap(walk).filter((name) => {
    const source = name.endsWith(".ts") && !exempt.test(name) ? Deno.readTextFileSync(join(REPOSITORY, name)) : "";
    return /\b(?:removeBlocks|replaceBlock|applyPlan)\(/.test(source) &&
      !/\b(?:requireMayGo|whyItStays)\(/.test(source);
  });
  // It only adds markers.
  assertEquals(silent, ["core/upkeep/doctor/repair.ts"]);
});
