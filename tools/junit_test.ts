import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { countTests } from "./junit.ts";
import { Sandbox } from "./testing/sandbox.ts";

async function count(source) {
  using box = new Sandbox({ "a_test.js": `import { after, describe, it } from "node:test";\n${source}` });
  await box.exec([Deno.execPath(), "test", "--allow-all", "--junit-path", "report.xml"]);
  return countTests(box.read("report.xml"));
}

describe("countTests", () => {
  it("counts the tests of a real report, and not their suites", async () => {
    const counts = await count(`
      describe("outer", () => {
        it("passes", () => {});
        it('fails on <testcase name="x">', () => { throw new Error('<testcase name="y"><skipped/>'); });
        it.skip("is skipped", () => {});
        describe("inner", () => { it("passes", () => {}); });
      });
      it("stands alone", () => {});`);
    assertEquals(counts, { passed: 3, failed: 1, skipped: 1 });
  });

  it("counts a suite that fails by itself", async () => {
    const counts = await count(`describe("a", () => { after(() => { throw new Error(); }); it("b", () => {}); });`);
    assertEquals(counts, { passed: 1, failed: 1, skipped: 0 });
  });

  it("finds none in a run of nothing", async () => {
    assertEquals(await count(""), { passed: 0, failed: 0, skipped: 0 });
  });
});
