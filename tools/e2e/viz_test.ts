import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join, toFileUrl } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { CHROMIUM, withTab } from "../screenshot/browser.ts";
import { inventedHarness, inventedProject } from "../screenshot/invented.ts";
import { InProcess } from "../testing/in_process.ts";
import { oldRoot } from "../testing/old_root.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { until } from "../testing/until.ts";

const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const arms = (ahead, behind) => ({ with: ahead, without: behind });
const round = (name, more = {}) => {
  const counts = { passes: arms(3, 1), measured: arms(3, 3) };
  return { ts: "2026-03-01T12:00:00Z", case: name, keys: arms(name, name), ...counts, ...more };
};
const caseFiles = (name, prompt = "Go.") => ({
  [`evals/${name}/prompt.md`]: prompt,
  [`evals/${name}/graders/g.md`]: "---\ntype: regex\npattern: x\n---\n",
});

async function draw(box, ...flags) {
  await box.ok("viz", "--no-open", "--out", "page.html", ...flags);
  return JSON.parse(/id="data">([^<]*)/.exec(box.read("page.html"))[1]);
}
const linksOf = ({ nodes, links }) => links.map((link) => link.map((place) => nodes[place].name).join(" > ")).sort();

describe("viz", () => {
  it("writes a private page outside the project, and opens it", async () => {
    const opener = '#!/bin/sh\nprintf %s "$1" > "$HOME/part" && mv "$HOME/part" "$HOME/opened"\n';
    using box = new Sandbox({ "~/bin/open": opener, "~/bin/xdg-open": opener });
    for (const name of ["open", "xdg-open"]) Deno.chmodSync(box.path(`~/bin/${name}`), 0o755);
    box.env.PATH = `${box.path("~/bin")}:${box.env.PATH}`;
    const path = (await box.ok("viz")).trim().replace("wrote ", "");
    assert(path.startsWith(box.path("~/.trimwrit/viz/")), path);
    assertEquals([Deno.statSync(path).mode & 0o777, [...Deno.readDirSync(box.dir)]], [0o600, []]);
    await until(() => statOf(box.path("~/opened")));
    assertEquals(box.read("~/opened"), path);
  });

  it("replaces its own page and no other file", async () => {
    using box = new Sandbox({ "notes.html": "mine" });
    await draw(box);
    await draw(box);
    const { code, stderr } = await box.run("viz", "--no-open", "--out", "notes.html");
    assertEquals([code, box.read("notes.html")], [2, "mine"]);
    assertStringIncludes(stderr, "is not a page from trimwrit viz");
    assertStringIncludes((await box.run("viz", "--no-open", "--out", ".")).stderr, "is a folder. Give --out a file");
  });

  it("shows the rest when a line, a case and a rule's block are broken", async () => {
    using box = new Sandbox();
    box.write({ ...inventedHarness(box.dir, 2), "CLAUDE.md": "", "evals/bad/prompt.md": "No grader." });
    box.write({ "evals/results/history.jsonl": `{torn\n${box.read("evals/results/history.jsonl")}` });
    const { nodes, unread } = await draw(box);
    const rules = nodes.filter(({ kind }) => kind === "rule").map(({ status, result }) => [status, result.verdict]);
    assertEquals([unread, rules], [2, [["missing", "keep"], ["missing", "keep"]]]);
  });

  it("pools an adopted unit's cases, and leaves out other projects' private words", async () => {
    using box = new Sandbox({ "CLAUDE.md": "- Never use tabs in this project.\n" });
    const [{ name: id, origin }] = (await draw(box)).nodes;
    assertEquals(origin, "hand-written");
    await box.ok("rule", "pin", id);
    const ref = JSON.parse(await box.ok("rule", "list", "--json")).rules[0].uid;
    const cases = [`${id}-a`, `${id}-b`];
    box.write({
      ...caseFiles(cases[0]),
      ...caseFiles(cases[1]),
      "~/.trimwrit/mined/.trimwrit/ledger.jsonl": jsonl(
        { kind: "correction", uid: "c", id: "0001", text: "said elsewhere" },
        { kind: "rule", rule: "M0001", ref: "m", set: { corrections: ["c"], details: { project: "another" } } },
      ),
      ".trimwrit/ledger.jsonl": box.read(".trimwrit/ledger.jsonl") +
        jsonl({ kind: "rule", rule: id, ref, set: { cases } }),
      "evals/results/history.jsonl": jsonl(...cases.map((name) => round(name))),
    });
    const page = await draw(box);
    assertEquals(linksOf(page), cases.map((name) => `${name} > ${id}`));
    assertEquals(page.nodes.map(({ result }) => result.with.measured), [6, 6, 6]);
  });

  it("agrees with lint, trim and prune, and names commands that make its whole saving", async () => {
    using box = new InProcess();
    box.write(inventedProject(box.dir));
    await box.ok("rule", "pin", "R0005");
    const json = async (...args) => JSON.parse((await box.run(...args, "--json")).stdout);
    const { advice, tokens, costs, next, nodes } = await draw(box);
    const [lint, prune] = [await json("lint"), await json("prune", "--results")];
    const trim = await json(...next.command.split(" ").slice(1));
    const some = (...kinds) => advice.filter(({ kind }) => kinds.includes(kind));
    const places = (list) => list.map(({ kind, ground = kind, file, line }) => `${file}:${line} ${ground}`);
    assertEquals(new Set(advice.map(({ kind }) => kind)), new Set(["deletion", "kept", "suggestion", "finding"]));
    assertEquals(places(some("fix", "suggestion")), places(trim.changes));
    assertEquals(places(some("finding")), places(trim.findings));
    assertEquals(some("suggestion").map(({ tokens }) => tokens), lint.suggestions.map(({ tokens }) => tokens));
    assertEquals(some("deletion").map(({ id }) => id), prune.removable);
    assertEquals(some("deletion", "kept").map(({ id }) => id).sort(), prune.findings.map(({ rule }) => rule).sort());
    assertStringIncludes(advice.find(({ id }) => id === "R0005").why, "pinned");
    assertEquals([tokens.before, costs.map(({ tokens }) => tokens)], [lint.tokens, [lint.pieces[0].tokens]]);
    const lines = box.read("CLAUDE.md").split("\n");
    for (const { text, line, end } of nodes.filter(({ kind }) => kind === "rule")) {
      assertStringIncludes(lines.slice(line - 1, end).join("\n"), text.trim());
    }

    await box.ok(...next.command.split(" ").slice(1), "--apply");
    await box.ok(...(await draw(box)).next.command.split(" ").slice(1), "--apply");
    const left = (await draw(box)).tokens;
    // Each estimate is rounded.
    assert(left.after === left.before && Math.abs(left.before - tokens.after) <= 2, JSON.stringify([tokens, left]));
  });

  it("names pending only once a correction is ready", async () => {
    using box = new Sandbox();
    for (const command of ["trimwrit mine scan", "trimwrit pending"]) {
      await box.ok("log", `no tabs, before ${command}`, "--tag", "tabs");
      assertEquals((await draw(box)).next.command, command);
    }
  });

  it("keeps a private file's sections and findings off a page that git could commit", async () => {
    const text = "## Osprey\n\n- Run `npm run osprey` before each commit.\n";
    using box = new Sandbox({ "CLAUDE.md": "- Use tabs.\n", "CLAUDE.local.md": text, "package.json": "{}" });
    box.write({ "~/.claude/CLAUDE.md": text, "~/.claude/skills/osprey/SKILL.md": "---\ndescription: Osprey\n---\n" });
    const { advice, costs } = await draw(box);
    assert([advice, costs].every((part) => /osprey/i.test(JSON.stringify(part))));
    await box.git("init", "--quiet");
    assertEquals((await draw(box)).costs.map(({ name }) => name), ["CLAUDE.md"]);
    assert(!/osprey/i.test(box.read("page.html")));
  });

  it("reads a root of 0.x, and prints its JSON", async () => {
    using old = new Sandbox(oldRoot());
    using box = new Sandbox();
    const flags = ["--root", old.dir, "--target", "examples/CLAUDE.md"];
    assertEquals(linksOf(await draw(box, ...flags)).slice(0, 3), [
      "0001 > R0002",
      "0002 > 0002-no-emoji",
      "0002-no-emoji > R0002",
    ]);
    const { v, name, roots } = JSON.parse(await box.ok("viz", "--json", ...flags));
    assertEquals([v, name, roots], [1, "examples/CLAUDE.md", ["c0001", "c0002", "c0003", "c0004", "c0005"]]);
  });

  it("prints the stages of 0.x", async () => {
    using box = new Sandbox();
    box.write(inventedHarness(box.dir, 13));
    const { stages } = JSON.parse(await box.ok("viz", "--json"));
    const shown = (id) => {
      const { kind, label, status, meta, next } = stages.find((stage) => stage.id === id);
      return [kind, label, status, ...meta.map(({ label, value }) => `${label}=${value}`), ...next].join("|");
    };
    assertEquals(["c0003", "g-pnpm", "k0003", "R0003", "k0013"].map(shown), [
      "correction|pnpm #0003|pending|date=2026-03-01|quote=pnpm, not npm|g-pnpm",
      "gate|counter 1/2|pending|k0003",
      "case|0003-pnpm|passed|graders=1|with=1.00|without=0.11|delta=0.89|R0003",
      "rule|R0003|passed|target=CLAUDE.md",
      "case|0013-request-id|pending|graders=1|with=0.83|without=?|delta=?|R0013",
    ]);
  });
});

