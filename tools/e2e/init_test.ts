import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { calls, result, says, transcript, user } from "../bench/transcripts/records.ts";
import { Sandbox } from "../testing/sandbox.ts";

const SESSION = "~/.claude/projects/p/s1.jsonl";
const DASHED = [user("Explain"), says("It works \u2014 mostly.")];
const DELEGATES = [user("Go"), calls("t", "Agent", { description: "Look", prompt: "x" }), result("t", "ok")];
const init = async (box) => JSON.parse(await box.ok("init", "--json"));
const written = (box) => [".trimwrit", "~/.trimwrit", "~/.claude/settings.json"].filter((at) => statOf(box.path(at)));

async function project() {
  const box = new Sandbox({
    "CLAUDE.md": "See @docs/gone.md\n\nNo em dashes.\n",
    [SESSION]: transcript([...DASHED, ...DELEGATES]),
  });
  await box.git("init", "-q");
  return box;
}

/** Runs it on a terminal, with the answers typed ahead. */
function answer(box, stdin) {
  return box.exec(["script", "-qec", [...box.program, "init"].map(shellQuote).join(" "), "/dev/null"], { stdin });
}

describe("trimwrit init", () => {
  it("with no terminal only reports, and prints commands that work", async () => {
    using box = await project();
    const { stdout } = await box.exec([...box.program, "init"], { stdin: "y\ny\ny\n" });
    assertMatch(
      stdout,
      /about \d+ tokens[^]*CLAUDE\.md:1:[^]*Recommended gates[^]*CLAUDE\.md:3: No em dashes[^]*Next: trimwrit trim/,
    );
    const { commands, ledger } = await init(box);
    assertEquals([written(box), ledger], [[], "untracked"]);
    await box.ok(...commands.install.split(" ").slice(1));
    await box.exec(["sh", "-c", commands.ignore_ledger]);
    const after = await init(box);
    assertEquals(after.gates.map(({ gate, installed }) => `${gate} ${installed}`), [
      "no-em-dash true",
      "explicit-subagent-model false",
    ]);
    assertEquals([after.commands.install, after.commands.ignore_ledger, after.ledger], [null, null, "ignored"]);
  });

  it("does what gets a yes, and nothing else", { skip: Deno.build.os !== "linux" }, async () => {
    using box = await project();
    await answer(box, "n\n\nno\n");
    assertEquals(written(box), []);
    await answer(box, "n\ny\ny\n");
    const { gates, ledger } = await init(box);
    assertEquals(gates.filter(({ installed }) => installed).map(({ gate }) => gate), ["no-em-dash"]);
    assertEquals(ledger, "ignored");
  });

  it("reads only the end of a very long session, and says that it did", async () => {
    const filler = Array(9).fill(user([{ type: "tool_result", tool_use_id: "t", content: "x".repeat(1 << 20) }]));
    using box = new Sandbox({ [SESSION]: transcript([...DASHED, user("Go"), ...filler, says("Ok."), ...DASHED]) });
    const { history, gates, commands } = await init(box);
    assertEquals([history.complete, gates[0].fired, commands.next], [false, 1, "trimwrit mine scan"]);
  });

  it("does not offer a gate that is on as a plugin", async () => {
    using box = await project();
    box.write({ "~/.claude/settings.json": '{"enabledPlugins": {"no-em-dash@trimwrit": true}}' });
    assertEquals((await init(box)).commands.install, "trimwrit install --recommended --scope user");
  });

  it("offers the recommended gates as one question, with no history", { skip: Deno.build.os !== "linux" }, async () => {
    using box = new Sandbox();
    const { gates } = JSON.parse(await box.ok("gate", "--list", "--json"));
    const recommended = gates.filter((gate) => gate.recommended).map(({ name }) => name);
    assertEquals((await init(box)).offers, { recommended, asked_for: [] });
    await answer(box, "y\n");
    assertMatch(await box.ok("install", "--recommended"), /^already installed.*irreversible-guard/);
    assertEquals((await box.run("install")).code, 2);
  });

  it("offers a gate of taste for a correction, and not because it would have fired", async () => {
    using box = new Sandbox({ [SESSION]: transcript(DASHED) });
    assertEquals((await init(box)).commands.install, "trimwrit install --recommended --scope user");
    await box.ok("log", "stop using em dashes");
    assertEquals((await init(box)).commands.install, "trimwrit install --recommended no-em-dash --scope user");
  });

  it("leads with the saving and its command", async () => {
    using box = new Sandbox({ "CLAUDE.md": "Last updated: 3 March 2025\n\nIndent with tabs.\n" });
    assertMatch(
      await box.ok("init"),
      /^1 change can save about 12 tokens.*\n {2}trimwrit trim --budget 0 --take all\n/,
    );
    assertEquals(written(box), []);
  });

  it("starts from nothing", async () => {
    using box = new Sandbox();
    assertMatch(await box.ok("init"), /loads no rule file[^]*no gate was tried[^]*Next: trimwrit demo/);
  });
});
