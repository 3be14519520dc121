import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import check from "./check.ts";

const hear = (prompt) => check(toEvent({ hook_event_name: "UserPromptSubmit", prompt }));

describe("correction-notice", () => {
  for (
    const prompt of [
      "No, I TOLD you to use pnpm.",
      "that\u2019s not what I\r\nasked for",
      "Je t'ai déjà dit de ne pas toucher à ce fichier",
      "arrete de tout reformater",
      "いや、そのファイルは触らないで",
      "From now on, ask before you push.",
      `${"a line of the log\n".repeat(50_000)}You broke the build.`,
    ]
  ) {
    it(`notices ${JSON.stringify(prompt.slice(-50))}`, () => assertMatch(hear(prompt).context[0].text, /trimwrit log/));
  }

  for (
    const prompt of [
      "",
      "Add a retry to the upload.",
      "The export is failing on large files.",
      "Draft the notes, but don't send them.",
      "I told your colleague about it.",
      "Thank you. Forgot to say: use tabs.",
      'Change the label to "You forgot your password?"',
      "Translate:\n> I told you so",
      "```\nerror: you forgot a semicolon\n```\nWhat is this?",
      "<task-notification>you broke it</task-notification>",
    ]
  ) it(`is silent on ${JSON.stringify(prompt)}`, () => assertEquals(hear(prompt), {}));
});
