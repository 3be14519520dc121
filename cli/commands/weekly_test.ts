import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useFakeClient } from "../../tools/testing/fake_client.ts";
import { addRule, MODEL, obedient, USELESS } from "../../tools/testing/harness.ts";
import { InProcess } from "../../tools/testing/in_process.ts";
import { MEASURE, weekly, withRepositories } from "../../tools/testing/weekly.ts";

describe("weekly", () => {
  it("shares one budget, proposes a diff, and edits only with --apply", async () => {
    using box = await withRepositories(new InProcess());
    useFakeClient(box, obedient);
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
    using box = await withRepositories(new InProcess());
    const [asked, release] = [Promise.withResolvers(), Promise.withResolvers()];
    useFakeClient(box, async () => {
      asked.resolve();
      await release.promise;
      return "Claude AI usage limit reached";
    });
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
    using box = new InProcess({ "CLAUDE.md": "# Notes\n" });
    await addRule(box, "kumquat", USELESS);
    await box.ok("log", "never", "--tag", "deploys", "--consequence", "an outage");
    const prompt = "evals/0001-no-kumquat/prompt.md";
    box.write({
      [prompt]: box.read(prompt).replace(/^allowed_tools:.*\n/m, "").replace("\n", "\nallowed_tools: [Bash]\n"),
    });
    useFakeClient(box, obedient);
    const { runs, repos: [repo] } = JSON.parse((await box.run("weekly", "--json", ...MEASURE)).stdout);
    assertEquals([runs, repo.pending.map(({ tag }) => tag)], [0, ["deploys"]]);
    assertMatch(repo.problems[0], /not trusted/);
  });

  it("scans for free, and distills only when asked", async () => {
    using box = new InProcess({ "CLAUDE.md": "# Notes\n" });
    const client = useFakeClient(box, () => ({ tool: "StructuredOutput", input: { candidates: [] } }));
    const said = {
      ...{ type: "user", uuid: "u1", sessionId: "s1", cwd: box.dir, timestamp: new Date().toISOString() },
      message: { role: "user", content: "No, that is wrong. I told you never to push to main, stop doing that." },
    };
    box.write({ "~/.claude/projects/p/s1.jsonl": `${JSON.stringify(said)}\n` });
    const free = JSON.parse(await box.ok("weekly", "--json"));
    assertEquals([free.undistilled, free.archived, client.requests.length], [1, 1, 0]);
    const paid = JSON.parse(await box.ok("weekly", "--json", "--distill", "--model", MODEL));
    assertEquals([paid.runs, paid.distilled, paid.undistilled], [1, { calls: 1, read: 1, left: 0 }, 0]);
  });
});
