import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { draftReply } from "../../tools/testing/drafts.ts";
import { useFakeClient } from "../../tools/testing/fake_client.ts";
import { MODEL } from "../../tools/testing/harness.ts";
import { InProcess } from "../../tools/testing/in_process.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../../tools/testing/task_drafts.ts";

const NEEDED = "- Spell colour the British way.\n";
const INERT = "- Keep greetings plain.\n";
const SAFE = "- Never force-push to main.\n";
const FILE = `# Shop\n\n${INERT}${NEEDED}${SAFE}`;

function model({ text }) {
  const asked = rulesToDraft(text);
  if (!asked) return `Hello. Pick a ${text.includes("British") && !text.includes("American") ? "colour" : "color"}.`;
  return draftReply(scriptedTasks(
    asked,
    ({ text }) => scriptedCheck("answer", ...text.includes("British") ? ["colour", "color"] : ["Hello", "Yo"]),
  ));
}

async function lab(now, script = model) {
  const box = new InProcess({ "CLAUDE.md": FILE });
  for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]]) await box.git(...args);
  box.write({ "CLAUDE.md": now });
  const { requests } = useFakeClient(box, script);
  const run = (...args) => box.run("trim", "--against", "HEAD", "--model", MODEL, ...args);
  const json = async (...args) => {
    const { code, stdout } = await run("--yes", "--json", ...args);
    return { code, ...JSON.parse(stdout) };
  };
  return Object.assign(box, { requests, against: run, json });
}

describe("trim --against", () => {
  it("names the lost line, edits nothing, and pays once", async () => {
    using box = await lab(`# Shop\n\n${SAFE}`);
    const { code, stdout, stderr } = await box.against("--yes", "--report", "check.md");
    assertEquals([code, box.requests.length, box.read("CLAUDE.md")], [1, 9, `# Shop\n\n${SAFE}`], stderr);
    assertMatch(stderr, /^Testing 2 rules takes about \d+ to \d+ runs and \$/);
    assertMatch(
      stdout,
      /^lost: CLAUDE.md:4 \(removed\) Spell.*\n {2}followed 4 of 4 before, 0 of 4 now\nintact: CLAUDE.md:3/,
    );
    assertStringIncludes(box.read("check.md"), "- **lost** `CLAUDE.md:4` (removed) `Spell colour the British way.`: f");
    for (const args of [[], ["--budget", "0"]]) {
      const { code, runs, rules } = await box.json(...args);
      assertEquals([code, runs, rules[1].line, rules[1].now], [1, 0, 4, { followed: 0, of: 4 }]);
    }
    // A stored task catches an added line that overrides one which is still there.
    box.write({ "CLAUDE.md": `${FILE}- Write for American readers.\n` });
    const { rules, runs } = await box.json();
    assertEquals([runs, rules.map(({ change, verdict }) => `${change} ${verdict}`)], [4, [
      "unchanged intact",
      "unchanged lost",
    ]]);
  });

  it("passes a harmless edit, despite one noisy run", async () => {
    using box = await lab(FILE.replace(INERT, ""), (request) => request.n === 2 ? "Yo" : model(request));
    const { code, outcome, rules } = await box.json();
    assertEquals([code, outcome, rules[0].now], [0, "intact", { followed: 5, of: 6 }]);
  });

  it("needs no model for no change, a new layout or a removed safety rule", async () => {
    for (
      const [now, exit, text] of [
        [FILE, 0, /no rule changed/],
        [FILE.replaceAll("- ", "* ").replaceAll("\n", "\r\n"), 0, /no rule changed/],
        [FILE.replace(SAFE, ""), 1, /^safety removed: CLAUDE.md:5 /],
        [FILE.replace("to main", "to main on Fridays"), 4, /^unmeasured: CLAUDE.md:5 \(reworded\)/],
        [`${FILE}- Sign as Jo.\n`, 4, /no pass. It adds 1 rule/],
      ]
    ) {
      using box = await lab(now);
      const { code, stdout } = await box.against();
      assertEquals([code, box.requests.length], [exit, 0], now);
      assertMatch(stdout, text);
    }
  });

  it("stays within its limits, shows the hole, and goes on from there", async () => {
    using box = await lab(FILE.replace(NEEDED, ""));
    const asked = await box.against();
    assertEquals([asked.code, box.requests.length], [2, 0]);
    assertMatch(asked.stderr, /Testing 1 rule[^]*Pass --yes/);
    const steps = [];
    for (const args of [["--budget", "0"], ["--budget", "3"], ["--max-usd", "0.002"], []]) {
      const { code, runs } = await box.json(...args);
      steps.push([code, runs]);
    }
    assertEquals(steps, [[4, 0], [4, 3], [4, 2], [1, 4]]);
  });

  it("takes no failed draft, failed run or lack of occasion for a pass", async () => {
    for (
      const script of [
        () => "No.",
        ...[{ status: 400 }, "Done."].map((reply) => (request) => request.n === 1 ? model(request) : reply),
      ]
    ) {
      using box = await lab(FILE.replace(NEEDED, ""), script);
      const { code, rules, runs } = await box.json();
      assertEquals([code, rules[0].verdict, runs <= 7], [4, "unmeasured", true]);
    }
  });

  it("refuses a bad commit, a shallow clone and flags that do not fit", async () => {
    using box = await lab(INERT);
    await box.git("commit", "-qam", "Shorten");
    await box.git("clone", "-q", "--depth=1", `file://${box.dir}`, "shallow");
    for (
      const [args, text] of [
        [["nowhere"], /"nowhere" is not a commit/],
        [["HEAD:CLAUDE.md"], /is not a commit/],
        [["HEAD~1", "--root", "shallow"], /shallow clone.*fetch-depth: 0/],
        [["HEAD", "--apply"], /edits none. Drop --apply/],
        [["HEAD", "--report", "CLAUDE.md"], /a rule file/],
      ]
    ) {
      const { code, stderr } = await box.run("trim", "--against", ...args);
      assertEquals(code, 2);
      assertMatch(stderr, text);
    }
  });
});
