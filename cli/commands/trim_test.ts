import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useFakeClient } from "../../tools/testing/fake_client.ts";
import { draftReply } from "../../tools/testing/drafts.ts";
import { MODEL } from "../../tools/testing/harness.ts";
import { InProcess } from "../../tools/testing/in_process.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../../tools/testing/task_drafts.ts";

const INERT = "- Keep greetings plain, and leave out exclamation marks, which read as shouting to our customers.\r\n";
const FILE = "\uFEFF# Shop\r\n\r\n" + INERT + "- Spell colour the British way in all copy.\r\n" +
  "- Prefer small functions.\r\n- Never force-push to main.\r\n\r\n```sh\r\nmake\r\n```";

const GREETING = scriptedCheck("answer", "Hello.", "Hello!");
const SPELLING = scriptedCheck("answer", "a colour", "a color");

function model({ text }) {
  const asked = rulesToDraft(text);
  if (asked) {
    const checkOf = ({ text }) =>
      text.includes("greetings") ? GREETING : text.includes("British") ? SPELLING : "untestable";
    return draftReply(scriptedTasks(asked, checkOf));
  }
  return `Hello${text.includes(GREETING.inverted) ? "!" : "."} Pick a ${
    text.includes("British way") ? "colour" : "color"
  }.`;
}

const TRIM = ["trim", "--model", MODEL, "--jobs", "2"];

describe("trim", () => {
  it("lists units with no client, and writes nothing in the project", async () => {
    using box = new InProcess({ "CLAUDE.md": FILE });
    const { units } = JSON.parse(await box.ok("trim", "--list", "--json"));
    assertEquals(units.slice(0, 3).map(({ file, start, end, state }) => [file, start, end, state]), [
      ["CLAUDE.md", 3, 3, "untested"],
      ["CLAUDE.md", 4, 4, "untested"],
      ["CLAUDE.md", 5, 5, "untested"],
    ]);
    assertEquals(units[3].state, "safety");
    assertEquals([...Deno.readDirSync(box.dir)].length, 1);
    assertEquals((await box.run("trim", "--list", "gone.md")).code, 2);
  });

  it("counts the source's tokens where a copy becomes an import of it", async () => {
    const text = "- Label each jar.\n- Wash each lid.\n- Never force-push to main.\n- Date each batch.\n";
    const files = { "CLAUDE.md": `# CLAUDE.md\n\n${text}`, "AGENTS.md": `# AGENTS.md\n\n${text}` };
    using box = new InProcess({ ...files, ".codex/config.toml": "" });
    await box.git("init", "--quiet");
    await box.git("add", ".");
    await box.git("commit", "-qm", "Start");
    box.write({ "AGENTS.md": `${files["AGENTS.md"]}- Stack the crates.\n` });
    const { tokens } = JSON.parse(await box.ok("trim", "--budget", "0", "--apply", "--json"));
    assertEquals([box.read("CLAUDE.md"), tokens.after > tokens.before], ["@AGENTS.md\n", true]);
  });

  it("takes a hand-written file to a trimmed one, through an outage and a short budget", async () => {
    using box = new InProcess({ "CLAUDE.md": FILE });
    let limit = 5;
    const client = useFakeClient(box, (request) => limit-- > 0 ? model(request) : { status: 401 });

    const unasked = await box.run(...TRIM);
    assertMatch(unasked.stderr, /3 units takes about \d+ to \d+ runs, \$[\d.]+ to \$[\d.]+ and \d+ to \d+ minutes/);
    assertMatch(unasked.stderr, /never pay for itself[^]*at most 60 runs[^]*The cap is \$15\.00[^]*--yes/);
    assertEquals([unasked.code, client.requests.length], [2, 0]);

    assertEquals((await box.run(...TRIM, "--yes")).code, 4);
    limit = Infinity;
    assertEquals(JSON.parse(await box.ok(...TRIM, "--yes", "--budget", "9", "--json")).runs <= 9, true);
    const shown = await box.ok(...TRIM, "--yes");
    assertMatch(shown, /inert +(\d+)\/\1 +(\d\d)\/\2 +- Keep greetings/);
    assertMatch(shown, /keep +(\d+)\/\1 +0\/\d +- Spell colour/);
    assertMatch(shown, /\n-- Keep greetings[^]*would remove 1 rule: about \d+ tokens/);
    assertEquals(box.read("CLAUDE.md"), FILE);
    const drafts = client.requests.map(({ text }) => rulesToDraft(text)).filter(Boolean);
    assertEquals(drafts.map(({ length }) => length), [3], "one draft, paid for once, and without the safety rule");

    const paid = client.requests.length;
    assertMatch(await box.ok("prune", "--results", "--apply"), /kept U\w+: it is hand-written/);
    const offline = await box.ok("trim", "--budget", "0", "--claude", box.path("no-claude"));
    assertMatch(offline, /\n-- Keep greetings[^]*would remove 1 rule/);
    const { removed } = JSON.parse(await box.ok(...TRIM, "--apply", "--budget", "0", "--json"));
    assertEquals([box.read("CLAUDE.md"), client.requests.length], [FILE.replace(INERT, ""), paid]);
    await box.ok("rule", "restore", removed[0]);
    assertEquals(box.read("CLAUDE.md"), FILE);
  });
});
