import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { useFakeClient } from "../../tools/testing/fake_client.ts";
import { draftReply, scriptedDraft } from "../../tools/testing/drafts.ts";
import { addRule, MODEL, NEEDED, rowsOf } from "../../tools/testing/harness.ts";
import { seedPrivate } from "../../tools/testing/mined.ts";
import { InProcess } from "../../tools/testing/in_process.ts";

const LEDGER = ".trimwrit/ledger.jsonl";
const PRIVATE_LEDGER = "~/.trimwrit/mined/.trimwrit/ledger.jsonl";
const json = async (box, ...args) => JSON.parse(await box.ok("rule", ...args, "--json"));
const listed = async (box, ...flags) => (await json(box, "list", ...flags)).rules.map((r) => `${r.rule} ${r.status}`);

async function refused(box, pattern, args, options) {
  const { code, stderr } = await box.exec([...box.program, "rule", ...args], options);
  assertEquals(code, 2, stderr);
  assertMatch(stderr, pattern);
}

describe("rule approve", () => {
  it("copies the rule, its correction and its case to the top of the checkout", async () => {
    using box = new InProcess({ "CLAUDE.md": "# Notes\r\n", "src/a": "" });
    await box.git("init", "-q");
    await box.ok("log", "an earlier one");
    await seedPrivate(box, [{ text: NEEDED, uid: "u1" }]);
    await refused(box, /your own terminal/, ["approve", "M0001"], { env: { CLAUDECODE: "1" } });
    assertStringIncludes(await box.ok("rule", "approve", "M0001", "--dry-run"), `+${NEEDED}`);
    assertEquals(box.read("CLAUDE.md"), "# Notes\r\n");

    await box.ok("--root", "src", "rule", "approve", "M0001");
    assertMatch(box.read("CLAUDE.md"), /R0002 case 0002-fruit, .*\r\nNever say banana.\r\n/);
    assert(!box.read("evals/0002-fruit/prompt.md").includes("M0001"));
    assert(!box.read(LEDGER).includes(box.base));
    assertEquals((await json(box, "list")).rules.map(({ rule, uid }) => [rule, uid]), [["R0002", "u1"]]);
    await box.ok("check");
    assertEquals(JSON.parse(await box.ok("prune", "--json")).findings, []);
    assertEquals((await json(box, "approve", "M0001")).action, "none");
  });

  it("finishes after a crash that left only the ledger's lines", async () => {
    using box = new InProcess();
    await seedPrivate(box, [{ text: NEEDED }]);
    const before = box.read(PRIVATE_LEDGER);
    await box.ok("rule", "approve", "M0001");
    const whole = box.read("CLAUDE.md");
    box.write({ [PRIVATE_LEDGER]: before, "CLAUDE.md": "" });
    Deno.removeSync(box.path("evals"), { recursive: true });
    await box.ok("rule", "approve", "M0001");
    assertEquals(box.read("CLAUDE.md"), whole);
    assert(statOf(box.path("evals/0001-fruit/prompt.md")));
    assertEquals(rowsOf(box, LEDGER).filter(({ kind }) => /correction|promotion/.test(kind)).length, 2);
  });

  it("puts a deferred global rule in the config folder", async () => {
    using box = new InProcess();
    const deferred = { delivery: "on-demand", details: { trigger: "naming fruit" } };
    await seedPrivate(box, [{ text: NEEDED, scope: "global", status: "proposed", ...deferred }]);
    assertEquals((await json(box, "approve", "M0001")).rule, "global:R0001");
    assertStringIncludes(
      box.read("~/.claude/CLAUDE.md"),
      "When naming fruit, first read `~/.claude/on-demand/R0001.md`",
    );
    assertStringIncludes(box.read("~/.claude/on-demand/R0001.md"), NEEDED);
    assertEquals((await json(box, "pin", "global:R0001")).status, "pinned");
    assertEquals(statOf(box.path(".trimwrit")), null);
  });

  it("needs a case, which can be cited or drafted", async () => {
    using box = new InProcess();
    await seedPrivate(box, [{ text: NEEDED, cases: [] }, { text: "Avoid fruit.", cases: [], corrections: [] }]);
    await refused(box, /--draft.*--case/, ["approve", "M0001"]);
    assertEquals(statOf(box.path(".trimwrit")), null);
    const prompts = ["Name a yellow fruit.", "What do monkeys eat?", "Suggest a smoothie."];
    const draft = scriptedDraft({
      prompts,
      forbid: "banana",
      bad: "A banana.",
      good: "A mango.",
      inverted: "Say banana.",
    });
    useFakeClient(box, () => draftReply(draft));
    assertEquals((await json(box, "approve", "M0001", "--draft", "--model", MODEL)).cases.length, 3);
    assertMatch((await json(box, "approve", "M0002", "--case", "0001")).rule, /^R[0-9a-f]{6}$/);
    await box.ok("check");
  });
});

