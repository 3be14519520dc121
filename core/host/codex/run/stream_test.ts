import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { failureIn, readReply } from "./stream.ts";

const data = (name) => Deno.readTextFileSync(new URL(`testdata/${name}`, import.meta.url));
const PLACE = { cwd: "/home/user/project" };
const ended = (stdout, more = {}) => ({ ending: "exit", code: 0, stdout, stderr: "", ...more });

describe("a run of Codex", () => {
  it("gives the last message, the tokens, and each command and changed file", () => {
    const { text, failure, tokens, actions } = readReply(
      ended(data("stream.jsonl")),
      data("tool-items.jsonl"),
      PLACE,
    );
    assertEquals([text, failure, tokens], ["All done.", null, 950]);
    assertEquals(actions.map(({ call }) => call.line ?? call.changes.map(({ path }) => path).sort().join(" ")), [
      "echo hi",
      "pwd; echo oops >&2; exit 3",
      "gone.txt new.txt notes.md old.txt",
      "via-shell.txt",
    ]);
    assertEquals(actions.filter(({ refused }) => refused), []);
  });

  it("counts the finished requests of one that was stopped", () => {
    const used = JSON.stringify({
      type: "token_usage_record",
      payload: { usage: { input_tokens: 7, output_tokens: 2 } },
    });
    const reply = readReply(
      ended('{"type":"turn.started"}', { ending: "timeout", failure: { reason: "late" } }),
      `${used}\n${used}`,
      PLACE,
    );
    assertEquals([reply.failure, reply.tokens, reply.cutShort], [{ reason: "late" }, 18, true]);
  });

  it("is an outage of the client when it ends before its first event", () => {
    assertEquals(readReply(ended("", { code: 2 }), "", PLACE).failure.outage, "client");
  });

  for (
    const [message, outage, wait] of [
      ["unexpected status 401 Unauthorized", "login"],
      ["Missing environment variable: `KEY`.", "login"],
      ["exceeded retry limit, last status: 429 Too Many Requests", "usage limit", 60],
      ["rate limit exceeded: slow down", "usage limit", 60],
      ["You\u2019ve hit your usage limit.", "usage limit"],
      ["Quota exceeded.", "billing"],
      ["We\u2019re currently experiencing high demand", "server"],
      ["Selected model is at capacity.", "server"],
      ["unexpected status 404 Not Found", "model"],
      ["Codex ran out of room in the context window", undefined],
    ]
  ) {
    it(`tells: ${message}`, () => {
      const failure = failureIn(message);
      assertEquals([failure.outage, failure.retryAfterSeconds], [outage, wait]);
    });
  }
});
