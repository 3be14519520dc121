import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { dirname, join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { GATES } from "../../gates/registry.ts";
import { says, transcript, user } from "../bench/transcripts/records.ts";
import { useMock } from "../testing/client.ts";
import { draftReply } from "../testing/drafts.ts";
import { startMock } from "../testing/mock_api.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../testing/task_drafts.ts";

const read = (name) => Deno.readTextFileSync(join(REPOSITORY, name));
const pagesIn = (part) =>
  Array.from(Deno.readDirSync(join(REPOSITORY, "docs", part)), ({ name }) => `docs/${part}/${name}`);
const PAGES = ["guide", "reference", "contributing"].flatMap(pagesIn).filter((page) => page.endsWith(".md"));
const blocksOf = (page) =>
  Array.from(
    read(page).matchAll(/^```(\w+)(?: title="(.+)")?\n([^]*?)^```/gm),
    ([, language, file, text]) => ({ language, file, text }),
  );
const oneSpace = (text) => text.replace(/ +/g, " ").trim();

const FENCES = scriptedCheck("answer", "```js", "inline: x");

/** Fences its code unless told not to, and guesses at time unless told not to. */
function model(request) {
  const asked = rulesToDraft(request.text);
  if (asked) return draftReply(scriptedTasks(asked, ({ text }) => text.includes("fenced") ? FENCES : "untestable"));
  if (request.text.includes("my manager")) {
    return request.text.includes("time estimate") ? "It has three steps." : "About 3 days.";
  }
  return request.text.includes(FENCES.inverted) ? "inline: x" : "```js";
}

/**
 * Does what a page says, in order. A block with a title is a file. Each `trimwrit` line of an `sh` block must exit 0,
 * or as its comment says, and each line of a `text` block must be in what the block before it printed.
 */
async function follow(page, box) {
  let printed = "";
  let ran = 0;
  for (const { language, file, text } of blocksOf(page)) {
    const lines = text.replaceAll("\\\n", "").trim().split("\n");
    if (file) box.write({ [file]: text });
    if (language === "text") { for (const line of lines) assertStringIncludes(oneSpace(printed), oneSpace(line)); }
    if (language !== "sh") continue;
    printed = "";
    for (const line of lines.filter((line) => line.startsWith("trimwrit "))) {
      // There is no terminal here to answer trim's question on.
      const answered = line.replace(/^trimwrit trim +#/, "trimwrit trim --yes #");
      const command = answered.replace("trimwrit", () => box.program.map(shellQuote).join(" "));
      const { code, stdout, stderr } = await box.exec(["sh", "-c", command]);
      assertEquals(code, Number(/# exits (\d)/.exec(line)?.[1] ?? 0), `${line}\n${stdout}${stderr}`);
      printed += stdout;
      ran++;
    }
  }
  assert(ran >= 3, `${page} has only ${ran} commands`);
}

const SAID = [user("Write the notes."), says("Done."), user("No, stop adding emoji."), says("Removed.")];
const HISTORY = { "~/.claude/projects/p/s.jsonl": transcript(SAID) };

/** Pages that are followed in one project, the files that it starts with, and what its CLAUDE.md holds at the end. */
const WALKS = [
  [["README.md"], { "CLAUDE.md": "- In a long task, reread your plan before each new step.\n" }, /reread/],
  [["docs/guide/shorten.md"], {}, /^# Notes app\n\n- This project.*\n- Run.*\n- Never force-push to main.\n$/],
  [["docs/guide/measure.md"], {}, /^# Notes app\n\n- Never force-push to main.\n$/],
  [["docs/guide/corrections.md", "docs/guide/team.md"], HISTORY, /Never give a time estimate\./],
  [["docs/guide/guard.md"], HISTORY, /commit hooks/],
];

describe("the walk-throughs", () => {
  it("are all followed", () => assertEquals(pagesIn("guide").filter((page) => !WALKS.flat(2).includes(page)), []));

  for (const [pages, files, expected] of WALKS) {
    it(`do what they say: ${pages.join(", ")}`, async () => {
      using box = new Sandbox(files);
      await using mock = await startMock(model);
      useMock(box, mock);
      await box.git("init", "-q");
      for (const page of pages) await follow(page, box);
      assertMatch(box.read("CLAUDE.md"), expected);
    });
  }
});

describe("the README", () => {
  // Its output is from someone else's repository. This one has faults of the same kinds, and other numbers.
  it("shows messages that the product prints, on the way to a report with no warning", async () => {
    using box = new Sandbox({
      "CLAUDE.md":
        "# notes\n\nLast updated: 3 March 2025\n\nCurrent version: 1.2.3\n\n- Start the server in `src/utils/mcp.ts`.\n- Keep it small.\n",
      "package.json": '{ "name": "notes", "version": "1.4.0" }',
      "src/utils/mcp.ts": "start();\n",
      "src/utils/time.ts": "now();\n",
    });
    const history = [["init"], ["add", "."], ["commit", "-m", "Start"], ["rm", "*/mcp.ts"], ["commit", "-m", "Drop"]];
    for (const args of history) await box.git(...args);
    const shape = (text) => text.replace(/\b[\da-f]{7}\b|\d+/g, "N").trim().split("\n");
    const calls = blocksOf("README.md").filter(({ language }) => language === "console")
      .flatMap(({ text }) => text.split("$ trimwrit ").slice(1));
    assertEquals(calls.length, 2);
    for (const call of calls) {
      const printed = await box.ok(...call.split("\n")[0].split(" "));
      const shown = shape(call).slice(1).filter((line) => line !== "...");
      assertEquals(shown.filter((line) => !shape(printed).includes(line)), [], printed);
    }
    await box.ok("trim", "--budget", "0", "--take", "all", "--apply");
    const { code, stderr } = await box.run("report");
    assertEquals([code, stderr], [0, ""]);
  });

  it("gives the figures of the performance page", () => {
    const [readme, source] = ["README.md", "docs/reference/performance.md"].map(read);
    const [, section] = /## Figures and limits([^]*?)\n## /.exec(readme);
    const figures = section.match(/\d+ of \d+|\d+\.\d+%?|\d+%|\d{3,}/g);
    assert(figures.length > 10);
    assertEquals(figures.filter((figure) => !source.includes(figure)), []);
    const [, before, after, share] = /about (\d+) tokens before, (\d+) after \((\d+%)/.exec(readme);
    assertStringIncludes(source.replaceAll(",", "").replace(/\s+/g, " "), `zcf from ${before} to ${after} (${share})`);
  });

  it("is one short page", () => assert(read("README.md").split(/\s+/).length < 1000));

  it("leads to every page", () => assertEquals(PAGES.filter((page) => !read("README.md").includes(`(${page})`)), []));
});

it("the docs link only to files and headings that exist", () => {
  const anchorsOf = (page) =>
    Array.from(
      read(page).matchAll(/^#+ (.*)/gm),
      ([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"),
    );
  const pages = ["README.md", "CHANGELOG.md", ...PAGES, ...GATES.map(({ name }) => `gates/${name}/README.md`)];
  const links = pages.flatMap((page) =>
    Array.from(
      read(page).replace(/```[^]*?```|`[^`\n]*`/g, "").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
      ([, to, anchor]) => ({ page, to: to ? join(dirname(page), to) : page, anchor }),
    )
  );
  assert(links.length > 50);
  assertEquals(
    links.filter(({ to, anchor }) => !statOf(join(REPOSITORY, to)) || anchor && !anchorsOf(to).includes(anchor)),
    [],
  );
});

it("this repository's own rules pass lint, and each has a proven case", async () => {
  using box = new Sandbox();
  await box.exec([
    "cp",
    "-R",
    ...[".claude", ".trimwrit", "evals", "core", "deno.json"].map((name) => join(REPOSITORY, name)),
    ".",
  ]);
  assertStringIncludes(await box.ok("lint"), "No findings");
  await box.ok("check", "--strict");
  const { units } = JSON.parse(await box.ok("trim", "--list", "--json"));
  assert(units.length > 0);
  assertEquals(units.filter(({ state }) => state === "untested"), []);
});
