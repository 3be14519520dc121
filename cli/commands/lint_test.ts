import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { InProcess } from "../../tools/testing/in_process.ts";

const BASELINE = ".trimwrit/lint-baseline.json";
const [A, B] = ["- Run `npm run alpha` first.", "- Run `npm run omega` last."];
const RULE = "- Name each migration after the table that it changes.";
const ignore = (words) => `<!-- trimwrit-ignore ${words} -->`;
const report = async (box) => JSON.parse((await box.run("lint", "--json")).stdout);
const places = ({ findings }) => findings.map(({ line, kind }) => `${line} ${kind}`);

async function project(files) {
  const box = new InProcess({ "package.json": '{"scripts": {"test": "x"}}', ...files });
  await box.git("init", "-q");
  return box;
}

describe("a trimwrit-ignore comment", () => {
  const hush = ignore("missing-script: a plugin adds it");
  const CASES = {
    "above a line": [`${hush}\n${A}\n${B}\n`, [3], 1],
    "after a line": [`${A} ${hush}\n${B}\n`, [2], 1],
    "between items": [`${A}\n${hush}\n${B}\n`, [1], 1],
    "with CRLF, a BOM, capitals and a blank line": [`\ufeff${hush.toUpperCase()}\r\n\r\n${A}\r\n${B}\r\n`, [4], 1],
    "with two kinds": [`${ignore("vague, missing-script")}\n${A}\n`, [], 1],
    "above a code block": [`${hush}\n\`\`\`sh\nnpm test\nnpm run alpha\n\`\`\`\n${B}\n`, [6], 1],
    "of another kind": [`${ignore("vague")}\n${A}\n`, [2], 0],
    "in a code span": [`${A} \`${hush}\`\n`, [1], 0],
    "in a code block": [`\`\`\`md\n${hush}\n\`\`\`\n${A}\n`, [4], 0],
  };
  for (const [title, [text, lines, silenced]] of Object.entries(CASES)) {
    it(title, async () => {
      using box = await project({ "CLAUDE.md": text });
      const json = await report(box);
      assertEquals([places(json), json.left_out.silenced], [lines.map((line) => `${line} missing-script`), silenced]);
    });
  }

  it("is named when its kind is misspelt", async () => {
    using box = await project({ "CLAUDE.md": `${ignore("missing-scrpt")}\n${A}\n` });
    assertMatch((await box.run("lint")).stdout, /CLAUDE.md:1 needs a kind.*missing-script/);
  });

  it("keeps trim from making that fix, and no other", async () => {
    const other = "- Keep each fixture beside the test that reads it.";
    const kept = `${RULE}\n${other}\n${ignore("duplicate")}\n${RULE}\n`;
    using box = await project({ "CLAUDE.md": `${kept}${other}\n` });
    await box.ok("trim", "--budget", "0", "--apply");
    assertEquals(box.read("CLAUDE.md"), kept);
    assertStringIncludes(await box.ok("lint"), "Left out: 1 finding silenced by a comment.");
  });
});

describe("the baseline", () => {
  it("leaves out old findings wherever they move, and reports new ones", async () => {
    using box = await project({ "CLAUDE.md": `${A}\n` });
    await box.ok("lint", "--write-baseline");
    box.write({ "CLAUDE.md": `# Title\r\n\r\n${RULE}\r\n${A}\r\n` });
    assertStringIncludes(await box.ok("lint"), "Left out: 1 finding in the baseline");
    box.write({ "CLAUDE.md": `${B}\n${A}\n` });
    assertEquals(places(await report(box)), ["1 missing-script"]);
    assertEquals((await box.run("lint", "--github")).code, 1);
  });

  it("does not hide a second fault of the same line", async () => {
    using box = await project({ "CLAUDE.md": "- Run `npm run test` and `npm run alpha`.\n" });
    await box.ok("lint", "--write-baseline");
    box.write({ "package.json": '{"scripts": {"other": "x"}}' });
    assertEquals((await report(box)).findings.length, 2);
  });

  it("holds no word of any file, and no name of a private one", async () => {
    using box = await project({ "CLAUDE.md": `${A}\n`, "CLAUDE.local.md": `${B}\n` });
    assertMatch(await box.ok("lint", "--write-baseline"), /Wrote 1 finding.*\nNot written: 1 finding/);
    assertMatch(box.read(BASELINE).replace(/\s/g, ""), /^\{"CLAUDE.md":\["missing-script:[\da-f]{16}"\]\}$/);
  });

  it("is refused when damaged or partial, and can be written anew", async () => {
    using box = await project({ "CLAUDE.md": `${A}\n`, [BASELINE]: "<<<<<<< HEAD\n" });
    const { code, stderr } = await box.run("lint");
    assertEquals([code, stderr.includes(BASELINE)], [2, true]);
    assertEquals((await box.run("lint", "--write-baseline", "--skip", "vague")).code, 2);
    await box.ok("lint", "--write-baseline");
    await box.ok("lint");
  });
});

describe("lint --sarif", () => {
  it("has rules, regions, paths from the top and fingerprints that last, and nothing private", async () => {
    const long = "- Name each migration after the table\n  that it changes, in lower case.\n";
    using box = await project({
      "my app/CLAUDE.md": `${long}${long}`,
      "my app/CLAUDE.local.md": "- Write clean code.\n",
      "my app/.trimwrit/budget.json": '{"CLAUDE.md": 1}',
    });
    const run = async () => {
      const { code, stdout, stderr } = await box.run("lint", "--sarif", "--root", "my app");
      assertEquals([code, JSON.parse(stdout).version], [3, "2.1.0"]);
      assertStringIncludes(stderr, "1 finding in private files");
      return JSON.parse(stdout).runs[0];
    };
    const { results, tool } = await run();
    assertEquals(
      results.map(({ ruleId, level, locations: [{ physicalLocation: { artifactLocation, region } }] }) =>
        `${level} ${ruleId} ${artifactLocation.uri} ${region.startLine}-${region.endLine}`
      ),
      ["error budget my%20app/.trimwrit/budget.json 1-1", "warning duplicate my%20app/CLAUDE.md 3-4"],
    );
    assert(results.every(({ ruleId, ruleIndex }) => tool.driver.rules[ruleIndex].id === ruleId));
    box.write({ "my app/CLAUDE.md": `# Title\n\n${long}${long}` });
    const prints = (all) => all.map(({ partialFingerprints }) => partialFingerprints);
    assertEquals(prints((await run()).results), prints(results));
  });
});