const textOf = (selector) => `document.querySelector(${JSON.stringify(selector)}).textContent`;
const countOf = (selector) => `document.querySelectorAll(${JSON.stringify(selector)}).length`;
const click = (selector) => `document.querySelector(${JSON.stringify(selector)}).click()`;
const WIDTH = "document.documentElement.scrollWidth";
const PAPER = "getComputedStyle(document.documentElement).backgroundColor";

async function hostileText(tab) {
  const bad = `</script><!--<script>hit=1</script><img src=x onerror=hit=1>"'$& \u202e\u2028${"W".repeat(90)}`;
  const name = "0001-<img src=x onerror=hit=1>";
  const rule = { text: bad, status: "live", cases: [name], corrections: ["c"], tag: bad, incident: bad, target: bad };
  using box = new Sandbox({
    ...caseFiles(name, bad),
    [`evals/${name}/graders/<img src=x>.md`]: "---\ntype: regex\npattern: x\n---\n",
    "CLAUDE.md": `## ${bad}\n\n- Avoid ${bad}\n`,
    ".trimwrit/ledger.jsonl": jsonl(
      { kind: "correction", uid: "c", id: bad, at: bad, text: bad, tag: bad, consequence: bad, case: name },
      { kind: "rule", rule: bad, ref: "r", set: rule },
    ),
    "evals/results/history.jsonl": jsonl(round(name, { model: bad })),
    "evals/results/latest.json": JSON.stringify({ [name]: { why: bad, measured: arms(3, 3) } }),
    "~/.trimwrit/door-refusals.jsonl": jsonl({ at: bad, door: bad, reason_class: bad, action: bad }),
  });
  const [root, page] = [join(box.base, "<img src=x>"), box.path("page.html")];
  Deno.symlinkSync(box.dir, root);
  const { nodes } = await draw(box, "--root", root);
  await tab.open(page);
  await tab.evaluate(click("[data-view=Graph]"));
  assertEquals(nodes.map(({ kind }) => kind).sort(), ["case", "correction", "rule", "rule"]);
  // The gate comes after the nodes.
  for (let place = 0; place <= nodes.length; place++) {
    await tab.evaluate(click(`[data-item="${place}"]`));
    assertStringIncludes(await tab.evaluate(textOf("aside")), `<img src=x onerror=hit=1>"'$& \\u202e`);
    await tab.press("Escape");
    assertEquals(await tab.evaluate(`[${WIDTH}, ${countOf("img")}, typeof hit]`), [1280, 0, "undefined"]);
  }
  assertEquals([tab.requests, tab.errors], [[toFileUrl(page).href], []]);
  await tab.evaluate("fetch('data:,').catch(() => {}); 0");
  await until(() => tab.errors.some((error) => error.includes("Content Security Policy")));
}

