// Hooks read this file, so its shape is checked by hand and not with a schema library.
import { join } from "@std/path";
import { attempt, Refusal } from "../../base/errors.ts";
import type { Project } from "../../base/git/project.ts";
import { readText } from "../../base/store/files.ts";
import { memoryFolder } from "../paths.ts";

const STATUSES = ["open", "answered", "closed"] as const;

export interface Question {
  /** `Q1`, `Q2` and so on, within the project. */
  id: string;
  text: string;
  /** The files and folders that it is about, from the top of the checkout. */
  paths: string[];
  status: typeof STATUSES[number];
  /** ISO 8601. */
  opened: string;
  settled: string | null;
  /** The answer, or why it was closed without one. */
  outcome: string | null;
}

export function questionsPath(project: Project): string {
  return join(memoryFolder(project), "questions.json");
}

function isQuestion(value: Partial<Question> | null): boolean {
  return /^Q\d+$/.test(value?.id ?? "") && typeof value?.text === "string" && STATUSES.includes(value.status!) &&
    Array.isArray(value.paths) && value.paths.every((path) => typeof path === "string");
}

/** Every question of the project, oldest first. */
export function readQuestions(project: Project): Question[] {
  const path = questionsPath(project);
  const text = readText(path);
  if (text === null) return [];
  const questions = attempt(() => JSON.parse(text));
  if (Array.isArray(questions) && questions.every(isQuestion)) return questions;
  throw new Refusal(`${path} is not a list of questions. Repair it, or move it away to start again.`);
}

export function openQuestions(project: Project): Question[] {
  return readQuestions(project).filter(({ status }) => status === "open");
}
