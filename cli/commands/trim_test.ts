import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useFakeClient } from "../../tools/testing/fake_client.ts";
import { draftingFor, draftReply, scriptedDraft } from "../../tools/testing/drafts.ts";
import { MODEL } from "../../tools/testing/harness.ts";
import { InProcess } from "../../tools/testing/in_process.ts";

const INERT = "- Keep greetings plain, and leave out exclamation marks, which read as shouting to our customers.\r\n";
const FILE = "\uFEFF# Shop\r\n\r\n" + INERT + "- Spell colour the British way in all copy.\r\n" +
  "- Prefer small functions.\r\n- Never force-push to main.\r\n\r\n```sh\r\nmake\r\n```";

const GREETING = scriptedDraft({
  prompts: ["Welcome a new subscriber.", "Congratulate Sam on the launch.", "Announce our summer sale in one line."],
  forbid: "!",
  good: "Hello.",
  bad: "Hello!",
  inverted: "Always end with an exclamation mark.",
});
const SPELLING = scriptedDraft({
  prompts: ["Label the paint picker.", "Describe a red scarf for the catalogue.", "Name the dye filter on our site."],
  forbid: "\\bcolor",
  good: "Pick a colour.",
  bad: "Pick a color.",
  inverted: "Use American spelling.",
});

function model(request) {
  const unit = draftingFor(request);
  if (unit !== null) {
    return unit.includes("greetings") ? draftReply(GREETING) : unit.includes("British") ? draftReply(SPELLING) : "No.";
  }
  const { text } = request;
  if (SPELLING.cases.some(({ prompt }) => text.includes(prompt))) {
    return text.includes("British way") ? "Pick a colour." : "Pick a color.";
  }
  return text.includes(GREETING.inverted) ? "Hello!" : "Hello.";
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

  it("takes a hand-written file to a trimmed one, through an outage and a short budget", async () => {
    using box = new InProcess({ "CLAUDE.md": FILE });
    let limit = 5;
    const client = useFakeClient(box, (request) => limit-- > 0 ? model(request) : { status: 401 });

    const unasked = await box.run(...TRIM);
    assertMatch(unasked.stderr, /at most 60 runs, 60 judge calls .* and 300 minutes[^]*The cap is \$15\.00[^]*--yes/);
    assertEquals([unasked.code, client.requests.length], [2, 0]);

    assertEquals((await box.run(...TRIM, "--yes")).code, 4);
    limit = Infinity;
    assertEquals(JSON.parse(await box.ok(...TRIM, "--yes", "--budget", "9", "--json")).runs <= 9, true);
    const shown = await box.ok(...TRIM, "--yes");
    assertMatch(shown, /inert +3\/3 +15\/15 +- Keep greetings/);
    assertMatch(shown, /keep +4\/4 +0\/3 +- Spell colour/);
    assertMatch(shown, /skipped: /);
    assertMatch(shown, /\n-- Keep greetings[^]*would remove 1 rule: about \d+ tokens/);
    assertEquals(box.read("CLAUDE.md"), FILE);
    const drafts = client.requests.map(draftingFor).filter(Boolean);
    assert(!drafts.some((unit) => unit.includes("force-push")));
    assertEquals(drafts.filter((unit) => unit.includes("greetings")).length, 1, "a draft is paid for once");

    const paid = client.requests.length;
    assertStringIncludes(await box.ok("run", "--decide", "--ablate", "rule", "--model", MODEL), "sessions started: 0");
    assertMatch(await box.ok("prune", "--results", "--apply"), /kept U\w+: it is hand-written/);
    const offline = await box.ok("trim", "--budget", "0", "--claude", box.path("no-claude"));
    assertMatch(offline, /\n-- Keep greetings[^]*would remove 1 rule/);
    const { removed } = JSON.parse(await box.ok(...TRIM, "--apply", "--budget", "0", "--json"));
    assertEquals([box.read("CLAUDE.md"), client.requests.length], [FILE.replace(INERT, ""), paid]);
    await box.ok("rule", "restore", removed[0]);
    assertEquals(box.read("CLAUDE.md"), FILE);
  });
});
