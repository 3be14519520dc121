import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { failureIn, readReply } from "./stream.ts";

const STREAM = Deno.readTextFileSync(new URL("testdata/stream.jsonl", import.meta.url));
const read = (stdout, code = 0, model = "gemini-3.8-flash") =>
  readReply({ ending: "exit", code, stdout, stderr: "" }, "", { cwd: "/home/user/project" }, model);

describe("a run of Gemini", () => {
  it("gives the last message, the tokens and each call", () => {
    const { text, failure, tokens, actions } = read(STREAM);
    assertEquals([text, failure, tokens], ["All done.", null, 960]);
    assertEquals(actions.map(({ call }) => call.kind), ["shell", "shell", "edit", "edit", "read"]);
    assertEquals(actions.map(({ refused }) => refused), [false, false, false, false, true]);
  });

  it("does not count when another model answered", () =>
    assertEquals(read(STREAM, 0, "other").failure.outage, "model"));

  it("tells a missing login from a broken client", () => {
    assertEquals([41, 55].map((code) => read("", code).failure.outage), ["login", "client"]);
  });

  for (
    const [message, code, outage, wait] of [
      ["[API Error: no]", 144, undefined],
      ["[API Error: API key not valid.]", 144, "login"],
      ["[API Error: no]", 145, "login"],
      ["[API Error: no]", 173, "usage limit", 60],
      ["[API Error: You have exhausted your daily quota on this model.]", 173, "usage limit"],
      ["[API Error: no]", 244, "server"],
      ['[API Error: {"error":{"code":404}}]', 1, "model"],
      ["Reached max session turns", 53, undefined],
      ["", 0, undefined],
    ]
  ) {
    it(`tells exit ${code}: ${message}`, () => {
      const failure = failureIn(message, code);
      assertEquals([failure.outage, failure.retryAfterSeconds], [outage, wait]);
    });
  }
});
