import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { findGate } from "../../gates/registry.ts";
import { says, transcript, user } from "../../tools/bench/transcripts/records.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { tryGates } from "./trial.ts";

it("tryGates stops when the time is up, and says so", async () => {
  using box = new Sandbox({ "projects/p/s1.jsonl": transcript([user("Go"), says("Done \u2014 mostly.")]) });
  const before = Deno.env.get("CLAUDE_CONFIG_DIR");
  Deno.env.set("CLAUDE_CONFIG_DIR", box.dir);
  try {
    const within = async (ms) => {
      const { sessions, complete, gates } = await tryGates(new Map([[findGate("no-em-dash"), {}]]), new Date(0), ms);
      return [sessions, complete, gates[0].fired];
    };
    assertEquals([await within(0), await within(Infinity)], [[0, false, 0], [1, true, 1]]);
  } finally {
    if (before === undefined) Deno.env.delete("CLAUDE_CONFIG_DIR");
    else Deno.env.set("CLAUDE_CONFIG_DIR", before);
  }
});
