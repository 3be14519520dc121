import { assertEquals, assertMatch, assertRejects } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { runProcess } from "./spawn.ts";

async function assertGone(stdout) {
  const { stdout: states } = await runProcess(["ps", "-o", "stat=", "-p", stdout.trim().replaceAll("\n", ",")]);
  assertMatch(states, /^(\s*Z\S*)*\s*$/);
}

describe("runProcess", () => {
  it("passes a large input and output whole, line by line too", async () => {
    const stdin = "\u00e9\u20ac line\n".repeat(100_000);
    const lines = [];
    const result = await runProcess(["cat"], { stdin, onLine: (line) => lines.push(`${line}\n`) });
    assertEquals(result, { ending: "exit", code: 0, stdout: stdin, stderr: "" });
    assertEquals(lines.join(""), stdin);
  });

  it("throws when the program cannot start", async () => {
    await assertRejects(() => runProcess(["./no such program"]));
  });

  it("stops orphans, children with no environment, and a program that ignores SIGTERM", async () => {
    const stop = new AbortController();
    const script = "trap '' TERM; (sleep 300 & echo $!); env -i sleep 300 & echo $!; echo $$; wait";
    let seen = 0;
    const result = await runProcess(["sh", "-c", script], {
      signal: stop.signal,
      onLine: () => ++seen === 3 && stop.abort(),
    });
    assertEquals(result.ending, "aborted");
    await assertGone(result.stdout);
  });

  it("reports a timeout", async () => {
    assertEquals((await runProcess(["sleep", "300"], { timeoutMs: 10 })).ending, "timeout");
  });

  it("does not wait for a grandchild that holds the pipes, and stops it only when asked", async () => {
    const argv = ["sh", "-c", "sleep 300 & echo $!"];
    Deno.kill(Number((await runProcess(argv)).stdout), "SIGKILL");
    await assertGone((await runProcess(argv, { sweep: true })).stdout);
  });
});
