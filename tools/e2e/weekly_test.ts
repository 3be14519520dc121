import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useMock } from "../testing/client.ts";
import { addRule, MODEL, obedient, USELESS } from "../testing/harness.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const MEASURE = ["--measure", "--model", MODEL, "--margin", "0.8"];

/** The repositories `b` and `c`, each with one useless rule, and before them `a`, which cannot be read. */
async function repositories() {
  const box = new Sandbox({ "CLAUDE.md": "# Notes\n", "~/code/a/CLAUDE.md": new Uint8Array([0xff, 0xfe, 0]) });
  await addRule(box, "kumquat", USELESS);
  for (const name of ["b", "c"]) await box.exec(["cp", "-R", box.dir, box.path(`~/code/${name}`)]);
  for (const name of ["a", "b", "c"]) await box.git("init", "-q", box.path(`~/code/${name}`));
  return box;
}

async function weekly(box, ...flags) {
  const { code, stdout } = await box.run("weekly", "--roots", "~/code", "--json", ...flags);
  return { code, ...JSON.parse(stdout) };
}

describe("weekly", () => {
  it("shares one budget, proposes a diff, and edits only with --apply", async () => {
    using box = await repositories();
    await using mock = await startMock(obedient);
    useMock(box, mock);
    const { code, runs, repos: [a, b, c] } = await weekly(box, ...MEASURE, "--jobs", "2", "--budget", "16");
    assertEquals([code, b.inert, c.inert, b.measured.runs + (c.measured?.runs ?? 0)], [1, ["R0001"], [], runs]);
    assert(runs <= 16);
    assertMatch(a.problems[0], /not UTF-8/);
    assertMatch(box.read("~/.trimwrit/weekly/todo.md"), /Delete R0001.*```diff\n--- CLAUDE.md.*\n-Never say kumquat/s);
    assertStringIncludes(box.read("~/code/b/CLAUDE.md"), USELESS);

    const applied = await weekly(box, "--apply", "--model", MODEL);
    assertEquals([applied.runs, box.read("~/code/b/CLAUDE.md")], [0, "# Notes\n"]);
    assertStringIncludes(box.read("~/code/c/CLAUDE.md"), USELESS);
  });

  it("turns a second job away, stops at a usage limit, and still writes its list", async () => {
    using box = await repositories();
    const [asked, release] = [Promise.withResolvers(), Promise.withResolvers()];
    await using mock = await startMock(async () => {
      asked.resolve();
      await release.promise;
      return { status: 429, headers: { "retry-after": "50" } };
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

  it("lists pending tags, and runs no untrusted case", async () => {
    using box = new Sandbox({ "CLAUDE.md": "# Notes\n" });
    await addRule(box, "kumquat", USELESS);
    await box.ok("log", "never", "--tag", "deploys", "--consequence", "an outage");
    const prompt = "evals/0001-no-kumquat/prompt.md";
    box.write({
      [prompt]: box.read(prompt).replace(/^allowed_tools:.*\n/m, "").replace("\n", "\nallowed_tools: [Bash]\n"),
    });
    await using mock = await startMock(obedient);
    useMock(box, mock);
    const { runs, repos: [repo] } = JSON.parse((await box.run("weekly", "--json", ...MEASURE)).stdout);
    assertEquals([runs, repo.pending.map(({ tag }) => tag)], [0, ["deploys"]]);
    assertMatch(repo.problems[0], /not trusted/);
  });

  it("scans for free, and distills only when asked", async () => {
    using box = new Sandbox({ "CLAUDE.md": "# Notes\n" });
    await using mock = await startMock(({ tools }) =>
      tools.includes("StructuredOutput") ? { tool: "StructuredOutput", input: { candidates: [] } } : "Done."
    );
    useMock(box, mock);
    const said = {
      ...{ type: "user", uuid: "u1", sessionId: "s1", cwd: box.dir, timestamp: new Date().toISOString() },
      message: { role: "user", content: "No, that is wrong. I told you never to push to main, stop doing that." },
    };
    box.write({ "~/.claude/projects/p/s1.jsonl": `${JSON.stringify(said)}\n` });
    const free = JSON.parse(await box.ok("weekly", "--json"));
    assertEquals([free.undistilled, free.archived, mock.requests.length], [1, 1, 0]);
    const paid = JSON.parse(await box.ok("weekly", "--json", "--distill", "--model", MODEL));
    assertEquals([paid.runs, paid.distilled, paid.undistilled], [1, { calls: 1, read: 1, left: 0 }, 0]);
  });
});
