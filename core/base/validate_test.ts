import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as v from "valibot";
import { Refusal } from "./errors.ts";
import { validateJson } from "./validate.ts";

const SCHEMA = v.object({ runs: v.optional(v.array(v.number()), []) });

describe("validateJson", () => {
  it("gives the schema's output", () => assertEquals(validateJson(SCHEMA, "{}", "a.json"), { runs: [] }));

  const refusals = [
    ["{", "a.json is not valid JSON: "],
    ['{"runs":[1,"2"]}', "a.json: runs.1: Invalid type: Expected number"],
    ["null", "a.json: Invalid type: Expected Object"],
  ];
  for (const [text, message] of refusals) {
    it(`refuses ${text}`, () => void assertThrows(() => validateJson(SCHEMA, text, "a.json"), Refusal, message));
  }
});
