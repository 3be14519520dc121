import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join, toFileUrl } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { CHROMIUM, withTab } from "../screenshot/browser.ts";
import { inventedHarness } from "../screenshot/invented.ts";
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

describe("the page in Chromium", { skip: !CHROMIUM }, () => {
  const textOf = (selector) => `document.querySelector(${JSON.stringify(selector)}).textContent`;
  const countOf = (selector) => `document.querySelectorAll(${JSON.stringify(selector)}).length`;
  const click = (selector) => `document.querySelector(${JSON.stringify(selector)}).click()`;

  it("keeps hostile text as text, and makes no request", async () => {
    const bad = `</script><!--<script>hit=1</script><img src=x onerror=hit=1>"'$& \u202e\u2028${"W".repeat(90)}`;
    const name = "0001-<img src=x onerror=hit=1>";
    const rule = { text: bad, status: "live", cases: [name], corrections: ["c"], tag: bad, incident: bad, target: bad };
    using box = new Sandbox({
      ...caseFiles(name, bad),
      [`evals/${name}/graders/<img src=x>.md`]: "---\ntype: regex\npattern: x\n---\n",
      "CLAUDE.md": `- Avoid ${bad}\n`,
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
    await withTab(box.base, async (tab) => {
      await tab.open(page);
      await tab.evaluate(click("[data-view=Graph]"));
      assertEquals(nodes.map(({ kind }) => kind).sort(), ["case", "correction", "rule", "rule"]);
      // The gate comes after the nodes.
      for (let place = 0; place <= nodes.length; place++) {
        await tab.evaluate(click(`[data-item="${place}"]`));
        assertStringIncludes(await tab.evaluate(textOf("aside")), `<img src=x onerror=hit=1>"'$& \\u202e`);
        assertEquals(await tab.evaluate("document.documentElement.scrollWidth"), 1280);
        assertEquals([await tab.evaluate(countOf("img")), await tab.evaluate("typeof hit")], [0, "undefined"]);
        await tab.press("Escape");
      }
      assertEquals([tab.requests, tab.errors], [[toFileUrl(page).href], []]);
      await tab.evaluate("fetch('data:,').catch(() => {}); 0");
      await until(() => tab.errors.some((error) => error.includes("Content Security Policy")));
    });
  });

  it("can be searched, filtered and read by keyboard at 500 rules, in the dark, and when empty", async () => {
    using box = new Sandbox();
    await box.ok("viz", "--no-open", "--out", "empty.html");
    box.write(inventedHarness(box.dir, 500));
    await draw(box);
    await withTab(box.base, async (tab) => {
      const paper = "getComputedStyle(document.documentElement).backgroundColor";
      await tab.open(box.path("page.html"), { scheme: "dark" });
      assertEquals([await tab.evaluate(countOf("button.row")), await tab.evaluate(paper)], [501, "rgb(20, 21, 24)"]);
      await tab.press("/", ..."REQUEST id", "ArrowDown", "Enter", "j");
      assertEquals(await tab.evaluate(countOf("button.row")), 35);
      assertEquals(await tab.evaluate(textOf("aside h2")), "rule R0027");
      assertStringIncludes(await tab.evaluate(textOf("aside")), "no measured run, 18 unmeasured");
      assertEquals([await tab.evaluate(countOf("aside .hole")), await tab.evaluate(countOf("aside .cross"))], [1, 6]);
      await tab.press("Escape", "Escape");
      assertStringIncludes(await tab.evaluate(textOf("aside")), "claim-gate41");
      await tab.evaluate(click("[data-verdict=harmful]"));
      assertEquals([await tab.evaluate(countOf("button.row")), tab.errors], [36, []]);

      await tab.open(box.path("empty.html"));
      assertStringIncludes(await tab.evaluate(textOf("main")), "trimwrit log");
      assertEquals([await tab.evaluate(paper), tab.errors], ["rgb(252, 252, 250)", []]);
    });
  });
});
