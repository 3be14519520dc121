import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { routeOf } from "./route.ts";

const PROMPTS = {
  work: [
    "Create a branch picker for the sidebar",
    "Build the project settings page",
    "Add a slugify() helper to src/textutil.py, with tests.",
    "Could you please refactor the parser?",
    "The export is slow. I'd like you to rewrite it with streams",
    "What does this do? Then fix the typo.",
  ],
  debug: ["Why does the login test fail?", "debug the crash on start", "Figure out why the import throws"],
  investigate: ["Research how others cache tokens", "Look into our use of locks. Don't change anything."],
  review: ["Please review my last commit"],
  conversation: ["Explain the cache", "What is a monad?"],
  none: [
    "Create a PR for this",
    "Write a commit message.",
    "Build the project and run the tests",
    "thanks",
    "Write me a summary",
    "Update me on the status",
    "Address book is next",
    "```\nadd x, y\n```",
    "",
  ],
};

describe("routing", () => {
  for (const [mode, prompts] of Object.entries(PROMPTS)) {
    it(`finds ${mode}`, () => assertEquals(prompts.filter((prompt) => (routeOf(prompt) ?? "none") !== mode), []));
  }
});
