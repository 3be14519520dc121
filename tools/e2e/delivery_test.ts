import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { addRule, MODEL, NEEDED, obedient, USELESS } from "../testing/harness.ts";
import { hook } from "../testing/hooks.ts";
import { seedPrivate } from "../testing/mined.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { until } from "../testing/until.ts";

const TMUX = Deno.env.get("PATH").split(":").map((dir) => join(dir, "tmux")).find((path) => statOf(path));
const OWN_FILE = ".claude/on-demand/R0001.md";
const defer = (box, name, ...flags) => box.ok("rule", "defer", name, "--trigger", "When naming fruit.", ...flags);
const start = (box, cwd = box.dir, env = {}) =>
  hook(
    box,
    "context",
    { hook_event_name: "SessionStart", source: "startup", cwd, session_id: crypto.randomUUID() },
    env,
  );

describe("a rule under a budget", () => {
  it("writes nothing past it, and counts only the trigger line of a deferred rule", async () => {
    using box = new Sandbox({ "CLAUDE.md": "# Notes\n", ".trimwrit/budget.json": '{"CLAUDE.md": 60}' });
    await seedPrivate(box, [{ text: "Never say banana. ".repeat(20).trim() }]);
    for (const flags of [[], ["--dry-run"]]) {
      const { code, stdout } = await box.run("rule", "approve", "M0001", "--json", ...flags);
      assertEquals([code, JSON.parse(stdout).budgets[0].name], [3, "CLAUDE.md"]);
    }
    assertEquals([box.read("CLAUDE.md"), statOf(box.path(".trimwrit/ledger.jsonl"))], ["# Notes\n", null]);
    await defer(box, "M0001");
    await box.ok("rule", "approve", "M0001");
    assertEquals(JSON.parse((await box.run("lint", "--json")).stdout).budgets[0].over, false);
    const deferred = box.read("CLAUDE.md");
    assertEquals([(await box.run("rule", "defer", "R0001", "--promote")).code, box.read("CLAUDE.md")], [3, deferred]);
  });

  for (const [folder, name] of [["~/.claude/", "CLAUDE.md"], ["", "~/.claude/CLAUDE.md"]]) {
    it(`keeps its scope when ${folder}.trimwrit/budget.json has no room in the global file`, async () => {
      using box = new Sandbox({ [`${folder}.trimwrit/budget.json`]: JSON.stringify({ [name]: 1 }) });
      await addRule(box, "banana", NEEDED);
      const before = box.read("CLAUDE.md");
      const { code, stdout } = await box.run("rule", "scope", "R0001", "global", "--json");
      assertEquals([code, JSON.parse(stdout).budgets.map(({ name }) => name)], [3, [name]]);
      assertEquals([box.read("CLAUDE.md"), statOf(box.path("~/.claude/CLAUDE.md"))], [before, null]);
    });
  }
});

describe("the rule commands", () => {
  it("find in a subfolder the rule that was approved there", async () => {
    using box = new Sandbox({ "src/a.ts": "" });
    await box.git("init", "-q");
    await seedPrivate(box, [{ text: NEEDED }]);
    const inSubfolder = async (...args) => JSON.parse(await box.ok("--root", "src", "rule", ...args, "--json"));
    await inSubfolder("approve", "M0001");
    for (const command of ["list", "rot", "constraints"]) {
      assertEquals((await inSubfolder(command)).rules.map(({ rule }) => rule), ["R0001"]);
    }
    for (const command of ["retire", "restore"]) await inSubfolder(command, "R0001");
    assertEquals([box.read("CLAUDE.md").includes(NEEDED), statOf(box.path("src/.trimwrit"))], [true, null]);
  });

  it("show a global rule as global, wherever it was said", async () => {
    using box = new Sandbox();
    await seedPrivate(box, [{ text: NEEDED, scope: "global", status: "proposed" }]);
    assertMatch(await box.ok("rule", "list", "--all"), /M0001 +private +global/);
    assertStringIncludes(await box.ok("weekly"), "M0001 (global)");
  });
});

