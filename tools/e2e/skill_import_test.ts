import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { liveSkills } from "../../core/deliver/skills/library.ts";
import { Library, MINE, SKILLS } from "../testing/skill_library.ts";

describe("skill import", () => {
  const made = (folder, sidecar, head = "", under = "") => ({
    [`${under}${SKILLS}/${folder}/SKILL.md`]: `---\ndescription: Use when testing\n${head}---\nGo.\n`,
    [`${under}${SKILLS}/${folder}/.sidecar.json`]: `\uFEFF${JSON.stringify({ created_by: "agent", ...sidecar })}\r\n`,
    [`${under}${SKILLS}/${folder}/.ledger.jsonl`]: '{"action":"create","reason":"First reason","evidence":"x"}\n',
  });

  it("keeps ages, counts and history, once", async () => {
    using box = new Library({
      ".claude/autoharness/requests": "150\r\n",
      [`${SKILLS}/mine/SKILL.md`]: MINE,
      ...made("early", { calls: 3, anchor: 10 }),
      ...made("idle", { use: 0, view: 0, anchor: 50 }),
      ...made("young", { anchor: 51 }),
      ...made("touched", {}),
      ...made("tooled", {}, "allowed-tools: Bash\n"),
      ...made(".archive/gone", {}),
      ...made("linked", {}),
      ...made("scripted", {}),
      [`${SKILLS}/scripted/scripts/go.sh`]: "make\n",
      [`${SKILLS}/early/scripts/go.bat`]: "make\r\n",
    });
    Deno.symlinkSync(box.path(`${SKILLS}/mine/SKILL.md`), box.path(`${SKILLS}/linked/notes.md`));
    for (const name of ["SKILL.md", ".ledger.jsonl"]) {
      Deno.utimeSync(box.path(`${SKILLS}/scripted/${name}`), 1000, 1000);
    }
    Deno.utimeSync(box.path(`${SKILLS}/touched/.ledger.jsonl`), 1000, 1000);
    const before = box.contents();
    assertEquals((await box.json("skill", "import", "--dry-run")).imported.length, 6);
    assertEquals(box.contents(), before);
    assertEquals((await box.json("skill", "import")).troubles.map(({ name }) => name), ["linked", "tooled"]);
    assertEquals((await box.json("skill", "import")).imported, []);
    assertEquals(box.states(), {
      early: "used",
      idle: "unused",
      scripted: "edited",
      touched: "edited",
      young: "probation",
    });
    assertEquals(box.propose({ action: "patch", name: "early", body: "Run scripts/go.bat." }), [""]);
    assertEquals(box.read(`${SKILLS}/early/scripts/go.bat`), "make\r\n");
    assertStringIncludes(box.read(".trimwrit/ledger.jsonl"), "First reason");
    await box.ok("skill", "restore", "gone");
    assertEquals(box.states().gone, "probation");
  });

  it("moves a subfolder's skills to the project, by that folder's request count", async () => {
    using box = new Library({
      ".gitignore": ".claude\n",
      ".claude/autoharness/requests": "900",
      "web/.claude/autoharness/requests": "40",
      [`${SKILLS}/mine/SKILL.md`]: MINE,
      ...made("lint", { use: 2, anchor: 10 }, "", "web/"),
      ...made("mine", {}, "", "web/"),
      ...made("lint", {}, "", "worker/"),
      ...made(".archive/gone", {}, "", "apps/old one/"),
      ...made("vendored", {}, "", "node_modules/kit/"),
    });
    await box.git("init", "-q");
    for (const flags of [["--dry-run"], []]) {
      const { imported, troubles } = await box.json("skill", "import", ...flags);
      assertEquals(imported.map(({ name, moved_from }) => [name, moved_from]), [
        ["gone", "apps/old one/.claude"],
        ["lint", "web/.claude"],
      ]);
      assertEquals(troubles.map(({ name }) => name), ["mine", "lint"]);
    }
    assertEquals(liveSkills(box.layers).map(({ name, age, uses, edited }) => [name, age, uses, edited]), [
      ["lint", 30, 2, false],
    ]);
    assertEquals(box.read(`${SKILLS}/mine/SKILL.md`), MINE);
    await box.ok("skill", "restore", "gone");
  });
});
