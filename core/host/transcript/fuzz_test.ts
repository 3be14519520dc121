import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { calls, midTurn, queue, result, says, user } from "../../../tools/bench/transcripts/records.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { TranscriptReader } from "./read.ts";
import { readTurn } from "./tail.ts";

const RECORDS = [
  user("Fix it"),
  user([{ type: "text", text: "<command-name>/ship</command-name>" }]),
  says("Done."),
  says("API Error", { isApiErrorMessage: true, error: "rate_limit" }),
  calls("t", "Bash", { command: "ls" }),
  calls("t", "Skill", { skill: "ship" }),
  result("t", "The user doesn't want to proceed with this tool use.", true, { userFeedback: "No" }),
  midTurn("No tabs"),
  queue("enqueue", "Later"),
  queue("dequeue"),
  { type: "system", subtype: "compact_boundary" },
].map((record) => ({ ...record, uuid: "u", timestamp: "2026-03-01T10:00:00Z", sessionId: "s", cwd: "/p" }));

const JUNK = fc.constantFrom(null, 7, true, "", "<", [], [null], [[]], {}, { type: 7 }, { toString: 7 }, undefined);

/** A record with one value replaced, at any depth, and sometimes cut short. */
const LINE = fc.tuple(fc.constantFrom(...RECORDS), fc.nat(20), JUNK, fc.nat(1000)).map(([record, nth, junk, cut]) => {
  let seen = 0;
  return (JSON.stringify(record, (_, value) => seen++ === nth ? junk : value) ?? "").slice(0, cut);
});

it("damaged records give well-formed entries, and hide no later prompt", async () => {
  using box = new Sandbox();
  const path = box.path("s.jsonl");
  await fc.assert(
    fc.asyncProperty(fc.array(LINE), async (lines) => {
      box.write({ "s.jsonl": lines.join("\n") });
      await readTurn(path);
      box.write({ "s.jsonl": [...lines, JSON.stringify(user("The last word")), ""].join("\n") });
      const entries = [...new TranscriptReader(path)];
      for (const entry of entries) {
        for (const key of ["uuid", "time", "session", "cwd", "text", "name", "id"].filter((key) => key in entry)) {
          assertEquals(typeof entry[key], "string", `${entry.kind}.${key}`);
        }
        if (entry.kind === "call") assertEquals(entry.call.input.constructor, Object);
      }
      assertEquals(entries.filter(({ text }) => text === "The last word").length, 1);
    }),
    { seed: 1, numRuns: 500 },
  );
});