describe("rule retire", () => {
  it("is undone by restore, to the old status and the old bytes", async () => {
    using box = new InProcess({ "CLAUDE.md": "# Notes\n" });
    await addRule(box, "banana", NEEDED);
    await seedPrivate(box, [{ text: "Be brief.", scope: "global", status: "proposed" }]);
    const before = box.read("CLAUDE.md");
    for (const name of ["R0001", "M0001"]) await box.ok("rule", "retire", name);
    assertEquals([box.read("CLAUDE.md"), await listed(box)], ["# Notes\n", []]);
    for (const name of ["R0001", "M0001"]) await box.ok("rule", "restore", name);
    assertEquals([box.read("CLAUDE.md"), await listed(box)], [before, ["R0001 live", "M0001 proposed"]]);
  });
});

describe("rule scope", () => {
  it("makes a widened private rule wait, and vetoes a path", async () => {
    using box = new InProcess();
    await seedPrivate(box, [{ text: NEEDED }, { text: "Never edit src/gen/api.ts." }]);
    assertEquals((await json(box, "scope", "M0001", "global")).status, "proposed");
    assertEquals((await json(box, "scope", "M0001", "project")).status, "live");
    await refused(box, /names a path/, ["scope", "M0002", "global"]);
  });

  it("moves a committed rule between roots, and back", async () => {
    using box = new InProcess({ "CLAUDE.md": "# Notes\n" });
    await addRule(box, "banana", NEEDED);
    await box.ok("rule", "scope", "R0001", "global");
    assertEquals([box.read("CLAUDE.md"), await listed(box)], ["# Notes\n", ["global:R0001 live"]]);
    await box.ok("rule", "scope", "global:R0001", "project");
    assertEquals([box.read("~/.claude/CLAUDE.md"), await listed(box)], ["", ["R0001 live"]]);
    assertStringIncludes(box.read("CLAUDE.md"), NEEDED);
  });
});

describe("rule constraints and export", () => {
  it("give what is in force as it stands today, global rules first", async () => {
    using box = new InProcess({ "notes.md": "mine" });
    await addRule(box, "banana", NEEDED);
    box.write({ "CLAUDE.md": box.read("CLAUDE.md").replace(NEEDED, "Never say plum.") });
    await seedPrivate(box, [
      { text: "Be brief.", scope: "global", status: "proposed" },
      { text: "Be kind.", scope: "global", status: "proposed" },
      { text: "Use tabs.", details: { project: "/elsewhere" } },
    ]);
    await box.ok("rule", "approve", "M0001");
    assertEquals(await box.ok("rule", "constraints"), "## Constraints\n\n- Be brief.\n- Never say plum.\n");
    await refused(box, /already exists/, ["constraints", "--out", "notes.md"]);
    await refused(box, /belongs to \/elsewhere/, ["approve", "M0003"]);
    await box.ok("rule", "export", "--out", "rules.jsonl");
    assertEquals(rowsOf(box, "rules.jsonl").map(({ statement }) => statement), ["Be brief.", "Never say plum."]);
    assertEquals(await listed(box, "--store", "private", "--all"), ["M0002 proposed", "M0003 live"]);
  });

  it("keep when a rule is given, so that an import delivers it alike", async () => {
    const given = [
      { id: "A", statement: "Plan first.", channel: "routed", modes: ["work"], phases: ["planning"] },
      { id: "B", statement: "Make it reversible.", channel: "always_on", paths: ["db/**"] },
      { id: "C", statement: "Name the cause.", channel: "ranked" },
    ];
    using box = new InProcess({ "in.jsonl": given.map((rule) => JSON.stringify(rule)).join("\n") });
    await box.ok("rule", "import", "in.jsonl");
    await box.ok("rule", "export", "--out", "out.jsonl");
    const delivery = ({ id, channel, paths, modes, phases }) => [id, channel, paths, modes, phases];
    assertEquals(rowsOf(box, "out.jsonl").map(delivery), given.map(delivery));
  });
});

