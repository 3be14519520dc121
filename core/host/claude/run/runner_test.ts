import { assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../../base/errors.ts";
import { RUNNER } from "./runner.ts";

const { checkModel } = RUNNER;

describe("checkModel", () => {
  it("accepts full ids, known or not, in every provider's form", () => {
    for (
      const id of [
        ...["claude-opus-5-5", "claude-haiku-4-5-20251001", "claude-sonnet-9-1[1m]", "claude-newname-7"],
        ...["us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-opus-4-1@20250805", "anthropic/claude-opus-4.1"],
        ...["team-default", "claude-sonnet", "fast", "4o-latest"],
        "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/abc",
      ]
    ) checkModel(id, "--model");
  });

  it("refuses an alias, with the reason", () => {
    for (
      const id of ["opus", "Sonnet", "sonnet[1m]", "default", "claude-3-haiku-latest"]
    ) {
      assertThrows(() => checkModel(id, "--model"), Refusal, "is an alias, which moves");
    }
  });

  it("refuses what is no id", () => {
    for (const id of ["", "--bare-1", "claude opus 5", "claude-opus-5\n"]) {
      assertThrows(() => checkModel(id, "--model"), Refusal, "is not a model id");
    }
  });
});
