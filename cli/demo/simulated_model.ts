import type { Client } from "../../core/host/client.ts";

export const SIMULATED_MODEL = "claude-simulated-1";

/** What the simulated model writes. It gives time estimates unless a rule forbids them, and never uses emoji. */
function reply(prompt: string, harness: string): string {
  if (prompt.includes("release note")) return "Version 2 is out, with dark mode and faster search.";
  const plan = "Add the new column, backfill it, then switch the reads over.";
  return /time estimate/i.test(harness) ? plan : `${plan} That is about 3 days of work.`;
}

/** Stands in for the model alone: it answers from the prompt and from the files that the real loop seeded. */
export const simulatedClient: Client = {
  run({ prompt, stage }) {
    const text = reply(prompt, stage.files.map((file) => file.text).join("\n"));
    const answer = { text, toolCalls: [], created: new Map() };
    return Promise.resolve({ answer, failure: null, costUsd: 0, modelUsage: { [SIMULATED_MODEL]: {} } });
  },
  ask() {
    const failure = { reason: "the simulated model does not judge" };
    return Promise.resolve({ text: "", failure, costUsd: 0, modelUsage: {} });
  },
};