describe("a subfolder with no ledger", () => {
  it("has the rules of the nearest root above it, as the gates do", async () => {
    const rule = (id) => JSON.stringify({ id, statement: `Follow ${id}.` });
    using box = new InProcess({
      "top.jsonl": rule("TOP"),
      "api.jsonl": rule("API"),
      "api/src/a.ts": "",
      "web/a.ts": "",
    });
    await box.git("init");
    await box.ok("rule", "import", "top.jsonl");
    await box.ok("log", "not in the API", "--root", "api");
    await box.ok("rule", "import", "api.jsonl", "--root", "api");
    assertEquals(await listed(box, "--root", "api/src"), ["API live"]);
    assertEquals(await listed(box, "--root", "web"), ["TOP live"]);
  });

  it("outside a repository, neither reads nor writes the ledger of a folder above it", async () => {
    const rule = (id) => JSON.stringify({ id, statement: `Follow ${id}.` });
    using box = new InProcess({ "top.jsonl": rule("TOP"), "new.jsonl": rule("NEW"), "new/a.ts": "" });
    await box.ok("rule", "import", "top.jsonl");
    const before = box.read(LEDGER);
    await refused(box, /there is no rule TOP/, ["retire", "TOP", "--reason", "not mine", "--root", "new"]);
    await box.ok("rule", "import", "new.jsonl", "--root", "new");
    assertEquals(await listed(box, "--root", "new"), ["NEW live"]);
    assertEquals(box.read(LEDGER), before);
  });
});

describe("--dry-run on a hand-written unit", () => {
  for (const [verb, ...more] of [["retire"], ["defer", "--trigger", "writing prose"]]) {
    it(`shows what rule ${verb} would do, and writes nothing`, async () => {
      using box = new InProcess({ "CLAUDE.md": "- Keep the answers short.\n- Name each file that you change.\n" });
      const [id] = /U[0-9a-f]{6}/.exec(await box.ok("trim", "--list"));
      const shown = await box.ok("rule", verb, id, ...more, "--dry-run");
      assertStringIncludes(shown, "-- Keep the answers short.");
      assertEquals([...Deno.readDirSync(box.dir)].map(({ name }) => name), ["CLAUDE.md"]);
      assertEquals(await box.ok("rule", verb, id, ...more), shown);
    });
  }

  it("shows what rule guard would refuse, and writes nothing", async () => {
    using box = new InProcess({ "CLAUDE.md": "- Do not skip the commit hooks.\n" });
    const [id] = /U[0-9a-f]{6}/.exec(await box.ok("trim", "--list"));
    const guard = ["--pattern=--no-verify", "--refuses", "git commit --no-verify", "--passes", "git commit"];
    assertStringIncludes(await box.ok("rule", "guard", id, ...guard, "--dry-run"), `${id} would refuse --no-verify`);
    assertEquals([...Deno.readDirSync(box.dir)].map(({ name }) => name), ["CLAUDE.md"]);
  });
});
