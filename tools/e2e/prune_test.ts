import { assertEquals, assertStringIncludes } from "@std/assert";
import { it } from "@std/testing/bdd";
import { Sandbox } from "../testing/sandbox.ts";

it("prune --results asks for a run only when a rule could be measured", async () => {
  using box = new Sandbox({ "CLAUDE.md": "# Rules\n" });
  await box.ok("log", "no shouting", "--consequence", "a complaint");
  await box.ok("case", "0001", "--prompt", "Say hello.", "--forbid", "!");
  assertStringIncludes(await box.ok("prune", "--results"), "unused-case");
  await box.ok("integrate", "0001", "--route", "important", "--rule", "Be calm.");
  const { code, stderr } = await box.run("prune", "--results");
  assertEquals([code, stderr.includes("there are no results")], [2, true]);
});
