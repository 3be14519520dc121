import { assertEquals, assertStringIncludes } from "@std/assert";
import { it } from "@std/testing/bdd";
import { Sandbox } from "../testing/sandbox.ts";

it("every command sees the same files in a monorepo that has no CLAUDE.md at its top", async () => {
  using box = new Sandbox({
    "AGENTS.md": "- Sign every reply with a fish.\n",
    "api/CLAUDE.md": "- Routes are in `routes/v1.ts`.\n",
    "api/routes/health.ts": "",
  });
  await box.git("init");
  const json = async (...args) => JSON.parse((await box.run(...args, "--json")).stdout);
  const { tokens, findings } = await json("lint");
  assertEquals(findings.map(({ file, kind }) => `${file} ${kind}`), ["api/CLAUDE.md missing-path"]);
  assertEquals((await json("audit")).summary.harness_count, 2);
  assertStringIncludes(await box.ok("trim", "--list"), `2 units, about ${tokens} tokens per request and 14 in other`);
  await box.ok("prune");

  await box.exec([...box.program, "viz", "--no-open", "--out", "../page.html"], { cwd: box.path("api") });
  assertStringIncludes(box.read("page.html"), "with a fish");
});
