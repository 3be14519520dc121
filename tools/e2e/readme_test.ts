import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { dirname, join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { GATES } from "../../gates/registry.ts";
import { useMock } from "../testing/client.ts";
import { draftingFor, draftReply } from "../testing/drafts.ts";
import { startMock } from "../testing/mock_api.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";

const read = (name) => Deno.readTextFileSync(join(REPOSITORY, name));
const blocks = (language) =>
  [...read("README.md").matchAll(/^```(\w+)\n([^]*?)^```/gm)].filter((m) => m[1] === language).map((m) => m[2]);
const pagesIn = (part) =>
  Array.from(Deno.readDirSync(join(REPOSITORY, "docs", part)), ({ name }) => `docs/${part}/${name}`);
const PAGES = ["reference", "contributing"].flatMap(pagesIn);

describe("the README", () => {
  it("has examples that all run, in order", async () => {
    const said = { role: "user", content: "No, stop adding emoji." };
    const record = { type: "user", uuid: "u", sessionId: "s", cwd: "/app", timestamp: new Date(), message: said };
    using box = new Sandbox({
      "CLAUDE.md": "# App\n\n- In a long task, reread your plan before each new step.\n",
      "~/.claude/projects/p/s.jsonl": `${JSON.stringify({ ...record, origin: { kind: "human" } })}\n`,
    });
    await using mock = await startMock((request) =>
      draftingFor(request)
        ? draftReply({ kind: "untestable", reason: "It needs a long task." })
        : request.text.includes("time estimate")
        ? "It has three steps."
        : "About 3 days."
    );
    useMock(box, mock);
    const lines = blocks("sh").join("").replaceAll("\\\n", "").split("\n").filter((line) =>
      line.startsWith("trimwrit ")
    );
    assert(lines.length >= 10);
    for (const line of lines) {
      // There is no terminal here to answer trim's question on.
      const answered = line.replace(/^trimwrit trim +#/, "trimwrit trim --yes #");
      const { code, stderr } = await box.exec([
        "sh",
        "-c",
        answered.replace("trimwrit", () => box.program.map(shellQuote).join(" ")),
      ]);
      assertEquals(code, 0, `${line}\n${stderr}`);
    }
    assertStringIncludes(box.read("CLAUDE.md"), "Never give a time estimate.");
    assertStringIncludes(box.read("~/.claude/settings.json"), "claim-gate");
  });

  it("shows what the demo really prints", async () => {
    using box = new Sandbox();
    const shown = (await box.ok("demo")).replace(/ +$/gm, "");
    assertEquals(blocks("console").length, 2);
    for (const block of blocks("console")) assertStringIncludes(shown, block);
  });

  it("leads to every page", () => assertEquals(PAGES.filter((page) => !read("README.md").includes(`(${page})`)), []));
});

describe("the docs", () => {
  it("link only to files that exist", () => {
    const links = ["README.md", ...PAGES, ...GATES.map(({ name }) => `gates/${name}/README.md`)].flatMap((page) =>
      Array.from(
        read(page).replace(/```[^]*?```|`[^`\n]*`/g, "").matchAll(/\]\((?!https?:|#)([^)#]+)/g),
        ([, to]) => join(dirname(page), to),
      )
    );
    assert(links.length > 50);
    assertEquals(links.filter((path) => !statOf(join(REPOSITORY, path))), []);
  });

  it("list every gate", () =>
    assertEquals(GATES.filter(({ name }) => !read("docs/reference/gates.md").includes(`[${name}]`)), []));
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
