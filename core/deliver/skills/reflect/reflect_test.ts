import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../../tools/testing/env.ts";
import { Sandbox } from "../../../../tools/testing/sandbox.ts";
import { enqueue, lease, settle } from "./reflect.ts";

function withBacklog(test) {
  using box = new Sandbox();
  using _ = shareHome(box);
  const layers = [{ state: box.path("~/state") }];
  const say = (content, append = true) => {
    const path = box.path("s.jsonl");
    Deno.writeTextFileSync(path, `${JSON.stringify({ type: "user", message: { content } })}\n`, { append });
    enqueue(layers, { path, session: "s" });
  };
  test(layers, say);
}

const words = (windows) => windows.map(({ text }) => text.replace("[user]", "").trim());

describe("the backlog", () => {
  it("gives a window to one reflection, until that has had its time", () =>
    withBacklog((layers, say) => {
      for (const word of ["one", "two", "three"]) say(word);
      assertEquals([lease(layers), lease(layers), lease(layers)].map(words), [["one", "three"], ["two"], []]);
      assertEquals(words(lease(layers, Date.now() + 3_600_000)), ["one", "three"]);
    }));

  it("gives a window up after three failures, and never for an outage", () =>
    withBacklog((layers, say) => {
      say("one");
      const outcomes = ["failed", "unread", "unread", "failed", "failed"];
      assertEquals(outcomes.map((outcome) => settle(layers, lease(layers), outcome)), [0, 0, 0, 0, 1]);
      assertEquals(lease(layers), []);
    }));

  it("reads a replaced transcript from its start", () =>
    withBacklog((layers, say) => {
      say("one");
      say("a longer one in its place", false);
      assertEquals(words(lease(layers)), ["one", "a longer one in its place"]);
    }));
});
