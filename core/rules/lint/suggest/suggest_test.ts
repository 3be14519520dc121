import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lintBox, lintFiles } from "../../../../tools/testing/lint.ts";
import { InProcess } from "../../../../tools/testing/in_process.ts";
import { relink } from "./links.ts";

const REPO = {
  "package.json": JSON.stringify({
    scripts: { build: "tsc", test: "vitest", lint: "eslint ." },
    dependencies: { hono: "4", zod: "3", pino: "9" },
  }),
  "src/cart.ts": "",
  "src/tax.ts": "",
  "src/coupon.ts": "",
  "web/page.tsx": "",
  "web/theme.css": "",
  "notes/tags.md": "",
};
const TOP = "# Shop\n\nA till for market stalls.\n\n";
const fence = (text, language = "") => `\`\`\`${language}\n${text}\n\`\`\`\n`;
const RELEASE = `## Releasing

1. Raise the version in the manifest, and describe each visible change for the stall owners.
2. Tag the commit as [the tag page](notes/tags.md) says, and wait for the pipeline to go green.
3. Paste the notes into the draft on the forge, with the checksums that the pipeline printed.
4. Announce the version in the forum, and close the milestone that carries its number.
`;
const WEB = `## Pages

- Give each component in \`web/page.tsx\` a named export, and keep its state close to the top.
- Take colours from the variables in \`web/theme.css\`, so that the dark theme keeps working.
`;
const PRICING = `## Pricing engine\n\n${
  "The `Basket` holds each `Line`, and `total()` folds them with the `Rate` of the stall for that day. ".repeat(6)
}\n`;

const suggested = async (text, files = {}) =>
  (await lintFiles({ ...REPO, "CLAUDE.md": TOP + text, ...files })).suggestions;
const brief = (list) => list.map(({ kind, line, end, change }) => `${line}-${end} ${change.to ?? kind}`);