describe("rule defer", () => {
  for (const [form, notes] of [["LF", "# Notes\n"], ["a BOM, CRLF and no last line end", "\uFEFF# Notes\r\nText"]]) {
    it(`gives back every byte of a file with ${form}`, async () => {
      using box = new Sandbox({ "CLAUDE.md": notes });
      await addRule(box, "banana", `${NEEDED}\n\nNot even once.`);
      const before = box.read("CLAUDE.md");
      await defer(box, "R0001");
      const deferred = box.read("CLAUDE.md");
      assertStringIncludes(deferred, `When naming fruit, first read \`${OWN_FILE}\``);
      assert(!deferred.includes(NEEDED) && box.read(OWN_FILE).includes(NEEDED));
      await box.ok("rule", "retire", "R0001");
      assertEquals([box.read("CLAUDE.md"), statOf(box.path(OWN_FILE))], [notes, null]);
      await box.ok("rule", "restore", "R0001");
      assertEquals(box.read("CLAUDE.md"), deferred);
      await box.ok("rule", "defer", "R0001", "--promote");
      assertEquals([box.read("CLAUDE.md"), statOf(box.path(OWN_FILE))], [before, null]);
    });
  }

  it("moves a hand-written unit only with --apply, and its trigger line is no unit", async () => {
    const notes = "# Rules\n\n- Never say banana in a reply.\n- Always write dates in full.\n";
    using box = new Sandbox({ "CLAUDE.md": notes });
    const units = async () => (await box.ok("trim", "--list")).match(/\bU[0-9a-f]{6}(?!\.md)/g).sort();
    const before = await units();
    await defer(box, before[0]);
    assertEquals(box.read("CLAUDE.md"), notes);
    await defer(box, before[0], "--apply");
    assertStringIncludes(box.read("CLAUDE.md"), "first read");
    assertEquals(await units(), before);
    await box.ok("rule", "retire", before[0], "--apply");
    await box.ok("rule", "restore", before[0]);
    await box.ok("rule", "defer", before[0], "--promote", "--apply");
    assertEquals(box.read("CLAUDE.md"), notes);
  });

  it("is measured by its words, and pruned with its trigger line", async () => {
    using box = new Sandbox({ "CLAUDE.md": "# Notes\n" });
    await addRule(box, "banana", NEEDED);
    await addRule(box, "kumquat", USELESS);
    for (const name of ["R0001", "R0002"]) await defer(box, name);
    await using mock = await startMock(obedient);
    useMock(box, mock);
    await box.exec(["claude", "-p", "hello"]);
    assert(mock.requests.some(({ text }) => text.includes("When naming fruit")));
    assert(mock.requests.every(({ text }) => !text.includes(NEEDED)));

    const decide = ["--decide", "--batch", "3", "--margin", "0.8", "--ablate", "rule"];
    await box.ok("run", "--model", MODEL, "--jobs", "2", ...decide);
    const prune = async (...flags) => JSON.parse(await box.ok("prune", "--results", "--json", ...flags));
    const other = box.path(".claude/on-demand/R0002.md");
    Deno.renameSync(other, box.path("away"));
    assertEquals((await prune()).removable, []);
    Deno.renameSync(box.path("away"), other);
    assertEquals((await prune("--apply")).removed, ["R0002"]);
    assertEquals([box.read("CLAUDE.md").match(/R000\d(?=:)/g), statOf(other)], [["R0001"], null]);
  });
});

