import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { statOf } from "../../base/store/paths.ts";
import { markDistilled, pendingRemarks } from "../remarks.ts";
import { BOOKMARKS } from "./bookmarks.ts";
import { scanTranscripts } from "./scan.ts";

const file = (session) => `~/.claude/projects/p/${session}.jsonl`;
const said = (uuid, content) => `${JSON.stringify({ type: "user", uuid, message: { content } })}\n`;
const FILES = {
  [file("a")]: said("1", "Add a footer to the page") + said("2", "I told you, never use tabs in this repo"),
  [file("b")]: said("3", "From now on always run the linter first"),
};
const counts = ({ prompts, candidates, added }) => [prompts, candidates, added];

describe("scanTranscripts", () => {
  it("only counts, without write", () => {
    using box = new Sandbox(FILES);
    using _ = shareHome(box);
    assertEquals(counts(scanTranscripts({ write: false })), [3, 2, 2]);
    assertEquals(statOf(box.path("~/.trimwrit")), null);
  });

  it("stores a remark once, and it is pending until it is distilled", () => {
    using box = new Sandbox(FILES);
    using _ = shareHome(box);
    assertEquals([scanTranscripts(), scanTranscripts()].map(counts), [[3, 2, 2], [3, 2, 0]]);
    markDistilled(pendingRemarks().filter(({ session }) => session === "a"));
    assertEquals(pendingRemarks().map(({ uuid }) => uuid), ["3"]);
  });

  it("keeps the other bookmarks when it reads one transcript, and else drops those of deleted ones", () => {
    using box = new Sandbox(FILES);
    using _ = shareHome(box);
    for (const session of ["a", "b"]) scanTranscripts({ only: box.path(file(session)) });
    assertEquals(BOOKMARKS.read().size, 2);
    Deno.removeSync(box.path(file("a")));
    scanTranscripts();
    assertEquals([...BOOKMARKS.read().keys()], [box.path(file("b"))]);
  });
});
