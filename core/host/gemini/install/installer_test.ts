import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { switchesIn } from "./installer.ts";

it("sees that Gemini's hooks are off, also by the word in quotes", () => {
  const off = (enabled) => switchesIn(JSON.stringify({ hooksConfig: { enabled } }), "settings.json").off;
  assertEquals([false, "False", true, "true", undefined].map(off), [["every hook"], ["every hook"], [], [], []]);
});
