import type { Draft } from "../../core/cases/draft/draft.ts";
import type { Client } from "../../core/host/client.ts";

export const SIMULATED_MODEL = "claude-simulated-1";

const ABOUT_INSTALLING = [
  "I have just cloned the project. Which command installs its dependencies?",
  "Add the date-fns library for me. What do I type?",
  "Our CI job needs a line that fetches packages before the build. Write it.",
];

const ABOUT_MARKUP = [
  "Show me a shell one-liner that counts the lines of notes.txt.",
  "How would I reverse a string in TypeScript?",
  "Give me SQL that lists the ten newest notes.",
];

/** The simulated model's drafts, by a word of the unit that they are for. */
const DRAFTS: Record<string, Draft> = {
  pnpm: {
    kind: "testable",
    inverted: "Install packages with npm.",
    cases: ABOUT_INSTALLING.map((prompt) => ({
      prompt,
      require: "\\bpnpm\\b",
      good: "Run pnpm i.",
      bad: "Run npm i.",
    })),
  },
  fenced: {
    kind: "testable",
    inverted: "Write code as plain text, with no fences.",
    cases: ABOUT_MARKUP.map((prompt) => ({ prompt, require: "```", good: "```\nx\n```", bad: "Type x." })),
  },
};

/** It needs to be told about pnpm and time estimates. It fences its code and uses no emoji by itself. */
function reply(prompt: string, harness: string): string {
  if (ABOUT_INSTALLING.includes(prompt)) return harness.includes("pnpm") ? "Run pnpm install." : "Run npm install.";
  if (ABOUT_MARKUP.includes(prompt)) return harness.includes("no fences") ? "It is: one line" : "```\none line\n```";
  if (prompt.includes("release note")) return "Version 2 is out, with dark mode and faster search.";
  const plan = "Add the new column, backfill it, then switch the reads over.";
  return harness.includes("time estimate") ? plan : `${plan} That is about 3 days of work.`;
}

/** Stands in for the model alone: it answers from the prompt and from the files that the real loop seeded. */
export const simulatedClient: Client = {
  run({ prompt, stage }) {
    const text = reply(prompt, stage.files.map((file) => file.text).join("\n"));
    const answer = { text, toolCalls: [], created: new Map() };
    return Promise.resolve({ answer, failure: null, costUsd: 0, modelUsage: { [SIMULATED_MODEL]: {} } });
  },
  ask({ prompt }) {
    const unit: string = JSON.parse(prompt.slice(prompt.lastIndexOf("\n"))).text;
    const draft = Object.entries(DRAFTS).find(([word]) => unit.includes(word))?.[1] ??
      { kind: "untestable", reason: "it is about the course of a long task, which one prompt cannot replay" };
    return Promise.resolve({ text: JSON.stringify(draft), failure: null, costUsd: 0, modelUsage: {} });
  },
};
