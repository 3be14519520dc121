import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { isBuiltInCommand } from "../../core/host/claude/names.ts";
import { isSkillName } from "../../core/deliver/skills/layers.ts";
import { countUse, countView } from "../../core/deliver/skills/counters.ts";
import { liveSkills } from "../../core/deliver/skills/library.ts";
import { applyReview, reviewSkills } from "../../core/deliver/skills/lifecycle.ts";
import { DEFAULT_LIMITS } from "../../core/deliver/skills/limits.ts";
import { record } from "../../core/deliver/skills/changes.ts";
import { snapshot } from "../../core/deliver/skills/reflect/curate.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { draftingFor, draftReply, scriptedDraft } from "../testing/drafts.ts";
import { MODEL } from "../testing/harness.ts";
import { startMock } from "../testing/mock_api.ts";
import { REPOSITORY } from "../testing/sandbox.ts";
import { add, Library, MINE, SKILLS } from "../testing/skill_library.ts";

describe("the life cycle", () => {
  it("follows the table", () => {
    using box = new Library();
    box.propose(
      ...["idle", "seen", "viewy", "usey", "touched"].map((name) => add(name)),
      add("wide", { level: "global" }),
    );
    box.write({
      [`${SKILLS}/touched/notes.md`]: "Mine.",
      [`${SKILLS}/idle/SKILL.md`]: box.read(`${SKILLS}/idle/SKILL.md`).replaceAll("\n", "\r\n"),
    });
    for (const name of ["seen", "viewy", "viewy", "viewy"]) {
      countView(box.layers, box.path(`${SKILLS}/${name}/SKILL.md`));
    }
    for (const name of ["viewy", "usey", "usey", "absent", "../usey"]) countUse(box.layers, name);
    box.pass(99);
    assertEquals(box.states().idle, "probation");
    box.pass(1);
    const expected = {
      idle: "unused",
      seen: "viewed",
      touched: "edited",
      usey: "used",
      viewy: "used",
      wide: "probation",
    };
    assertEquals(box.states(), expected);
    const tight = { capacity_project: 1, graduation_suspended: true };
    assertEquals(box.states(tight), { ...expected, idle: "suspended", viewy: "crowded" });

    const review = reviewSkills(box.layers, DEFAULT_LIMITS);
    countUse(box.layers, "idle");
    assertEquals(applyReview(review).archived, []);
  });

  it("archives past a damaged sidecar, and gives a new probation however a skill comes back", async () => {
    using box = new Library({ ".claude/trimwrit-gates.json": '{"skill-keeper": {"probation_project": 2}}' });
    box.propose(add("broken"), add("moved"), add("restored"));
    box.write({ [`${SKILLS}/broken/.sidecar.json`]: "{" });
    box.pass(2);
    const before = box.contents();
    assertMatch((await box.run("skill", "review")).stdout, /moved .* archive: never used/);
    assertEquals(box.contents(), before);
    const { code, stderr } = await box.run("skill", "review", "--apply");
    assertEquals([code, box.states()], [1, {}]);
    assertStringIncludes(stderr, "broken/.sidecar.json");

    box.write({ [`${SKILLS}/restored/SKILL.md`]: MINE });
    assertEquals((await box.run("skill", "restore", "restored")).code, 2);
    assertEquals(box.read(`${SKILLS}/restored/SKILL.md`), MINE);
    Deno.removeSync(box.path(`${SKILLS}/restored`), { recursive: true });
    await box.ok("skill", "restore", "restored");
    Deno.renameSync(box.path(`${SKILLS}/.archive/moved`), box.path(`${SKILLS}/moved`));
    applyReview(reviewSkills(box.layers, DEFAULT_LIMITS));
    assertEquals(box.states({ probation_project: 2 }), { moved: "probation", restored: "probation" });
    await box.ok("rule", "pin", "S0002");
    box.pass(2);
    assertEquals(box.states({ probation_project: 2 }), { moved: "pinned", restored: "unused" });
  });

  it("moves the folder for rule retire and rule restore, in either layer", async () => {
    using box = new Library();
    box.propose(add("one"), add("wide", { level: "global" }));
    box.pass(300);
    const text = box.read(`${SKILLS}/one/SKILL.md`);
    await box.ok("rule", "retire", "S0001", "--dry-run");
    assertEquals(box.states(), { one: "unused", wide: "unused" });
    for (const id of ["S0001", "global:S0001"]) await box.ok("rule", "retire", id);
    assertEquals([box.states(), box.read(`${SKILLS}/.archive/one/SKILL.md`)], [{}, text]);
    assertMatch((await box.run("rule", "retire", "S0001")).stderr, /already removed/);

    // Its name passes to another skill, which is neither retired nor restored in its place.
    box.propose(add("one", { body: "Other words." }));
    assertMatch((await box.run("rule", "retire", "S0001")).stderr, /already removed/);
    assertMatch((await box.run("rule", "restore", "S0001")).stderr, /now called one/);
    await box.ok("rule", "retire", "S0002");
    assertEquals((await box.run("rule", "restore", "S0001", "--target", "CLAUDE.md")).code, 2);
    for (const id of ["S0001", "global:S0001"]) await box.ok("rule", "restore", id);
    assertEquals([box.states(), box.read(`${SKILLS}/one/SKILL.md`)], [{ one: "probation", wide: "probation" }, text]);
  });

  it("retires an edited skill's rule only once its owner has taken the folder away", async () => {
    using box = new Library();
    box.propose(add("one"));
    box.write({ [`${SKILLS}/one/SKILL.md`]: MINE });
    const before = box.contents();
    assertMatch((await box.run("rule", "retire", "S0001", "--apply")).stderr, /edited by hand/);
    assertEquals(box.contents(), before);
    Deno.removeSync(box.path(`${SKILLS}/one`), { recursive: true });
    await box.ok("rule", "retire", "S0001");
    assertMatch((await box.run("rule", "restore", "S0001")).stderr, /one is not in .*\.archive/);
  });

  it("does not hand out a skill's description as a rule", async () => {
    using box = new Library();
    box.propose(add("one"));
    assertEquals([await box.ok("rule", "constraints"), await box.ok("rule", "export")], ["", ""]);
  });

  it("follows a retirement that came with a pull of the ledger alone", () => {
    using box = new Library();
    box.propose(add("one"));
    record(box.layers[0], [{ skill: liveSkills(box.layers)[0], now: "archived", reason: "Wrong" }]);
    assertEquals(box.states(), { one: "retired" });
  });

  it("takes a hidden file or a link for an edit, and writes through no link", async () => {
    using box = new Library({ "elsewhere/log": "" });
    box.propose(add("dotted"), add("linked"), add("browsed"));
    box.write({ [`${SKILLS}/dotted/.env`]: "A=1", [`${SKILLS}/browsed/.DS_Store`]: "" });
    Deno.removeSync(box.path(`${SKILLS}/linked/.ledger.jsonl`));
    Deno.symlinkSync(box.path("elsewhere/log"), box.path(`${SKILLS}/linked/.ledger.jsonl`));
    Deno.symlinkSync(box.path("elsewhere"), box.path(`${SKILLS}/.archive`));
    box.pass(100);
    assertEquals(box.states(), { browsed: "unused", dotted: "edited", linked: "edited" });
    assertEquals(box.propose({ action: "patch", name: "linked", body: "Other." }), ["self_produced"]);
    assertMatch((await box.run("skill", "review", "--apply")).stderr, /\.archive is a link/);
    const names = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name);
    assertEquals([names(box.path("elsewhere")), box.read("elsewhere/log")], [["log"], ""]);
    assertEquals(names(`${snapshot(box.layers, 5)}/project`), ["browsed"]);
  });

  it("forgets the clock of a skill that someone else archived, and leaves a renamed one alone", () => {
    using box = new Library();
    box.propose(add("one"), add("two"));
    box.pass(100);
    const move = (from, to) => Deno.renameSync(box.path(`${SKILLS}/${from}`), box.path(`${SKILLS}/${to}`));
    Deno.mkdirSync(box.path(`${SKILLS}/.archive`));
    move("one", ".archive/one");
    move("two", "mine");
    applyReview(reviewSkills(box.layers, DEFAULT_LIMITS));
    move(".archive/one", "one");
    assertEquals(box.states(), { mine: "edited", one: "probation" });
  });

  it("loses no count from parallel processes in a worktree's subfolder", async () => {
    using box = new Library({ "src/a": "" });
    for (const line of ["init -q", "add .", "commit -qm a", "worktree add -q ../tree"]) {
      await box.git(...line.split(" "));
    }
    box.propose(add("one"));
    const script = `import { countRequest, countUse } from "./core/deliver/skills/counters.ts";
      import { layersAt } from "./core/deliver/skills/layers.ts";
      const layers = layersAt(Deno.args[0]);
      for (let at = 0; at < 200; at++) countRequest(layers), countUse(layers, "one");`;
    const argv = [Deno.execPath(), "eval", script, `${box.base}/tree/src`];
    await Promise.all([1, 2, 3].map(() => box.exec(argv, { cwd: REPOSITORY })));
    assertEquals(liveSkills(box.layers).map(({ age, uses }) => [age, uses]), [[600, 600]]);
  });
});

