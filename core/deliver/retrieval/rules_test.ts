import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { appendRows } from "../../rules/ledger/append.ts";
import { ruleRow } from "../../rules/ledger/ledger.ts";
import { rootAt } from "../../base/store/root.ts";
import { searchRules } from "./ranked.ts";
import { openRules } from "./rules.ts";

const QUERY = "database migration";
const ids = (rules) => rules.map(({ id }) => id);

function add(dir, rules) {
  const base = { text: "A database migration is reversible.", delivery: "on-demand", status: "live" };
  appendRows(rootAt(dir), Object.entries(rules).map(([id, set]) => ruleRow({ id, uid: id }, { ...base, ...set })));
}

function test(name, work) {
  it(name, async () => {
    using box = new Sandbox();
    using _ = shareHome(box);
    await work(box);
  });
}

function cachePath(box) {
  return box.path(`~/.trimwrit/rule-index/${[...Deno.readDirSync(box.path("~/.trimwrit/rule-index"))][0].name}`);
}

describe("openRules", () => {
  test("sends each rule its own way, when built and when cached", async (box) => {
    add(box.dir, {
      ranked: {},
      agent: { status: "proposed", delivery: "always", details: { provisional: true } },
      mined: { status: "proposed" },
      gone: { status: "removed", details: { provisional: true } },
      guard: { delivery: "guard" },
      block: { delivery: "always", target: "CLAUDE.md" },
      floor: { delivery: "always" },
      sql: { delivery: "always", details: { paths: ["db/**", "*.sql"] } },
      debug: { details: { modes: ["debug"] } },
      plan: { details: { modes: ["work"], phases: ["planning"] } },
    });
    add(box.path("~/.claude"), { wide: {}, ranked: {} });
    add(box.path("~/.trimwrit/mined"), {
      M1: { details: { project: box.dir } },
      M2: { details: { project: "/other" } },
    });
    for (const rules of [await openRules(box.dir), await openRules(box.dir)]) {
      const hits = await searchRules(rules, QUERY, { limit: 20 });
      assertEquals(ids(hits).sort(), ["M1", "agent", "global:wide", "ranked"]);
      assertEquals(ids(hits.filter(({ provisional }) => provisional)), ["agent"]);
      assertEquals(ids(await rules.floor()), ["floor"]);
      const files = await Promise.all(["db/a.sql", box.path("x/b.sql"), "x/db/c"].map(rules.forFile));
      assertEquals(files.map(ids), [["sql"], ["sql"], []]);
      assertEquals(ids(await rules.forWork("debug", null)), ["debug"]);
      assertEquals(ids(await rules.forWork("work", "planning")), ["plan"]);
      assertEquals(await rules.forWork("work", "testing"), []);
    }
  });

  test("follows a ledger that appears above, and a deferred rule's file", async (box) => {
    box.write({ "sub/keep": "", "R1.md": "<!-- trimwrit: R1 case 0001 -->\r\nUse UTC.\r\n<!-- /trimwrit -->\r\n" });
    const texts = async () =>
      (await searchRules(await openRules(box.path("sub")), "store timestamps")).map(({ text }) => text);
    assertEquals(await texts(), []);
    add(box.dir, { R1: { target: "R1.md", details: { trigger: "storing a timestamp" } } });
    assertEquals(await texts(), ["When storing a timestamp: Use UTC."]);
    box.write({ "R1.md": "Use TAI." });
    assertEquals(await texts(), ["When storing a timestamp: Use TAI."]);
    Deno.removeSync(box.path("R1.md"));
    assertEquals(await texts(), []);
  });

  test("keeps a fresh cache, and rebuilds a damaged one", async (box) => {
    add(box.dir, { one: {} });
    await openRules(box.dir);
    const path = cachePath(box);
    const [bytes, { ino }] = [Deno.readFileSync(path), Deno.statSync(path)];
    await openRules(box.dir);
    assertEquals(Deno.statSync(path).ino, ino);
    for (const damaged of [bytes.slice(0, 0), bytes.slice(0, 99), bytes.toReversed(), bytes.with(-9, 7)]) {
      Deno.writeFileSync(path, damaged);
      assertEquals(ids(await searchRules(await openRules(box.dir), QUERY)), ["one"]);
      assertEquals(Deno.readFileSync(path), bytes);
    }
  });

  test("clears away the cache of a folder that is gone", async (box) => {
    box.write({ "a/keep": "", "b/keep": "" });
    for (const name of ["a", "b"]) await openRules(box.path(name));
    Deno.removeSync(box.path("a"), { recursive: true });
    await openRules(box.dir);
    assertEquals([...Deno.readDirSync(box.path("~/.trimwrit/rule-index"))].length, 2);
  });

  test("rebuilds within the call for damage that comes after opening", async (box) => {
    add(box.dir, { one: {} });
    await openRules(box.dir);
    const rules = await openRules(box.dir);
    Deno.writeTextFileSync(cachePath(box), "not an index");
    assertEquals(ids(await searchRules(rules, QUERY)), ["one"]);
    assertEquals(ids(await searchRules(await openRules(box.dir), QUERY)), ["one"]);
  });

  test("names what it cannot read, and works with no place for a cache", async (box) => {
    add(box.dir, { good: {}, bad: { details: { paths: 7 } } });
    box.write({ ".trimwrit/ledger.jsonl": `${box.read(".trimwrit/ledger.jsonl")}{torn`, "~/.trimwrit/rule-index": "" });
    const rules = await openRules(box.dir);
    assertEquals(ids(await searchRules(rules, QUERY)), ["good"]);
    assertStringIncludes(rules.problems[0], "line 3 of");
    assertStringIncludes(rules.problems[1], "bad is left out");
  });
});