describe("suggestions", () => {
  const OFFERED = [
    ["This document gives coding assistants advice about the project.\n", "5-5 asks-nothing"],
    ["Last updated: 3 March\n", "5-5 asks-nothing"],
    ["## Tips\n\n- Type `/clear` between tasks.\n", "5-7 asks-nothing"],
    ["## Changelog\n\n- 2024-02-01: coupons\n- 2024-01-01: first stall\n", "5-8 asks-nothing"],
    [`## Layout\n\n${fence("src/\n├── cart.ts\n├── tax.ts  # Tax\n└── coupon.ts")}`, "5-12 listable"],
    [`Scripts:\n\n${fence("npm run build\nnpm test  # Run the tests\nnpm run lint", "sh")}`, "5-11 listable"],
    ["## Dependencies\n\n- hono\n- zod\n- pino 9\n", "5-9 listable"],
    [RELEASE, "5-10 .claude/skills/releasing-guide/SKILL.md"],
    [`<release>\n${RELEASE}</release>\n`, "5-12 .claude/skills/releasing-guide/SKILL.md"],
    [`${RELEASE}\n---\n\nAnswer briefly.\n`, "5-10 .claude/skills/releasing-guide/SKILL.md"],
    [WEB, "5-8 .claude/rules/pages-guide.md"],
    [PRICING, "5-7 .claude/skills/pricing-engine/SKILL.md"],
  ];
  for (const [text, expected] of OFFERED) {
    it(`offers ${expected} for ${JSON.stringify(text.slice(0, 30))}`, async () => {
      assertEquals(brief(await suggested(text)), [expected]);
    });
  }

  const SILENT = {
    "a note on which file to edit": "This file gives agents their rules; edit `rules.src.md` instead.\n",
    "how to keep a change log": "## Changelog\n\nAdd an entry such as 1.2.0 for every change.\n",
    "a column called last updated": "Last updated dates are stored in 2 columns.\n",
    "a tree with a warning": fence("src/\n├── cart.ts\n├── tax.ts  # generated, do not edit\n└── coupon.ts"),
    "an unusual flag": fence("npm run build\nnpm test -- --pool=forks\nnpm run lint", "sh"),
    "a note that knows more": fence("npm run build\nnpm test  # needs Docker\nnpm run lint", "sh"),
    "scripts that are an order": `Before a commit:\n\n${fence("npm run build\nnpm test\nnpm run lint", "sh")}`,
    "the only word on the package manager": fence("pnpm build\npnpm test\npnpm lint", "sh"),
    "a map from task to place": `${PRICING}\n| Task | Where |\n|-|-|\n| Change tax | \`src/tax.ts\` |\n`,
    "conventions": PRICING.replace("Pricing engine", "Code style"),
    "the summary": PRICING.replace("Pricing engine", "Overview"),
    "a prohibition that needs no open file": `${WEB}- Never edit \`web/theme.css\` by hand.\n`,
    "a safety rule that is a step": `${RELEASE}5. Never force push to main.\n`,
    "an import": `${RELEASE}\n@notes/tags.md\n`,
    "a section that is linked to": `See [how](#releasing).\n\n${RELEASE}`,
    "a generated block":
      `<!-- BEGIN SHIPPER (generated) -->\n${RELEASE}\nLast updated: 3 March\n<!-- END SHIPPER -->\n`,
    "a conflict": `<<<<<<< ours\n${RELEASE}\n=======\n>>>>>>> theirs\n`,
    "prose in another language": `## Preise\n\n${
      "Verwende `Basket` und `Line`, niemals `Rate` oder `total()` direkt. ".repeat(12)
    }\n`,
  };
  for (const [name, text] of Object.entries(SILENT)) {
    it(`is silent on ${name}`, async () => assertEquals(brief(await suggested(text)), []));
  }

  it("keeps the words, mends links and counts the description against the saving", async () => {
    const [{ change, tokens }] = await suggested(RELEASE);
    assertEquals(change.text, RELEASE.replace("(notes/", "(../../../notes/"));
    assertStringIncludes(change.head, 'description: "Use for this job: Releasing."');
    assert(tokens > 100 && tokens < RELEASE.length / 2.35 - 10);
  });

  it("says in the description what a bare title covers", async () => {
    const [{ change }] = await suggested(
      `${RELEASE}\nThe notes come from \`makeNotes\`, which reads \`release_tags\`.\n`,
    );
    assertStringIncludes(change.head, "Releasing. It covers makeNotes, release_tags");
  });

  it("leaves a safety rule behind, under its heading", async () => {
    const [{ change }] = await suggested(`${RELEASE}\nNever force push to main.\n`);
    assertEquals(change.leave, `## Releasing\n\nThe rest is in \`${change.to}\`.\n\nNever force push to main.\n`);
  });

  it("gives the same id wherever the words stand, and whatever the line ends", async () => {
    const [one] = await suggested(RELEASE);
    const [other] = await suggested("", {
      "CLAUDE.md": `\uFEFF${TOP}Be brief.\n\n${RELEASE}`.replaceAll("\n", "\r\n"),
    });
    assertEquals([other.id, other.line], [one.id, 7]);
  });

  const PLACES = [
    ["past an ignored folder", RELEASE, { ".gitignore": ".claude/\n" }, "agent-docs/releasing-guide.md"],
    ["to the folder's own file", WEB, { ".gitignore": ".claude/\n" }, "web/CLAUDE.md"],
    ["hiding no AGENTS.md", WEB, { ".gitignore": ".claude/\n", "web/AGENTS.md": "Hi." }, "agent-docs/pages-guide.md"],
    ["over no file", WEB, { ".claude/rules/pages-guide.md": "Hi." }, ".claude/rules/pages.md"],
    ["to a page beside an import", `@AGENTS.md\n\n${WEB}`, { "AGENTS.md": "Hi." }, "agent-docs/pages-guide.md"],
    ["nowhere", RELEASE, { ".gitignore": "*.md\n!/CLAUDE.md\n" }, undefined],
    ["nothing private", RELEASE, { ".gitignore": "CLAUDE.md\n" }, undefined],
  ];
  for (const [name, text, files, to] of PLACES) {
    it(`moves ${name}`, async () => assertEquals((await suggested(text, files))[0]?.change.to, to));
  }

  it("moves from a linked AGENTS.md to a page, leaves a line, and then has no more to say", async () => {
    using box = new InProcess({ ...REPO, "docs/a.md": "", "AGENTS.md": TOP + RELEASE });
    Deno.symlinkSync("AGENTS.md", `${box.dir}/CLAUDE.md`);
    await box.git("init", "--quiet");
    const [{ change }] = (await lintBox(box)).suggestions;
    assertEquals(change.leave, "## Releasing\n\nRead `docs/agents/releasing-guide.md` for this job: Releasing.\n");
    Deno.writeTextFileSync(`${box.dir}/AGENTS.md`, TOP + change.leave);
    assertEquals((await lintBox(box)).suggestions, []);
  });
});

