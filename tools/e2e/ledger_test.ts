import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../testing/sandbox.ts";

const LEDGER = ".trimwrit/ledger.jsonl";
const shown = async (box) => JSON.parse(await box.ok("show", "--json")).corrections;

describe("log, tag, show and pending", () => {
  it("take a tag from its first correction to pending", async () => {
    using box = new Sandbox();
    assertEquals(await box.ok("log", " no\n emoji \u2014 ever "), "logged correction 0001  tag=(none)\n");
    const harm = await box.ok("log", "too long", "--tag", "length", "--consequence", "nobody read it");
    assertMatch(harm, /important.*n=1.*\nnext: trimwrit case 0002 --draft\nThat is one paid call/);
    assertMatch(harm, /\nthen: trimwrit integrate 0002 --route important --rule TEXT\n$/);
    await box.ok("log", "emoji again", "--tag", "emoji");
    assertMatch(await box.ok("tag", "0001", "emoji"), /counter.*n=2/);
    assertEquals((await box.ok("pending")).split("\n").slice(2), [
      `${"emoji".padEnd(28)}   2  counter`,
      `${"length".padEnd(28)}   1  important`,
      "",
    ]);
    assertMatch(
      await box.ok("show", "--tag", "length"),
      /^0002 {2}\d{4}-\d\d-\d\d {2}tag=length {2}case=- {2}rule=-\n {5}too long\n {5}consequence: nobody read it\n$/,
    );
    assertEquals((await shown(box))[0].text, "no emoji \u2014 ever");
  });

  it("refuse empty words, a repeat in one session and an unknown id", async () => {
    using box = new Sandbox();
    await box.ok("log", "no", "--session", "s");
    const before = box.read(LEDGER);
    for (const args of [["log", " "], ["log", "no", "--session", "s"], ["tag", "1", "a"], ["tag", "0001", ""]]) {
      const { code, stderr } = await box.run(...args);
      assertEquals([code, stderr.slice(0, 9)], [2, "refused: "]);
    }
    assertEquals(box.read(LEDGER), before);
    assertStringIncludes(await box.ok("log", "no"), "0002");
  });

  it("warn when a subfolder gets a second ledger", async () => {
    using box = new Sandbox({ "a/b/.keep": "", "c/.keep": "", "nested/.git/HEAD": "ref: refs/heads/main\n" });
    await box.ok("log", "first");
    const log = async (folder, ...flags) =>
      (await box.exec([...box.program, "log", "no", ...flags], { cwd: box.path(folder) })).stderr;
    assertMatch(await log("a/b"), /^warning: .*second ledger.*--root \S*\/project\b/);
    assertEquals([await log("c", "--root", "."), await log("nested")], ["", ""]);
  });

  it("store no secret", async () => {
    using box = new Sandbox();
    const key = `ghp_${"a1".repeat(18)}`;
    const { stderr } = await box.run("log", `you printed ${key}`, "--consequence", `${key} leaked`);
    assertStringIncludes(stderr, "redacted");
    assert(!box.read(LEDGER).includes(key));
    assertEquals((await shown(box))[0].consequence, "[redacted] leaked");
  });

  it("give 20 concurrent calls 20 ids", async () => {
    using box = new Sandbox();
    const outputs = await Promise.all(Array.from({ length: 20 }, (_, n) => box.ok("log", `call ${n}`, "--json")));
    const logged = outputs.map((output) => JSON.parse(output).correction).sort((a, b) => a.id - b.id);
    assertEquals(logged.map(({ id }) => Number(id)), Array.from({ length: 20 }, (_, n) => n + 1));
    assertEquals(await shown(box), logged);
  });

  it("name a damaged line, keep it and do not reuse its id", async () => {
    using box = new Sandbox();
    await box.ok("log", "first");
    await box.ok("log", "second");
    const torn = box.read(LEDGER).slice(0, -30);
    box.write({ [LEDGER]: torn });
    const { code, stdout, stderr } = await box.run("log", "third");
    assertEquals([code, stdout], [0, "logged correction 0003  tag=(none)\n"]);
    assertStringIncludes(stderr, "line 2 is damaged");
    assert(box.read(LEDGER).startsWith(`${torn}\n`));
    assertEquals((await shown(box)).map(({ text }) => text), ["first", "third"]);
  });
});
