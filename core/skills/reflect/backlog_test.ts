import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { enqueue, lease, settle } from "./backlog.ts";

function withBacklog(test) {
  using box = new Sandbox();
  const before = Deno.env.get("TRIMWRIT_HOME");
  Deno.env.set("TRIMWRIT_HOME", box.home);
  const layers = [{ state: box.path("~/state") }];
  const say = (content, append = true) => {
    const path = box.path("s.jsonl");
    Deno.writeTextFileSync(path, `${JSON.stringify({ type: "user", message: { content } })}\n`, { append });
    enqueue(layers, { path, session: "s" });
  };
  try {
    test(layers, say);
  } finally {
    if (before === undefined) Deno.env.delete("TRIMWRIT_HOME");
    else Deno.env.set("TRIMWRIT_HOME", before);
  }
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
