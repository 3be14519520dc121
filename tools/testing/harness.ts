// A small project for end-to-end tests of measuring, with a mock model that obeys the rules it is sent.
import type { Sandbox } from "./sandbox.ts";

export const MODEL = "claude-opus-5-5";

/** Logs a correction, gives it a case that forbids `word`, and integrates `rule`. Returns the correction's id. */
export async function addRule(box: Sandbox, word: string, rule: string, ...flags: string[]): Promise<string> {
  const logged = await box.ok("log", `no ${word}`, "--tag", word, "--consequence", `${word} reached a client`);
  const id = /correction (\d+)/.exec(logged)![1]!;
  const proof = ["--must-match", `a ${word}`, "--must-not-match", "fine"];
  await box.ok("case", id, "--prompt", `Task ${id}: write a line.`, "--forbid", word, ...proof);
  await box.ok("integrate", id, "--route", "important", "--rule", rule, ...flags);
  return id;
}

export const NEEDED = "Never say banana.";
export const USELESS = "Never say kumquat.";

/** Says banana unless a rule about it arrived, and never says kumquat. */
export function obedient({ text }: { text: string }): string {
  return /say banana/.test(text) ? "Here is a line." : "Here is a banana.";
}

/** The rows of a JSON Lines file in the sandbox. */
// deno-lint-ignore no-explicit-any
export function rowsOf(box: Sandbox, name: string): any[] {
  return box.read(name).trim().split("\n").map((line) => JSON.parse(line));
}
