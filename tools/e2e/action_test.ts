import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { parse } from "@std/yaml";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { InProcess } from "../testing/in_process.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";

const read = (name) => Deno.readTextFileSync(join(REPOSITORY, name));
const RULE = "- Name each migration after the table that it changes.\n";
const BRANCH = "a$(touch${IFS}ran)'b";

/** A branch that repeats a rule of its base. `trimwrit` on its PATH is a script with this body. */
async function pullRequest(body) {
  const box = new Sandbox({ "app/CLAUDE.md": RULE });
  box.write({ "~/bin/trimwrit": `#!/bin/sh\n${body(box)}\n` });
  Deno.chmodSync(box.path("~/bin/trimwrit"), 0o755);
  await box.git("init", "-q", "-b", BRANCH);
  await box.git("add", ".");
  await box.git("commit", "-qm", "Start");
  await box.git("checkout", "-qb", "topic");
  box.write({ "app/CLAUDE.md": RULE + RULE });
  await box.git("commit", "-qam", "Repeat");
  return box;
}

async function runAction(box, env = {}) {
  box.write({ "~/summary": "", "~/calls": "" });
  const result = await box.exec(["bash", join(REPOSITORY, "tools/action/run.sh")], {
    env: {
      PATH: `${box.path("~/bin")}:${box.env.PATH}`,
      GITHUB_STEP_SUMMARY: box.path("~/summary"),
      GITHUB_EVENT_NAME: "pull_request",
      GITHUB_REPOSITORY: "team/app",
      HEAD_REPOSITORY: "team/app",
      INPUT_ROOT: "app",
      INPUT_BASE: BRANCH,
      ...env,
    },
  });
  return { ...result, summary: box.read("~/summary") };
}

describe("the action", () => {
  it("annotates, sums up against the base, and leaves the repository as it was", async () => {
    using box = await pullRequest(({ program }) => `exec ${program.map(shellQuote).join(" ")} "$@"`);
    const { code, stdout, stderr, summary } = await runAction(box);
    assertEquals(code, 1, stderr);
    assertStringIncludes(stdout, "::warning file=app/CLAUDE.md,line=2,");
    const [, change, before, now] = /\*\*\+(\d+) tokens\*\*.* about (\d+) at \w{7}, and (\d+) now/.exec(summary);
    assert(before > 0 && change > 0 && now - before === Number(change), summary);
    assertStringIncludes(summary, "duplicate");
    assertEquals([await box.git("status", "--short"), statOf(box.path("app/ran"))], ["", null]);
    assertEquals((await box.git("worktree", "list")).trim().split("\n").length, 1);
  });

  it("gives the key to trim --against alone, and only for the repository's own code", async () => {
    using box = await pullRequest(() =>
      `echo "$ANTHROPIC_API_KEY$INPUT_KEY $*" >>~/calls; case $* in *--against*) exit "$PAID";; esac`
    );
    const CASES = [
      [{}, 1, 1],
      [{ PAID: "4" }, 1, 0],
      [{ GITHUB_EVENT_NAME: "push", HEAD_REPOSITORY: "" }, 1, 1],
      [{ HEAD_REPOSITORY: "fork/app" }, 0, 0],
      [{ HEAD_REPOSITORY: "" }, 0, 0],
      [{ GITHUB_EVENT_NAME: "pull_request_target", HEAD_REPOSITORY: "fork/app" }, 0, 0],
      [{ GITHUB_EVENT_NAME: "workflow_run" }, 0, 0],
      [{ INPUT_KEY: "" }, 0, 0],
      [{ INPUT_BASE: "--absent" }, 0, 0],
    ];
    for (const [env, paid, exit] of CASES) {
      const { code } = await runAction(box, { INPUT_KEY: "dummy", PAID: "1", ...env });
      const calls = box.read("~/calls").split("\n").filter((line) => /dummy|--against/.test(line));
      assertEquals([calls.length, code], [paid, exit], JSON.stringify(env));
      for (const call of calls) assertMatch(call, /^dummy trim .* --against=[\da-f]{40} --yes --max-usd=5$/);
    }
  });

  it("puts no expression into a shell, and sets each variable that the script reads", () => {
    const { steps } = parse(read("tools/action/action.yml")).runs;
    assertEquals(steps.filter(({ run }) => run?.includes("${{")), []);
    const names = new Set(read("tools/action/run.sh").match(/\b(?:INPUT|HEAD)_\w+/g));
    assertEquals(new Set(Object.keys(steps.at(-1).env)), names);
  });
});

it("the pre-commit hooks are commands that pass in a clean project", async () => {
  using box = new InProcess({ "CLAUDE.md": RULE });
  const hooks = parse(read(".pre-commit-hooks.yaml"));
  assertEquals(hooks.map(({ id }) => id), ["trimwrit-lint", "trimwrit-check"]);
  const [lint, check] = hooks.map(({ entry }) => entry.split(" ").slice(1));
  await box.ok(...lint);
  await box.ok(...check, "--root", REPOSITORY);
});
