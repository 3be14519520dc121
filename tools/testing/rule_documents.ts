import * as fc from "fast-check";

/** Blocks of a rule file. Each `%` becomes a number, which repeats now and then, so that there are twins. */
const PARTS = [
  "# Title %",
  "## Rules %",
  "Setext %\n---",
  "Keep rule % in mind.",
  "A rule % over\ntwo lines.",
  "  An indented % paragraph.",
  "In tests %:",
  "Skip it % for:",
  "**Label %**",
  "- Use item % here",
  "- Use item % here\n- Never use item %",
  "* Use star % here",
  "  - Use indented % item",
  "- fragment %",
  "- Use nested %\n  - child\n\n  ```\n  - code\n  ```",
  "1. Run step % now\n2. Run step % next",
  "```sh\n# code %\n\n- more\n```",
  "    indented code %",
  "| a | b |\n|---|---|\n| % | 2 |",
  "| a | b |\n|---|---|" + [..."1234567"].map((row) => `\n| row ${row} | % |`).join(""),
  "**Part %** (src/part.py)",
  "**Part %** is the slow one.",
  "## States",
  "- `state%` - Waiting",
  "- `on%`: Running\n- `off%`: Stopped",
  "<!-- BEGIN TOOL -->\n- Use generated %\n<!-- END TOOL -->",
  "<<<<<<< HEAD\n- Use ours %\n=======\n- Use theirs %\n>>>>>>> topic",
  "> Quoted %.",
  "---",
  "<!-- comment % -->",
  "<rules>",
  "</rules>",
  "@docs/file%.md",
  "<!-- trimwrit: R% case 1 -->\nMarked rule.\n<!-- /trimwrit -->",
];

const PART = fc.tuple(fc.constantFrom(...PARTS), fc.nat(3), fc.constantFrom("\n", "\n\n", "\n\n", "\n\n\n", "\n \n"))
  .map(([part, number, gap]) => part.replaceAll("%", String(number)) + gap);

/** Hand-written Markdown, tidy or not, as any editor may have saved it. */
export const DOCUMENT: fc.Arbitrary<string> = fc.record({
  bom: fc.constantFrom("", "\uFEFF"),
  head: fc.constantFrom("", "", "---\npaths: a\n---\n"),
  parts: fc.array(PART, { minLength: 1, maxLength: 12, size: "max" }),
  trim: fc.boolean(),
  end: fc.constantFrom("\n", "\r\n"),
}).map(({ bom, head, parts, trim, end }) => {
  const text = head + parts.join("");
  return bom + (trim ? text.trimEnd() : text).replaceAll("\n", end);
});