describe("with the real client", () => {
  it("knows every command that the client lists, and its aliases", async () => {
    await using mock = await startMock();
    using box = new Library();
    useMock(box, mock);
    const stdin = JSON.stringify({ type: "control_request", request_id: "1", request: { subtype: "initialize" } });
    const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
    const { stdout } = await box.exec([CLAUDE, "-p", ...streams], { stdin: `${stdin}\n` });
    const names = stdout.trim().split("\n").flatMap((line) => JSON.parse(line).response?.response.commands ?? [])
      .flatMap(({ name, aliases = [] }) => [name, ...aliases]).filter(isSkillName);
    assertEquals([names.includes("compact"), names.filter((name) => !isBuiltInCommand(name))], [true, []]);
  });

  it("lists hand-written, learned and marketplace skills with their uses", async () => {
    await using mock = await startMock([{ tool: "Skill", input: { skill: "kit:lint" } }, "Done."]);
    using box = new Library({
      [`${SKILLS}/mine/SKILL.md`]: MINE,
      "market/.claude-plugin/marketplace.json":
        '{"name":"m","owner":{"name":"o"},"plugins":[{"name":"kit","source":"./kit"}]}',
      "market/kit/.claude-plugin/plugin.json": '{"name":"kit"}',
      "market/kit/skills/lint/SKILL.md": "---\ndescription: >\n  When linting\n---\nLint.\n",
    });
    useMock(box, mock);
    box.propose(add("one"));
    await box.exec(["claude", "plugin", "marketplace", "add", box.path("market")]);
    await box.exec(["claude", "plugin", "install", "kit@m"]);
    await box.exec(["claude", "-p", "Lint it", "--allowedTools", "Skill"]);
    assertStringIncludes(mock.requests[0].text, "- one: Use when running the tests");
    const { skills } = await box.json("skill", "list");
    assertEquals(skills.map(({ name, source, uses, tokens }) => [name, source, uses, tokens > 0]), [
      ["one", "learned", 0, true],
      ["mine", "hand-written", 0, true],
      ["kit:lint", "marketplace", 1, true],
    ]);
  });

  it("drafts cases with which run tells the skill's arm from the other", async () => {
    const script = {
      prompts: ["How do I check my branch?", "Is this ready to push?", "What comes before a release?"],
      forbid: "straight away",
      bad: "Test straight away.",
      good: "Migrate, then test.",
      inverted: "Test at once, with no migration.",
    };
    await using mock = await startMock((request) => {
      if (draftingFor(request)?.includes("migrations first")) return draftReply(scriptedDraft(script));
      if (request.text.includes("migrations first")) return script.good;
      return request.text.includes("- one:") ? { tool: "Skill", input: { skill: "one" } } : script.bad;
    });
    using box = new Library();
    useMock(box, mock);
    box.propose(add("one"));
    const advice = await box.ok("skill", "review", "--draft", "one", "--model", MODEL);
    const words = advice.trim().split("trimwrit ")[1].replace("S0001-", "running-the-1").split(" ");
    assertMatch(box.read(".trimwrit/ledger.jsonl"), /"cases":\["S0001-/);
    const { stdout, stderr } = await box.run(...words, "--runs", "1", "--model", MODEL);
    // Both arms pass the grader that asks only for an attempt.
    assertMatch(stdout, /1\.00 +0\.50/, stdout + stderr);
  });
});
