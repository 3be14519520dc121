import { assertEquals, assertMatch } from "@std/assert";
import { it } from "@std/testing/bdd";
import { lintFiles, lintLines } from "../../../../tools/testing/lint.ts";
import { generatedBlocks } from "../../units/foreign.ts";
import { splitPieces } from "../../units/split.ts";

const block = (body) => `Be brief.\n\n<!-- BEGIN DESKBOT (generated) -->\n${body}\n<!-- END DESKBOT -->\n`;

it("finds a generated block by its markers, and makes no unit of it", () => {
  for (
    const [begin, end] of [
      ["<!-- BEGIN DESK v:2 -->", "<!-- END DESK -->"],
      ["<!-- desk setup start-->", "<!-- desk setup end-->"],
      ["<!-- DESK:START -->", "<!-- DESK:END -->"],
      ["<!-- desk-notes v2 -->", "<!-- /desk-notes -->"],
      ["<desk-notes>\n<!-- Generated. -->", "</desk-notes>"],
    ]
  ) {
    const text = `\uFEFF- a\r\n\r\n${begin}\r\n- b\r\n<!-- BEGIN in -->\r\n<!-- END in -->\r\n${end}\r\n\r\n- c\r\n`;
    assertEquals(generatedBlocks(text).map(({ line }) => line), [3], begin);
    assertEquals(splitPieces(text, []).map(({ text }) => text), ["- a", "- c"]);
  }
  for (
    const text of [
      "<!-- BEGIN A -->\nx\n<!-- END B -->",
      "```\n<!-- BEGIN A -->\n<!-- END A -->\n```",
      "<!-- prettier-ignore-start -->\nx\n<!-- prettier-ignore-end -->",
      "<!-- MANUAL ADDITIONS START -->\nx\n<!-- MANUAL ADDITIONS END -->",
      "<!-- trimwrit: R1 case 1 -->\nx\n<!-- /trimwrit -->",
      "<rules>\nx\n</rules>",
    ]
  ) assertEquals(generatedBlocks(text), [], text);
});

it("reports one run's state once, with its evidence and a cut of the whole block", async () => {
  const { findings } = await lintFiles({ "CLAUDE.md": block("You were started for job 512.\n\nSee /home/me/app.") });
  assertEquals(findings.map(({ kind, fix }) => [kind, fix]), [["run-state", { action: "cut", line: 3, end: 7 }]]);
  assertMatch(findings[0].message, /DESKBOT \(\d+ tokens\).*a personal path on line 6/);
});

it("leaves lasting generated content alone", async () => {
  for (const body of ["The cache is in /home/dev/cache.", "If this task was started by job 12, say so."]) {
    assertEquals(await lintLines({ "CLAUDE.md": block(body) }), []);
  }
});

it("reports a merge conflict, which holds no units, but not an example of one", async () => {
  const conflict = "<<<<<<< HEAD\n- Use tabs.\n=======\n- Use spaces.\n>>>>>>> topic\n";
  assertEquals(await lintLines({ "CLAUDE.md": `- a\n${conflict}` }), ["2 conflict-marker"]);
  assertEquals(splitPieces(`- a\n${conflict}- b\n`, []).map(({ text }) => text), ["- a", "- b"]);
  assertEquals(await lintLines({ "CLAUDE.md": `\`\`\`\n${conflict}\`\`\`\n\nHeading\n=======\n` }), []);
});
