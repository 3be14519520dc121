import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { calls, transcript, user } from "../bench/transcripts/records.ts";
import { bash, hook, toolCall } from "../testing/hooks.ts";
import { Sandbox } from "../testing/sandbox.ts";

const LEDGER = ".trimwrit/ledger.jsonl";
const SKIP = bash("git commit --no-verify");
const GUARD = ["--pattern=--no-verify", "--refuses", "git commit --no-verify", "--passes", "git commit"];

function rule(id, set = {}) {
  const fields = { status: "live", text: "Never use `--no-verify`.", ...set };
  return `${JSON.stringify({ kind: "rule", rule: id, ref: `uid-${id}`, set: fields })}\n`;
}

async function project(files) {
  const box = new Sandbox({ "sub/a": "", "../other/a": "", ...files });
  await box.git("init", "-q");
  return box;
}

const send = (box, event, where = ".") => hook(box, "rule-guard", { ...event, cwd: box.path(where) });

describe("trimwrit rule guard", () => {
  it("proves, backtests and stores a guard that holds in its project until the user clears it", async () => {
    using box = await project({ [LEDGER]: rule("R1") + rule("R2", { text: "Be brief." }) });
    const past = [user("Go"), calls("t", "Bash", SKIP.tool_input)];
    box.write({
      "~/.claude/projects/p/s1.jsonl": transcript(past, { cwd: box.dir }),
      "~/.claude/projects/q/s2.jsonl": transcript(past, { cwd: box.path("../other"), sessionId: "s2" }),
    });
    assertEquals(JSON.parse(await box.ok("rule", "guard", "--json")).prose.map(({ rule }) => rule), ["R1"]);
    assertEquals(await send(box, SKIP), {});
    const { stdout, stderr } = await box.run("rule", "guard", "R1", ...GUARD, "--message", "Fix the hook.");
    assertStringIncludes(stdout, "refused 1 of 1 call in 1 session");
    assertStringIncludes(stderr, "not installed");
    assertMatch((await send(box, SKIP)).refusal, /rule R1 forbids[^]*Fix the hook/);
    assertStringIncludes(box.read("~/.trimwrit/door-refusals.jsonl"), '"uid-R1"');
    assertMatch((await send(box, SKIP, "sub")).refusal, /R1/);
    assertEquals(await send(box, SKIP, "../other"), {});

    for (const words of [["--clear"], GUARD]) {
      const agent = await box.exec([...box.program, "rule", "guard", "R1", ...words], { env: { CLAUDECODE: "1" } });
      assertStringIncludes(agent.stderr, "your own terminal");
    }
    await box.ok("install", "rule-guard");
    assertEquals(JSON.parse(await box.ok("rule", "guard", "--json")).installed, true);
    await box.ok("rule", "guard", "R1", "--clear");
    assertEquals(await send(box, SKIP), {});
  });

  it("stores nothing that its samples do not bear out", async () => {
    using box = await project({ [LEDGER]: rule("R1") });
    const table = [
      [GUARD.slice(0, 3), /one sample that it refuses and one that it passes/],
      [[...GUARD, "--refuses", "echo --no-verify"], /--mentions/],
      [[...GUARD, "--passes", "git push --no-verify"], /should pass/],
      [["--pattern=a(?!b)", ...GUARD.slice(1)], /cannot look around/],
      [[...GUARD, "--path", "a"], /either --pattern or --path/],
      [[...GUARD, "--dry-run"], /not installed/],
    ];
    for (const [words, message] of table) assertMatch((await box.run("rule", "guard", "R1", ...words)).stderr, message);
    assertEquals(box.read(LEDGER), rule("R1"));
  });

  it("holds a path in worktrees and through links, mends its cache, and ends with the rule", async () => {
    using box = await project({ [LEDGER]: rule("R1") });
    await box.git("add", ".");
    await box.git("commit", "-qm", "Start");
    await box.git("worktree", "add", "-q", "../tree");
    Deno.symlinkSync("sub/a", box.path("link"));
    await box.ok("rule", "guard", "R1", "--path", "sub/**", "--refuses", "sub/a", "--passes", "b");
    assertMatch((await send(box, bash("echo x > sub/a"), "../tree")).refusal, /changes/);
    for (const { name } of Deno.readDirSync(box.path("~/.trimwrit/guard-cache"))) {
      const path = `~/.trimwrit/guard-cache/${name}`;
      box.write({ [path]: box.read(path).replace("sub/**", "sup/**") });
    }
    assertMatch((await send(box, toolCall("Write", { file_path: box.path("link") }), "../tree")).refusal, /changes/);
    box.write({ [LEDGER]: `${box.read(LEDGER)}{"kind":"removal","rule":"R1","ref":"uid-R1"}\n` });
    assertEquals(await send(box, bash("echo x > sub/a"), "../tree"), {});
  });

  it("holds a path against git rm, git mv and a wider shell glob", async () => {
    using box = await project({ [LEDGER]: rule("R1"), "db/001.sql": "", "db/notes.md": "", "new.sql": "" });
    await box.ok("rule", "guard", "R1", "--path", "db/*.sql", "--refuses", "db/001.sql", "--passes", "b");
    const refused = [
      "git rm db/001.sql",
      "git -C db rm -q '*.sql'",
      "git rm -r db",
      "git mv db/001.sql old.sql",
      "git mv new.sql db",
      "rm db/*",
      "sed -i s/a/b/ */00*",
    ];
    const passed = ["git rm --cached db/001.sql", "git mv -n new.sql db", "git mv db/notes.md .", "rm db/[n]*", "rm *"];
    for (const line of [...refused, ...passed]) {
      assertEquals([line, "refusal" in await send(box, bash(line))], [line, refused.includes(line)]);
    }
  });

  it("runs imported guards in their scope, and reports once those that it cannot run", async () => {
    const imported = (id, pattern, project_name = "project") =>
      rule(id, { details: { project_name, guard: { tool: "*", pattern, message: "No." } } });
    using box = await project({
      "~/.trimwrit/mined/.trimwrit/ledger.jsonl": imported("M1", "--force(?!-with-lease)") +
        imported("M2", "push", "other") + imported("M3", "push(") + imported("M4", "(?=x)(x+)+y"),
    });
    assertMatch((await send(box, bash("git push --force"))).refusal, /M1/);
    const { refusal, notice } = await send(box, bash("git push --force-with-lease"));
    assertEquals(refusal, undefined);
    assertMatch(notice, /M3 did not run/);
    assertEquals(await send(box, bash("git push")), {});
    assertMatch((await send(box, bash(`ls y${"x".repeat(60)}`))).notice, /M4 did not run.*runs away/);
  });
});
