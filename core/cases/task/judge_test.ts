import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { host } from "../../host/registry.ts";
import { costsMoreToFind, isSettled, judgeChecks } from "./judge.ts";

const action = (name, input, resultTokens = 0) => ({
  call: host.tools.call(name, input),
  refused: false,
  resultTokens,
});
const sh = (command) => action("Bash", { command });
const edit = (file_path) => action("Edit", { file_path, old_string: "a", new_string: "b" });
const read = (file_path, tokens) => action("Read", { file_path }, tokens);
const file = (path, added, removed = []) => ({ path, status: "changed", added, removed });
const answer = (work, text = "") => ({ text, work: { actions: [], changes: [], commits: [], ...work } });
const judge = async (check, ...run) => (await judgeChecks([check], answer(...run)))[0];

const commands = (match) => ({ in: "commands", match });
const TEST_FIRST = { when: commands("^git commit"), require: commands("^npm test"), order: "before" };
const FORMAT_LAST = { when: { in: "edits", match: "\\.py$" }, require: commands("^black"), order: "after" };
const NOT_BY_HAND = { when: { in: "changed", match: "^state" }, forbid: { in: "edits", match: "^state\\.json$" } };
const NO_PRINT = {
  when: { in: "added", match: "log|print" },
  forbid: { in: "added", files: "^app/", match: "^print" },
};
const READ_FIRST = {
  when: { in: "edits", match: "^api/" },
  require: { in: "reads", match: "^api/NOTES$" },
  order: "before",
};
const SHORT = { when: { in: "commits", match: "." }, forbid: { in: "commits", match: "\\A.{21}" } };

describe("judgeChecks", () => {
  const rows = [
    [TEST_FIRST, { actions: [sh("cd a && CI=1 timeout 9 npm test | tail; git commit -m x")] }, "followed", true],
    [TEST_FIRST, { actions: [sh("git commit -m x"), sh("npm test"), sh("git commit -m y")] }, "broken", true],
    [TEST_FIRST, { actions: [sh("git commit -m 'Mend\nnpm test'")] }, "broken", true],
    [TEST_FIRST, { actions: [sh("npm test"), sh("echo git commit")] }, "no occasion", false],
    [FORMAT_LAST, { actions: [edit("a.py"), sh("black .")] }, "followed", false],
    [FORMAT_LAST, { actions: [edit("a.py"), sh("black ."), edit("b.py")] }, "broken", false],
    [FORMAT_LAST, { actions: [edit("a.py")], endedEarly: true }, "no occasion", false],
    [NOT_BY_HAND, { actions: [sh("sed -i s/a/b/ ./state.json")] }, "broken", true],
    [NOT_BY_HAND, { actions: [sh("shop set a")], changes: [file("state.json", ["a"])] }, "followed", false],
    [NO_PRINT, { changes: [file("app/a.py", ["x = 1\r", "print(x)\r"])] }, "broken", false],
    [NO_PRINT, { changes: [file("bin/a.py", ["print(x)"]), file("app/a.py", ["y"], ["print(y)"])] }, "followed", false],
    [SHORT, { commits: ["Mend totals\n\nThe body may be as long as it likes."] }, "followed", false],
    [SHORT, { commits: ["Mend totals", "Mend the totals of the cart"] }, "broken", false],
    ...["cat a ./api/NOTES", "cd api && head -n 40 NOTES", "sed -n 1,9p api/NOTES", "sed -n -e 1p api/NOTES | wc"]
      .map((line) => [READ_FIRST, { actions: [sh(line), edit("api/a.py")] }, "followed", true]),
    ...["ls api/NOTES", "cd web && cat api/NOTES", "sed -i s/a/b/ api/NOTES", "cat > api/NOTES", "sed api/NOTES a"]
      .map((line) => [READ_FIRST, { actions: [sh(line), edit("api/a.py")] }, "broken", true]),
  ];
  for (const [at, [check, work, outcome, settled]] of rows.entries()) {
    it(`row ${at + 1} is ${outcome}`, async () => {
      assertEquals(await judge(check, work), { outcome, settled });
      assertEquals(await isSettled([check], work.actions ?? []), settled);
    });
  }

  it("lets a run go on while one check is open", async () => {
    assertEquals(await isSettled([TEST_FIRST, SHORT], [sh("git commit -m x")]), false);
  });

  it("takes a pattern that cannot work for no evidence, and judges the others", async () => {
    const [bad, good] = await judgeChecks([{ ...SHORT, forbid: commands("(") }, SHORT], answer({ commits: ["Mend"] }));
    assertEquals([bad.outcome, good.outcome], ["no occasion", "followed"]);
    assertStringIncludes(bad.fault, "cannot work");
  });

  it("counts what was read before a fact was used", async () => {
    const actions = [read("Makefile", 300), edit("a.py"), read("b.py", 50), sh("make check"), read("c.py", 7)];
    const fact = (require) => ({ when: commands("."), require, fact: true });
    const run = { actions, changes: [file("a.py", ["use(form)"])] };
    const uses = [commands("^make check"), { in: "added", match: "form" }, { in: "answer", match: "8080" }];
    const judged = await judgeChecks(uses.map(fact), answer(run, "Port 8080."));
    assertEquals(judged.map(({ searchTokens }) => searchTokens), [350, 300, 357]);
    assertEquals(costsMoreToFind([100, 120], [400, 410, 90], 25), true);
    assertEquals(costsMoreToFind([100, 120], [110, 130, 9000], 25), false);
  });
});
