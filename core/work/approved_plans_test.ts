import { assert, assertStringIncludes } from "@std/assert";
import { it } from "@std/testing/bdd";
import { Sandbox } from "../../tools/testing/sandbox.ts";

it("an approved plan is stored without its secrets", async () => {
  using box = new Sandbox();
  const token = `ghp_${"a1B2".repeat(9)}`;
  const plan = { title: `Use ${token}`, analysis: token, files: [{ path: "a.ts", type: "create", reason: token }] };
  const script = `import { recordPlan } from "${import.meta.resolve("./approved_plans.ts")}"; recordPlan("p", ${
    JSON.stringify(plan)
  });`;
  await box.exec([Deno.execPath(), "eval", "--config", new URL("../../deno.json", import.meta.url).pathname, script]);
  const { stdout } = await box.exec(["grep", "-rh", "a.ts", box.path("~/.trimwrit")]);
  assertStringIncludes(stdout, "Use ");
  assert(!stdout.includes(token));
});
