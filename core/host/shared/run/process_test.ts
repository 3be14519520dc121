import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { inPlace } from "./place.ts";
import { start } from "./process.ts";

const { signal } = new AbortController();
const run = (argv, more) =>
  inPlace(
    undefined,
    (place) => start(argv, place, { env: { PATH: "/usr/bin:/bin" }, timeoutSeconds: 300, signal, ...more }),
  );

describe("starting a client", () => {
  it("is an outage when there is none", async () => {
    const { failure } = await run(["no-such-program"]);
    assertMatch(failure.reason, /^cannot start no-such-program/);
    assertEquals(failure.outage, "client");
  });

  it("says when it ran out of time", async () => {
    assertEquals((await run(["sleep", "300"], { timeoutSeconds: 0.01 })).failure, { reason: "timed out after 0.01s" });
  });

  it("stops it at a line, and keeps what it printed", async () => {
    const ended = await run(["sh", "-c", "echo one; exec sleep 300"], { stopsAt: (line) => line === "one" });
    assertEquals([ended.ending, ended.stdout, ended.failure], ["aborted", "one\n", undefined]);
  });
});
