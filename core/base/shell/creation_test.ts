// The commands in this table are data. None is run.
import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { analyseShell } from "./analyse.ts";

describe("a cd into a new checkout", () => {
  for (
    const line of [
      "gh repo fork other/app --clone",
      "gh repo clone me/app -- -b x",
      "git init --object-format sha256 app",
    ]
  ) {
    it(`succeeds after ${line}`, () => {
      assertEquals(analyseShell(`${line}; cd app; ls`, "/nowhere").commands.at(-1).dirs, ["/nowhere/app"]);
    });
  }
});
