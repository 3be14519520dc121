import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { countTests, failedFiles } from "./junit.ts";
import { groupModule } from "./test_fast.ts";
import { REPOSITORY, Sandbox } from "./testing/sandbox.ts";

const HEAD = 'import { describe, it } from "@std/testing/bdd";\n';
const FILES = {
  "a_test.js": `${HEAD}it("passes", () => {}); throw new Error("halfway");`,
  "b_test.js": `${HEAD}describe("a suite", () => { it("fails", () => Promise.reject(new Error())); });`,
  "c_test.js": `${HEAD}it("passes too", () => {});`,
};

function denoTest(box, file) {
  const flags = ["--allow-all", "--no-check", `--config=${REPOSITORY}/deno.json`, "--junit-path=report.xml"];
  return box.exec([Deno.execPath(), "test", ...flags, file]);
}

describe("a test file that throws after its first test", () => {
  it("fails by itself", async () => {
    using box = new Sandbox(FILES);
    const { code, stdout } = await denoTest(box, "a_test.js");
    assertEquals(code, 1);
    assertStringIncludes(stdout, "halfway");
  });

  it("fails in a group, whose other files still run and are named when they fail", async () => {
    using box = new Sandbox(FILES);
    box.write({ "group.js": groupModule(Object.keys(FILES).map((name) => box.path(name))) });
    const { code, stdout } = await denoTest(box, "group.js");
    assertEquals([code, countTests(box.read("report.xml"))], [1, { passed: 2, failed: 2, skipped: 0 }]);
    assertStringIncludes(stdout, `loading ${box.path("a_test.js")}`);
    assertEquals(failedFiles(box.read("report.xml")), ["b_test.js"]);
  });
});