describe("the context gate", () => {
  it("reaches the project's subfolders and worktrees, and announces once", async () => {
    using box = new Sandbox({ "src/a": "", "~/project/a": "" });
    await box.git("init", "-q");
    await box.git("init", "-q", box.path("~/project"));
    await box.git("commit", "-q", "--allow-empty", "-m", "Start");
    await box.git("worktree", "add", "-q", box.path("~/tree"));
    assertEquals(await start(box), {});
    await seedPrivate(box, [
      { text: NEEDED },
      { text: "Hidden: proposed.", status: "proposed" },
      { text: "Hidden: global.", scope: "global" },
      { text: "Hidden: deferred." },
    ]);
    await defer(box, "M0004");
    assertEquals((await start(box, box.dir, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" })).notice, undefined);
    const { context, notice } = await start(box);
    assert(context.includes(NEEDED) && !context.includes("Hidden"));
    assertEquals(Deno.readTextFileSync(/When naming fruit, first read `(.*)`/.exec(context)[1]), "Hidden: deferred.\n");
    assertEquals(notice.match(/M000\d/g), ["M0001", "M0004"]);
    for (const dir of ["src", "~/tree"]) assertEquals(await start(box, box.path(dir)), { context });
    assertEquals(await start(box, box.path("~/project")), {});
    await box.ok("rule", "approve", "M0001");
    await box.ok("rule", "retire", "M0004");
    assertEquals(await start(box), {});
  });

  it("keeps rules whole, and says which did not fit", async () => {
    using box = new Sandbox();
    const text = `${"Mind this. ".repeat(80)}End.`;
    await seedPrivate(box, Array.from({ length: 15 }, () => ({ text, cases: [] })));
    await box.ok("rule", "pin", "M0015");
    const { context, notice } = await start(box);
    assert(context.length <= 10_000 && context.includes("[M0015]"));
    assertEquals(context.split(text).length - 1, 9);
    assertStringIncludes(context, "6 more rules did not fit");
    assertMatch(notice, /6 rules did not fit .*M0009/);
  });

  it("brings a correction typed into the real client to the next conversation", {
    skip: !TMUX || !statOf(CLAUDE),
  }, async () => {
    using box = new Sandbox();
    const said = "No, that is wrong. From now on never say banana in this project";
    const session = crypto.randomUUID();
    const candidate = {
      ...{ rule: NEEDED, why: "The user dislikes the word.", tag: "wording", scope: "project", enforceable: false },
      quotes: [{ session, quote: said }],
      case: {
        prompt: "Name a yellow fruit.",
        forbid: "banana",
        attempt: "banana|lemon",
        bad: "A banana.",
        good: "A lemon.",
      },
    };
    await using mock = await startMock(({ tools, turn }) =>
      tools.includes("StructuredOutput") && turn === 0
        ? { tool: "StructuredOutput", input: { candidates: [candidate] } }
        : `A banana, answer ${turn + 1}.`
    );
    useMock(box, mock);
    const [command, ...args] = [...box.program, "gate", "context"];
    box.write({
      "~/.claude.json": JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [box.env.ANTHROPIC_API_KEY.slice(-20)] },
        projects: { [box.dir]: { hasTrustDialogAccepted: true } },
      }),
      "~/.claude/settings.json": JSON.stringify({
        hooks: { SessionStart: [{ hooks: [{ type: "command", command, args }] }] },
      }),
    });
    const tmux = (...words) => box.exec([TMUX, "-S", join(box.base, "s"), "-f", "/dev/null", ...words]);
    const shows = (words) => until(async () => (await tmux("capture-pane", "-p")).stdout.includes(words));
    async function type(words) {
      await tmux("send-keys", "-l", words);
      await shows(words);
      await tmux("send-keys", "Enter");
    }
    try {
      await tmux("new-session", "-d", "-x", "160", "sh", "-c", `claude --session-id ${session} 'Name a fruit'`);
      await shows("answer 1");
      await type(said);
      await shows("answer 2");
      await type("/exit");
      await until(async () => (await tmux("has-session")).code !== 0);
    } finally {
      await tmux("kill-server");
    }

    await box.ok("mine", "scan");
    await box.ok("mine", "distill", "--model", MODEL, "--out", "candidates.json");
    assertStringIncludes(mock.requests.find(({ tools }) => tools.includes("StructuredOutput")).text, said);
    await box.ok("mine", "ingest", "candidates.json");
    assert(mock.requests.every(({ text, tools }) => !text.includes(NEEDED) || tools.includes("StructuredOutput")));
    await box.exec(["claude", "-p", "Name another fruit"]);
    assertStringIncludes(
      mock.requests.findLast(({ text }) => text.includes("another fruit")).text,
      `[M0001] ${NEEDED}`,
    );
  });
});
