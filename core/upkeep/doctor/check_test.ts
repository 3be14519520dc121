import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../base/errors.ts";
import { ok, runChecks } from "./check.ts";

describe("runChecks", () => {
  it("makes a failure of a check that throws, and goes on", async () => {
    const rows = await runChecks({
      refused: () => Promise.reject(new Refusal("no file")),
      bug: () => null.bug,
      silent: () => [],
      well: () => [ok("fine")],
    });
    assertEquals(rows.map(({ name, status, fix }) => [name, status, fix?.split(",")[0]]), [
      ["refused", "fail", "Put that right"],
      ["bug", "fail", "Check any file that it names"],
      ["well", "ok", undefined],
    ]);
  });
});
