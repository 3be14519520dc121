import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { MEASURE, weekly, withRepositories } from "../testing/weekly.ts";

describe("weekly, with the real client", () => {
  it("turns a second job away, stops at a usage limit, and still writes its list", async () => {
    using box = await withRepositories(new Sandbox());
    const [asked, release] = [Promise.withResolvers(), Promise.withResolvers()];
    await using mock = await startMock(async () => {
      asked.resolve();
      await release.promise;
      return { status: 429, headers: { "retry-after": "3600" } };
    });
    useMock(box, mock);
    const first = weekly(box, ...MEASURE);
    await Promise.race([asked.promise, first]);
    const second = await box.run("weekly");
    release.resolve();
    const { code, runs, outage, repos } = await first;
    assertEquals([second.code, /another trimwrit weekly is running \(process/.test(second.stderr)], [2, true]);
    assertEquals([code, runs, outage.kind, repos[2].unreached], [4, 1, "usage limit", true]);
    assertStringIncludes(box.read("~/.trimwrit/weekly/todo.md"), "stopped by an outage");
  });
});
