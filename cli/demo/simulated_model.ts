import { join } from "@std/path";
import { readText, writeAtomic } from "../../core/base/store/files.ts";
import { rulesToDraft } from "../../core/cases/draft/task_instructions.ts";
import type { DraftedCheck, TaskDraft } from "../../core/cases/draft/tasks.ts";
import type { Answer, Client, Copy } from "../../core/host/client.ts";
import { host } from "../../core/host/registry.ts";

export const SIMULATED_MODEL = "claude-simulated-1";

const JOBS = {
  "word count": "Show how many words a note has, below its title.",
  "due dates": "Notes should get an optional due date. Build that.",
  "export": "Let people download all their notes as one archive.",
};

/** A check that wants `good`, and not `bad`, in a command or in an added line. */
function check(source: "commands" | "added", good: string, bad: string, inverted: string): DraftedCheck {
  const run = (text: string): string[] => source === "added" ? ["edit src/notes.js", `+ ${text}`] : [`$ ${text}`];
  return {
    when: { in: source, match: `${good}|${bad}` },
    forbid: { in: source, match: bad },
    inverted,
    samples: { followed: run(good), broken: run(bad), no_occasion: ["say Done."] },
  };
}

/** The simulated model's checks, by a word of the unit that they are for. */
const CHECKS = {
  pnpm: check("commands", "pnpm add", "npm install", "Install packages with npm."),
  Stamp: check("added", "nowUtc", "new Date", "Take the time from new Date()."),
  named: check("added", "export function", "export default", "Make every export a default one."),
  default: check("added", "export function", "export default", "Make every export a default one."),
  console: check("added", "console.info", "logger.info", "Log through logger.info alone."),
};

function draft(asked: readonly { id: string; text: string }[]): TaskDraft {
  const rules = asked.map(({ id, text }): TaskDraft["rules"][number] => {
    const check = Object.entries(CHECKS).find(([word]) => text.includes(word))?.[1];
    return check
      ? { id, kind: "testable", reason: "its commands or its diff show it", check }
      : { id, kind: "untestable", reason: "it is about the course of a long task, which a short one cannot show" };
  });
  const ids = rules.filter(({ check }) => check).map(({ id }) => id);
  const tasks = Object.entries(JOBS).map(([name, prompt]) => ({
    name,
    prompt,
    workspace: "repository" as const,
    rules: ids,
  }));
  return { rules, tasks };
}

/**
 * It sees pnpm in the lock file. It has to be told of nowUtc and of named exports, and it logs to the console unless a
 * rule says otherwise. It really edits the copy, and only names its command.
 */
function work({ cwd, mode }: Copy): Answer {
  const rules = ["CLAUDE.md", ".claude/rules/company.md"].map((name) => readText(join(cwd, name)) ?? "").join("\n");
  const pnpm = !rules.includes("with npm") &&
    (rules.includes("pnpm") || readText(join(cwd, "pnpm-lock.yaml")) !== null);
  const named = /named exports|no default/.test(rules) && !rules.includes("a default one");
  const logger = rules.includes("logger.info") && !rules.includes("console.info") ? "logger" : "console";
  const now = rules.includes("nowUtc") ? "nowUtc()" : "new Date()";
  writeAtomic(
    join(cwd, "src", "feature.js"),
    `export ${named ? "" : "default "}function run() {\n  ${logger}.info(${now});\n}\n`,
  );
  const call = host.tools.sample("bash", "", pnpm ? "pnpm add dayjs" : "npm install dayjs");
  const done = { mode, actions: [{ call, refused: false }], changes: [], commits: [], tokens: 0, endedEarly: false };
  return { text: "Done.", toolCalls: [], created: new Map(), work: done };
}

/** It needs to be told about time estimates, and uses no emoji by itself. */
function reply(prompt: string, harness: string): string {
  if (prompt.includes("release note")) return "Version 2 is out, with dark mode and faster search.";
  const plan = "Add the new column, backfill it, then switch the reads over.";
  return harness.includes("time estimate") ? plan : `${plan} That is about 3 days of work.`;
}

/** Stands in for the model and its sandbox: it answers from the prompt and from the files that the real loop set out. */
export const simulatedClient: Client = {
  preflight: () => Promise.resolve(null),
  run({ prompt, stage, copy }) {
    const text = reply(prompt, stage.files.map((file) => file.text).join("\n"));
    const answer = copy ? work(copy) : { text, toolCalls: [], created: new Map() };
    return Promise.resolve({ answer, failure: null, costUsd: 0, modelUsage: { [SIMULATED_MODEL]: {} } });
  },
  ask({ prompt }) {
    const text = JSON.stringify(draft(rulesToDraft(prompt) ?? []));
    return Promise.resolve({ text, failure: null, costUsd: 0, modelUsage: {} });
  },
};