async function manyRules(tab) {
  using box = new Sandbox();
  box.write(inventedHarness(box.dir, 500));
  await draw(box);
  await tab.open(box.path("page.html"), { scheme: "dark" });
  await tab.evaluate(click("[data-view=Rules]"));
  assertEquals(await tab.evaluate(`[${countOf("button.row")}, ${PAPER}]`), [501, "rgb(20, 21, 24)"]);
  await tab.press("/", ..."always");
  assertEquals(await tab.evaluate(textOf("[role=status]")), "0 rules");
  await tab.evaluate(click("[data-clear]"));
  await tab.press(..."REQUEST id", "ArrowDown", "Enter", "j");
  assertEquals(await tab.evaluate(`[${countOf("button.row")}, ${textOf(".filters")}]`), [35, "unmeasured35"]);
  assertStringIncludes(await tab.evaluate(textOf("aside")), "rule R0027CloseCLAUDE.md:105-107");
  assertStringIncludes(await tab.evaluate(textOf("aside")), "no measured run, 18 unmeasured");
  assertEquals(await tab.evaluate(`[${countOf("aside .hole")}, ${countOf("aside .cross")}]`), [1, 6]);
  await tab.press("Escape", "Escape");
  assertStringIncludes(await tab.evaluate(textOf("aside")), "claim-gate41");
  await tab.evaluate(`${click("[data-order=Rule]")}; ${click("[data-order=Rule]")}`);
  assertEquals(await tab.evaluate(textOf("[data-order=Rule]")), "Rule \u2191");
  assertEquals(await tab.evaluate("document.querySelectorAll('button.row .id')[1].textContent"), "R0500");
  await tab.evaluate(click("[data-view=Graph]"));
  await tab.press("/", ..."lodash");
  await tab.evaluate(click("[data-verdict=undecided]"));
  assertEquals([await tab.evaluate(countOf(".family:not(.head)")), tab.errors], [36, []]);
}

