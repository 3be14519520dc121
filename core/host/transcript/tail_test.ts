import { assert, assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { calls, midTurn, result, says, transcript, user } from "../../../tools/bench/transcripts/records.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { TranscriptReader } from "./read.ts";
import { MAX_TURN_BYTES, readBackwards, readTurn } from "./tail.ts";
import { toolCall } from "../claude/tools.ts";

describe("readBackwards", () => {
  it("gives what a forward reading gives, whatever the lines' lengths and ends", () => {
    using box = new Sandbox();
    const lengths = fc.array(fc.oneof(fc.nat(40), fc.nat(100_000)), { maxLength: 6 });
    const property = fc.property(lengths, fc.constantFrom("\n", "\r\n", "\n\n"), fc.boolean(), (sizes, end, bare) => {
      const text = transcript(sizes.map((size) => says(`a${"\u00e9".repeat(size)}`))).replaceAll("\n", end);
      box.write({ t: `\uFEFF${bare ? text.trimEnd() : text}` });
      const entries = [...readBackwards(box.path("t"), Infinity)].reverse();
      assertEquals(entries.length, sizes.length);
      assertEquals(entries, [...new TranscriptReader(box.path("t"))]);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe("readTurn", () => {
  it("goes back past feedback, notifications, subagents and a torn line", async () => {
    const text = transcript([
      user("Earlier"),
      says("Before"),
      user("Ship it", { promptSource: "sdk" }),
      calls("a", "Bash", { command: "git push" }),
      result("a", "rejected", true),
      midTurn("And tag it"),
      user("Count", { isSidechain: true }),
      says("Done"),
      user("Stop hook feedback:\nNo receipt"),
      user("<task-notification>x</task-notification>"),
      says("Retrying"),
      calls("b", "Read", {}),
    ]);
    using box = new Sandbox({ t: `${text}{"type":"us` });
    const { session, notices, ...turn } = await readTurn(box.path("t"));
    assertEquals(notices.map(({ source, after }) => `${source} ${after}`), ["user 0", "user 1", "task 1"]);
    assertEquals([session().tools, session().notices[0].text], [turn.tools, "Earlier"]);
    assertEquals(turn, {
      prompts: ["Ship it", "And tag it"],
      tools: [
        { id: "a", call: toolCall("Bash", { command: "git push" }), result: { text: "rejected", failed: true } },
        { id: "b", call: toolCall("Read", {}), result: null },
      ],
      message: "Retrying",
      previousMessage: "Before",
    });
  });

  it("waits for the final message, though an earlier one had the same words", async () => {
    using box = new Sandbox({ t: transcript([user("Go"), says("Done"), calls("a", "Bash", {})]) });
    const turn = readTurn(box.path("t"), "Done");
    await new Promise((wake) => setTimeout(wake, 20));
    Deno.writeTextFileSync(box.path("t"), transcript([result("a", "ok"), says("Done")]), { append: true });
    assertEquals((await turn).tools[0].result.text, "ok");
  });

  it("gives up on a message that never comes, and has nothing for a missing file", async () => {
    using box = new Sandbox({ t: transcript([user("Go")]) });
    assertEquals((await readTurn(box.path("t"), "Done")).prompts, ["Go"]);
    const { session, ...turn } = await readTurn(box.path("none"), "Done");
    assertEquals(session(), { tools: [] });
    assertEquals(turn, {
      prompts: [],
      tools: [],
      message: "",
      previousMessage: "",
    });
  });

  it("says when the start is out of reach", async () => {
    using box = new Sandbox({ t: transcript([user("Go"), result("a", "x".repeat(MAX_TURN_BYTES)), says("Done")]) });
    const turn = await readTurn(box.path("t"));
    assert(turn.truncated);
    assertEquals([turn.prompts, turn.message], [[], "Done"]);
  });
});
