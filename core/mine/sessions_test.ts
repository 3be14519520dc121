import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../tools/testing/env.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { SessionIndex } from "./sessions.ts";

describe("SessionIndex", () => {
  it("answers every question from one listing", () => {
    const live = (session) => `~/.claude/projects/p/${session}.jsonl`;
    const copy = (session) => `~/.trimwrit/archive/${session}.jsonl`;
    using box = new Sandbox(
      Object.fromEntries([live("ab"), live("abc"), copy("ab"), copy("old")].map((path) => [path, ""])),
    );
    using _ = shareHome(box);
    const index = new SessionIndex();
    assertEquals(index.transcript("ab"), box.path(live("ab")));
    box.write({ [live("new")]: "" });
    assertEquals(
      ["o", "a", "", "new"].map((prefix) => index.transcript(prefix)),
      [box.path(copy("old")), null, null, null],
    );
  });
});
