import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";

const ending = (transcriptPath) =>
  new Simulation("/app").play(gate, toEvent({ hook_event_name: "SessionEnd", transcript_path: transcriptPath }));

describe("capture", () => {
  it("leaves the reading to a process that outlives the hook", async () => {
    assertEquals(await ending("/s.jsonl"), {
      effects: [{ kind: "task", name: "scan", args: ["/s.jsonl"], detached: true }],
    });
  });

  it("does nothing without a transcript", async () => assertEquals(await ending(""), {}));
});
