import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { failureOf } from "./failure.ts";
import { readStream } from "./stream.ts";

const judge = (stdout, ended = {}) =>
  failureOf(readStream(stdout), { ending: "exit", code: 0, stdout, stderr: "", ...ended });
const envelope = (fields) => JSON.stringify({ type: "result", subtype: "success", num_turns: 1, ...fields });

describe("failureOf", () => {
  const failures = [
    ["", { ending: "timeout", failure: { reason: "timed out after 300s" } }, /^timed out after 300s$/],
    ["", { code: 1, stderr: "unknown option\n" }, /exited with 1: unknown option/, "client"],
    ["", { code: 137 }, /exited with 137$/],
    ['{"type":"system","subtype":"init"}', { code: 1 }, /exited with 1$/],
    ['{"type":"system","subtype":"init"}', {}, /no result/],
    [envelope({ result: " \n" }), {}, /empty/],
    [envelope({ result: "Usage: 3%", num_turns: 0 }), {}, /never reached/],
    [envelope({ subtype: "error_during_execution", errors: ["boom"] }), {}, /error_during_execution: boom/],
    [envelope({ result: "Prompt is too long", is_error: true, api_error_status: 400 }), {}, /too long/],
    [
      envelope({ result: "Your key belongs to a disabled organization", is_error: true, api_error_status: 400 }),
      {},
      /disabled/,
      "account",
    ],
    [envelope({ result: " API Error: 400 bad" }), {}, /^API Error: 400/],
    [envelope({ result: "API Error: 503 down" }), {}, /503/, "server"],
    [envelope({ result: "You've hit your weekly limit \u00b7 resets Monday" }), {}, /Monday/, "usage limit"],
  ];
  for (const [stdout, ended, reason, outage] of failures) {
    it(`names ${reason.source}`, () => {
      assertMatch(judge(stdout, ended).reason, reason);
      assertEquals(judge(stdout, ended).outage, outage);
    });
  }

  it("takes an answer for an answer, whatever it speaks of and whatever surrounds it", () => {
    for (
      const result of ["An API Error: is a fault.", "Not logged in users see this.", "You've hit your limit of 3."]
    ) {
      assertEquals(judge(`Starting\n[1]\n{broken\n${envelope({ result })}\r\n`, { code: 1 }), null);
    }
  });

  it("reads recorded streams of the real client", () => {
    const of = (name) => judge(Deno.readTextFileSync(new URL(`testdata/${name}.jsonl`, import.meta.url)));
    const expected = {
      "login": ["error-401", "error-not-logged-in"],
      "usage limit": ["error-429", "error-usage-limit"],
      "server": ["error-500", "error-529-after-retries", "error-connection-refused"],
      "billing": ["error-billing"],
      "model": ["error-404-model"],
      "this run": ["error-refusal", "max-budget", "max-turns", "prompt-blocked"],
      "answered": ["success", "json-schema", "pretooluse-deny", "stop-block-then-pass", "two-text-blocks"],
    };
    for (const [kind, names] of Object.entries(expected)) {
      for (const name of names) assertEquals(of(name) ? of(name).outage ?? "this run" : "answered", kind, name);
    }
    assertEquals(of("error-usage-limit").resetsAt, new Date(1798226370_000));
  });
});
