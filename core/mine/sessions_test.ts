import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { transcriptOfSession } from "./archive.ts";
import { SessionIndex } from "./sessions.ts";

describe("SessionIndex", () => {
  it("answers every question from one listing", () => {
    const live = (session) => `~/.claude/projects/p/${session}.jsonl`;
    const copy = (session) => `~/.trimwrit/archive/${session}.jsonl`;
    using box = new Sandbox(
      Object.fromEntries([live("ab"), live("abc"), copy("ab"), copy("old")].map((path) => [path, ""])),
    );
    const folders = { CLAUDE_CONFIG_DIR: "~/.claude", TRIMWRIT_HOME: "~/.trimwrit" };
    const before = Deno.env.toObject();
    try {
      for (const [name, path] of Object.entries(folders)) Deno.env.set(name, box.path(path));
      const index = new SessionIndex();
      assertEquals(transcriptOfSession("ab", index), box.path(live("ab")));
      box.write({ [live("new")]: "" });
      assertEquals(
        ["o", "a", "", "new"].map((prefix) => transcriptOfSession(prefix, index)),
        [box.path(copy("old")), null, null, null],
      );
    } finally {
      for (const name of Object.keys(folders)) {
        if (name in before) Deno.env.set(name, before[name]);
        else Deno.env.delete(name);
      }
    }
  });
});
