import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { makeTranscripts } from "../../../tools/bench/make_transcripts.ts";
import { calls, midTurn, queue, result, says, transcript, user } from "../../../tools/bench/transcripts/records.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { MAX_LINE_BYTES } from "../../base/store/lines.ts";
import { TranscriptReader } from "./read.ts";

const promptsOf = (entries) =>
  [...entries].filter(({ kind }) => kind === "prompt").map(({ author, channel, text }) =>
    `${author} ${channel} ${text}`
  );
const [put, take] = [(text) => queue("enqueue", text), queue("dequeue")];

const QUEUES = [
  ["only in the queue", [put("A"), take], ["human queued A"]],
  ["in the queue and delivered", [put("A"), take, user("A")], ["human typed A"]],
  ["from -p", [put("A"), take, user("A", { promptSource: "sdk" })], ["print typed A"]],
  ["typed mid-turn", [put("A"), calls("t", "Bash", {}), queue("remove", "A"), midTurn("A")], ["human mid-turn A"]],
  ["said twice", [put("A"), take, user("A"), says("x"), put("A"), take], ["human typed A", "human queued A"]],
  ["joined with another", [put("A"), put("B"), take, take, user("A\nB")], ["human typed A\nB"]],
  ["overtaken", [put("A"), put("B"), take, user("B"), says("x"), take, user("A")], ["human typed B", "human typed A"]],
  ["taken back", [put("A"), queue("popAll", "A"), take], []],
];

describe("TranscriptReader", () => {
  for (const [name, records, expected] of QUEUES) {
    it(`counts a prompt ${name} right, wherever a reading stops`, () => {
      using box = new Sandbox();
      const text = transcript([...records, says("Done")]);
      for (let cut = 0; cut <= text.length; cut += 23) {
        box.write({ t: text.slice(0, cut) });
        const first = new TranscriptReader(box.path("t"));
        const early = promptsOf(first);
        box.write({ t: text });
        assertEquals([...early, ...promptsOf(new TranscriptReader(box.path("t"), { from: first.cursor }))], expected);
      }
    });
  }

  it("counts damaged lines, and stops before a torn one", () => {
    const whole = `{"a":\n[]\n\n${"x".repeat(MAX_LINE_BYTES + 1)}\n${transcript([user("A")])}`;
    using box = new Sandbox({ t: `${whole}{"type":"user","mess` });
    const reader = new TranscriptReader(box.path("t"));
    assertEquals(promptsOf(reader), ["human typed A"]);
    assertEquals([reader.skipped, reader.cursor.offset], [{ malformed: 2, oversized: 1, torn: 1 }, whole.length]);
  });

  it("starts again on a file that has shrunk", () => {
    using box = new Sandbox({ t: transcript([user("A")]) });
    assertEquals(promptsOf(new TranscriptReader(box.path("t"), { from: { offset: 9999, queued: [] } })).length, 1);
  });

  it("leaves out large output on request, and never a denial", () => {
    const long = "x".repeat(5000);
    const denial = result("b", `The user doesn't want to proceed. ${long}`, true, { userFeedback: "No" });
    using box = new Sandbox({ t: transcript([result("a", long), denial]) });
    const kinds = [...new TranscriptReader(box.path("t"), { outputs: false })].map(({ kind }) => kind);
    assertEquals(kinds, ["denial", "result", "prompt"]);
  });

  it("finds exactly what the generator wrote", () => {
    using box = new Sandbox();
    const truth = makeTranscripts(box.home, 12);
    const entries = truth.paths.flatMap((path) => [...new TranscriptReader(path, { outputs: false })]);
    const of = (kind) => entries.filter((entry) => entry.kind === kind);
    assertEquals(of("prompt").map(({ text }) => text), truth.prompts.map(({ text }) => text));
    assertEquals([of("denial").length, of("interrupt").length], [truth.denials, truth.interrupts]);
  });
});
