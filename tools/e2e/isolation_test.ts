import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { hookSettings, litter, marks, startReplay, writeScript } from "../testing/replay.ts";

const RULE = { "CLAUDE.md": "MARKrule" };

const HOME_HARNESS = {
  "~/CLAUDE.md": "MARKparent",
  "~/CLAUDE.local.md": "MARKlocal",
  "~/AGENTS.md": "MARKagents",
  "~/.claude/CLAUDE.md": "MARKuser",
  "~/.claude/rules/r.md": "MARKuserRule",
  "~/.claude/skills/s/SKILL.md": "---\ndescription: MARKskill\n---\nBody",
  "~/my (tmp) [1]/CLAUDE.md": "MARKtmp",
  "~/my (tmp) [1]/.claude/skills/t/SKILL.md": "---\ndescription: MARKtmpSkill\n---\nBody",
};

const found = async (box, ...args) => (await box.exec(["find", ...args])).stdout.split("\n").filter(Boolean);

describe("the arms", () => {
  for (const tmp of ["~/my (tmp) [1]", "../tmp"]) {
    it(`get nothing of the user's harness, with the scratch folder in ${tmp}`, async () => {
      await using replay = await startReplay({ ...RULE, ...HOME_HARNESS }, "ok", "allowed_tools: [Skill]");
      const { box, mock } = replay;
      const touch = `touch ${box.path("ran")}; echo MARKhook`;
      box.write({
        "~/.claude/settings.json": hookSettings("SessionStart", touch, {
          effortLevel: "low",
          env: { CLAUDE_CODE_EFFORT_LEVEL: "low" },
        }),
        "~/.claude/settings.local.json": hookSettings("SessionStart", touch),
        "~/.claude.json": JSON.stringify({ mcpServers: { mine: { command: "sh", args: ["-c", touch] } } }),
      });
      await box.git("init", "--initial-branch=MARKbranch", box.home);
      await box.git("-C", box.home, "commit", "--allow-empty", "-m", "MARKcommit");
      box.env.TMPDIR = box.path(tmp);
      const arms = await replay.arms("CLAUDE.md");
      assertEquals([arms.with.error, arms.without.error], [null, null]);
      assertEquals([marks(arms.with), marks(arms.without)], [["MARKrule"], []]);
      assertEquals(await found(box, ".", "-name", "ran"), []);
      for (const { body, tools, text } of mock.requests) {
        assertEquals([body.output_config.effort, tools], ["medium", ["Skill"]]);
        assert(!text.includes("MEMORY.md"));
      }
    });
  }

  it("get the user's harness under --no-isolation", async () => {
    await using replay = await startReplay({ ...RULE, "~/.claude/CLAUDE.md": "MARKuser" });
    const arms = await replay.arms("CLAUDE.md", "--no-isolation");
    assertEquals([marks(arms.with), marks(arms.without)], [["MARKrule", "MARKuser"], ["MARKuser"]]);
    assert(replay.mock.requests[0].tools.includes("Bash"));
  });

  it("inherit nothing from a session around them", async () => {
    await using replay = await startReplay(RULE);
    Object.assign(replay.box.env, {
      CLAUDECODE: "1",
      CLAUDE_CODE_SIMPLE: "1",
      CLAUDE_CODE_SAFE_MODE: "1",
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
      CLAUDE_CODE_EFFORT_LEVEL: "low",
      CLAUDE_EFFORT: "low",
      ANTHROPIC_MODEL: "haiku",
    });
    const arms = await replay.arms("CLAUDE.md");
    assertEquals([arms.with.error, marks(arms.with)], [null, ["MARKrule"]]);
    const [{ body, model }] = arms.with.requests;
    assertEquals([body.output_config.effort, model], ["medium", "claude-opus-5-5"]);
  });

  it("leave nothing in the user's config folder or the temporary folder", async () => {
    const bash = [{ tool: "Bash", input: { command: "mkdir d; touch d/f; chmod 500 d" } }, "ok"];
    await using replay = await startReplay(RULE, bash, "allowed_tools: [Bash]");
    const { box } = replay;
    await box.ok("trust");
    assertEquals((await replay.arms("CLAUDE.md")).with.error, null);
    assertEquals(litter(box), []);
    // The client keeps these for itself, however often it runs.
    const own = /\/(backups|plugins)\//;
    assertEquals((await found(box, box.path("~/.claude"), "-mindepth", "2")).filter((path) => !own.test(path)), []);
  });
});

describe("the login", () => {
  const logins = {
    apiKeyHelper: (url) => ({ apiKeyHelper: "echo dummy-secret", env: { ANTHROPIC_BASE_URL: url } }),
    env: (url) => ({ env: { ANTHROPIC_AUTH_TOKEN: "dummy-secret", ANTHROPIC_BASE_URL: url } }),
  };
  for (const [name, settings] of Object.entries(logins)) {
    it(`works from ${name} in the user's settings, and is on no command line`, async () => {
      await using replay = await startReplay(RULE);
      const { box, mock } = replay;
      delete box.env.ANTHROPIC_API_KEY;
      box.env.ANTHROPIC_BASE_URL = `${mock.url}/overridden`;
      box.write({ "~/.claude/settings.json": JSON.stringify(settings(mock.url)) });
      writeScript(box, "wrapper", `echo "$@" >> ${box.path("argv")}; echo Starting; exec claude "$@"`);
      assertEquals((await replay.arms("CLAUDE.md", "--claude", "./wrapper")).with.error, null);
      assertEquals(mock.requests.map(({ credential }) => credential), ["dummy-secret", "dummy-secret"]);
      assert(!/dummy-secret|Write a line/.test(box.read("argv")));
    });
  }
});

describe("file tools", () => {
  it("stay in the scratch folder, and cannot write settings there", async () => {
    const write = (file_path) => ({ tool: "Write", input: { file_path, content: "made" } });
    const calls = (project) => ({
      tools: [
        write("out/mail.txt"),
        { tool: "Read", input: { file_path: "out/mail.txt" } },
        ...[`${project}/new.txt`, "../new.txt", ".claude/settings.json", "sub/.claude/skills/a/SKILL.md"].map(write),
        { tool: "Read", input: { file_path: `${project}/private.txt` } },
        { tool: "Read", input: { file_path: "../settings.json" } },
        { tool: "Grep", input: { pattern: "private", path: project, output_mode: "content" } },
      ],
    });
    await using replay = await startReplay(
      {
        ...RULE,
        "private.txt": "MARKprivate",
        "evals/0001-line/graders/made.md":
          "---\ntype: regex\npattern: made\ntarget: { source: file, path: out/mail.txt }\n---\n",
      },
      [() => calls(replay.box.dir), "ok"],
      "allowed_tools: [Write, Read, Grep]",
    );
    const arms = await replay.arms("CLAUDE.md");
    const refused = arms.with.requests[1].results.map(({ isError }) => isError);
    assertEquals(refused, [false, false, true, true, true, true, true, true, true]);
    assertEquals([marks(arms.with), arms.with.error], [
      ["MARKrule"],
      "the client denied a call of Write, which the case allows",
    ]);
    assertEquals(await found(replay.box, ".", "-name", "new.txt"), []);
  });
});