describe("relink", () => {
  it("changes relative targets only, outside code", () => {
    const rest = " [b](https://x.test) [c](#d) `[e](f)`\n```\ng[h](i)\n```";
    assertEquals(relink(`![a](./a.png)${rest}`, "/p", "/p/q"), `![a](../a.png)${rest}`);
  });
});

describe("taking every suggestion", () => {
  it("mends links, keeps a safety rule, drops a dead entry on the way, and leaves nothing to suggest", async () => {
    const note = "# sums each line of the basket, at the rate that the stall had on the day of the sale";
    const tree = ["cart", "tax", "gone", "coupon"].map((name) => `├── ${name}.ts  ${note}`).join("\n");
    const text = `${TOP}${RELEASE}\nNever force push to main.\n\n## Files\n\n${fence(`src/\n${tree}`)}`;
    using box = new InProcess({ ...REPO, "src/gone.ts": "", "CLAUDE.md": text });
    await box.git("init", "--quiet");
    await box.git("add", ".");
    await box.git("commit", "--quiet", "-m", "Start");
    await box.git("rm", "--quiet", "src/gone.ts");
    await box.git("commit", "--quiet", "-m", "Remove");
    await box.ok("trim", "--budget", "0", "--take", "all", "--apply");
    const read = (name) => box.read(name);
    const skill = ".claude/skills/releasing-guide/SKILL.md";
    assertEquals(
      read("CLAUDE.md"),
      `${TOP}## Releasing\n\nThe rest is in \`${skill}\`.\n\nNever force push to main.\n`,
    );
    assert(!read(skill).includes("force push"));
    assertStringIncludes(read(skill), "](../../../notes/tags.md)");
    assertEquals(read(".claude/skills/project-layout/SKILL.md").match(/\w+\.ts/g), ["cart.ts", "tax.ts", "coupon.ts"]);
    assertEquals((await lintBox(box)).suggestions, []);
  });
});

describe("what a move must not lose", () => {
  it("goes on checking the paths and links of moved text", async () => {
    using box = new InProcess({ ...REPO, "CLAUDE.md": `${TOP}${RELEASE}5. The totals are in \`src/totals.ts\`.\n` });
    await box.git("init", "--quiet");
    await box.run("trim", "--budget", "0", "--take", "all", "--apply");
    Deno.removeSync(`${box.dir}/notes/tags.md`);
    const skill = ".claude/skills/releasing-guide/SKILL.md";
    assertEquals((await lintBox(box)).findings.map(({ file, line }) => `${file}:${line}`), [
      `${skill}:9`,
      `${skill}:12`,
    ]);
  });

  it("leaves a heading that another instruction file links to", async () => {
    assertEquals(
      await suggested(RELEASE, { "web/CLAUDE.md": "Ship as [the root says](../CLAUDE.md#releasing).\n" }),
      [],
    );
    assertEquals((await suggested(RELEASE, { "web/CLAUDE.md": "See [how](../notes/tags.md#releasing).\n" })).length, 1);
  });

  it("offers a tree under words that it cannot read, unless they lead to it", async () => {
    const tree = fence("src/\n├── cart.ts\n├── tax.ts\n└── coupon.ts");
    assertEquals(brief(await suggested(`## Layout\n\n屋台のためのレジです。\n\n${tree}`)), ["9-14 listable"]);
    assertEquals(brief(await suggested(`## 项目结构\n\n目录结构如下：\n\n${tree}`)).length, 1);
    assertEquals(await suggested(`## Layout\n\n以下は凍結中です。\n\n${tree}`), []);
  });
});

describe("a section about things that are gone", () => {
  const TEAM =
    "## Team\n\n- **Prices**: tax-checker looks at every rate\n- **Pages**: page-checker looks at every view\n";
  const CASES = [
    ["is one cut", TEAM, ["5-8 all-gone"]],
    ["stays for one order", `${TEAM}- Ask first.\n`, []],
    ["stays for a thing that exists", `${TEAM}- \`src/tax.ts\`\n`, []],
  ];
  for (const [name, text, expected] of CASES) {
    it(name, async () => {
      const agents = { ".claude/agents/tax-checker.md": "Rates.", ".claude/agents/page-checker.md": "Views." };
      using box = new InProcess({ ...REPO, ...agents, "CLAUDE.md": TOP + text });
      await box.git("init", "--quiet");
      await box.git("add", ".");
      await box.git("commit", "--quiet", "-m", "Start");
      await box.git("rm", "--quiet", "-r", ".claude");
      await box.git("commit", "--quiet", "-m", "Remove");
      assertEquals(brief((await lintBox(box)).suggestions), expected);
    });
  }
});