async function narrowScreen(tab) {
  using box = new Sandbox();
  box.write(inventedProject(box.dir));
  await draw(box);
  await tab.open(box.path("page.html"), { width: 400, height: 300 });
  assertEquals(await tab.evaluate(textOf(".next code")), "trimwrit trim --budget 0 --take all");
  assertStringIncludes(await tab.evaluate(textOf(".group")), "orphanCLAUDE.md:51-53");
  assertStringIncludes(await tab.evaluate(textOf("details")), "Structure");
  await tab.press("j", "Enter", "PageDown");
  const comesTrue = (test) =>
    tab.send("Runtime.evaluate", {
      expression: `new Promise((yes, no) => { setInterval(() => (${test}) && yes(), 20); setTimeout(no, 20000); })`,
      awaitPromise: true,
    });
  await comesTrue("document.activeElement.matches('aside.open') && document.activeElement.scrollTop > 0");
  await tab.evaluate("history.back()");
  await comesTrue("!document.querySelector('.open') && document.activeElement.matches('.advice')");
  await tab.evaluate(click("[data-view=Rules]"));
  assertEquals([await tab.evaluate(`[${WIDTH}, ${countOf(".row .orphan")}]`), tab.errors], [[400, 1], []]);
}

async function noRuns(tab) {
  using box = new Sandbox();
  await box.ok("viz", "--no-open", "--out", "empty.html");
  await tab.open(box.path("empty.html"));
  assertStringIncludes(await tab.evaluate(textOf("main")), "trimwrit log");
  assertEquals([await tab.evaluate(PAPER), tab.errors], ["rgb(252, 252, 250)", []]);
  box.write({ "CLAUDE.md": "- Never use tabs in this project.\n" });
  await draw(box);
  await tab.open(box.path("page.html"));
  await tab.evaluate(click("[data-view=Rules]"));
  assertEquals(await tab.evaluate(`[${textOf(".next code")}, ${countOf(".rates")}]`), ["trimwrit trim", 0]);
  assertStringIncludes(await tab.evaluate(textOf("button.row")), "CLAUDE.md:1Never use tabs");
}

Deno.test("the page in Chromium", { ignore: !CHROMIUM }, async (test) => {
  using scratch = new Sandbox();
  await withTab(scratch.base, async (tab) => {
    await test.step("keeps hostile text as text, and makes no request", () => hostileText(tab));
    await test.step("is searched, sorted and read by keyboard at 500 rules, in the dark", () => manyRules(tab));
    await test.step("opens on the saving, and at 400 px a detail takes the keys and Back", () => narrowScreen(tab));
    await test.step("names the next command when empty, and with no runs", () => noRuns(tab));
  });
});
