import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { NO_NAMESPACE } from "../testing/loopback.ts";
import { startGeminiMock, useGemini } from "../testing/mock_gemini.ts";
import { startOpenAiMock, useCodex } from "../testing/mock_openai.ts";
import { Sandbox } from "../testing/sandbox.ts";

/** The session starts in app/. Each file holds a word of its own, and then this. */
const RULES = {
  "~/.codex/AGENTS.md": "",
  "~/.codex/AGENTS.override.md": "",
  "~/.gemini/GEMINI.md": "@mine.md",
  "~/.gemini/mine.md": "",
  "~/.gemini/NOTES.md": "",
  "AGENTS.md": "@docs/style.md",
  "GEMINI.md": "@docs/style.md and `@docs/quoted.md` and @docs/stop.md.\n\n```\n@docs/fenced.md\n```",
  "CLAUDE.md": "",
  "NOTES.md": "",
  "docs/style.md": "@d2.md",
  ...Object.fromEntries([2, 3, 4, 5, 6].map((n) => [`docs/d${n}.md`, `@d${n + 1}.md`])),
  "docs/quoted.md": "",
  "docs/stop.md": "",
  "docs/fenced.md": "",
  "app/AGENTS.md": "",
  "app/AGENTS.override.md": Array.from(
    { length: 900 },
    (_, n) => `Row ${n + 2} of the long list of jars and lids, to its end.`,
  )
    .join("\r\n"),
  "app/GEMINI.md": "",
  "app/.gemini/GEMINI.md": "",
  "app/deep/AGENTS.md": "",
  "app/deep/GEMINI.md": "",
};
const SKILLS = ["~/", "", "app/"].flatMap((base) =>
  [".agents", ".codex", ".gemini", ".claude"].map((folder) => `${base}${folder}/skills/one/SKILL.md`)
).concat("app/.agents/skills/group/two/SKILL.md");
const NAMES = [...Object.keys(RULES), ...SKILLS];
const wordOf = (name) => `mark-${NAMES.indexOf(name)}-end`;
const FILES = Object.fromEntries(NAMES.map((name) => [
  name,
  name in RULES
    ? `<!-- ${wordOf(name)} -->\n${RULES[name]}\n`
    : `---\nname: s${NAMES.indexOf(name)}\ndescription: ${wordOf(name)}\n---\nBody.\n`,
]));

const CLIENTS = [
  ["codex", "exec --json -", startOpenAiMock, useCodex, ""],
  ["gemini", "-m gemini-3.8-flash -o stream-json", startGeminiMock, useGemini, { context: { fileName: "NOTES.md" } }],
];

describe("lint's list of what loads", { skip: NO_NAMESPACE }, () => {
  for (const [host, line, start, use, settings] of CLIENTS) {
    it(`is what ${host} sends`, async () => {
      using box = new Sandbox(FILES);
      await using mock = await start(["Done."]);
      use(box, mock, settings);
      await box.git("init");
      const cwd = box.path("app");
      const { code, stderr } = await box.exec([host, ...line.split(" ")], { stdin: "Hello.", cwd });
      assertEquals(code, 0, stderr);
      const { text } = mock.requests[0];
      const { pieces } = JSON.parse(
        (await box.exec([...box.program, "lint", "--host", host, "--json"], { cwd })).stdout,
      );
      const listed = pieces.filter(({ always }) => always)
        .map(({ path }) => NAMES.find((name) => Deno.readTextFileSync(path).includes(wordOf(name))));
      assertEquals(listed.sort(), NAMES.filter((name) => text.includes(wordOf(name))).sort());
      const cut = pieces.find(({ cutAt }) => cutAt)?.cutAt;
      const whole = [...text.matchAll(/Row (\d+) of the long list of jars and lids, to its end\./g)].at(-1);
      assertEquals(cut, whole && Number(whole[1]) + 1);
    });
  }
});
