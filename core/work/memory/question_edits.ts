import { Refusal } from "../../base/errors.ts";
import { redact } from "../../base/redact.ts";
import { oneLine } from "../../base/text.ts";
import { utcStamp } from "../../base/time.ts";
import type { Project } from "../../base/git/project.ts";
import { writeJson } from "../../base/store/files.ts";
import { withLock } from "../../base/store/lock.ts";
import { ensureStateDir } from "../../base/store/paths.ts";
import { projectPath } from "../paths.ts";
import { type Question, questionsPath, readQuestions } from "./questions.ts";

/** In characters. A question goes into the model's context whole. */
const LONGEST_TEXT = 2000;

function cleaned(text: string, what: string): string {
  if (text.length > LONGEST_TEXT) throw new Refusal(`the ${what} is over the limit of 2,000 characters. Shorten it.`);
  const line = oneLine(redact(text));
  if (line === "") throw new Refusal(`the ${what} is empty. Give its text in quotes.`);
  return line;
}

function change(project: Project, edit: (questions: Question[]) => Question): Question {
  ensureStateDir();
  return withLock(questionsPath(project), () => {
    const questions = readQuestions(project);
    const question = edit(questions);
    writeJson(questionsPath(project), questions);
    return question;
  });
}

/** Like `projectPath`, but refuses a path outside the project. */
export function ownPath(project: Project, path: string): string {
  const own = projectPath(project, path);
  if (own === null) throw new Refusal(`${path} is outside the project ${project.dir}. Name a file or folder in it.`);
  return own;
}

/** Opens a question on files or folders, which need not exist yet. Asking an open one again adds to its paths. */
export function openQuestion(project: Project, words: string, about: readonly string[]): Question {
  const text = cleaned(words, "question");
  const paths = about.map((path) => ownPath(project, path));
  return change(project, (questions) => {
    let question = questions.find((other) => other.status === "open" && other.text === text);
    if (question === undefined) {
      const last = questions.reduce((most, { id }) => Math.max(most, Number(id.slice(1))), 0);
      question = { id: `Q${last + 1}`, text, paths, status: "open", opened: utcStamp(), settled: null, outcome: null };
      questions.push(question);
    }
    question.paths = [...new Set([...question.paths, ...paths])];
    return question;
  });
}

/** Settles an open question, named as `Q7`, `q7` or `7`. `words` are the answer, or an optional reason to close. */
export function settleQuestion(project: Project, id: string, status: "answered" | "closed", words: string): Question {
  const outcome = status === "answered" ? cleaned(words, "answer") : words.trim() ? cleaned(words, "reason") : null;
  return change(project, (questions) => {
    const question = questions.find((other) => other.id === id.replace(/^q?0*/i, "Q"));
    if (question === undefined) {
      throw new Refusal(`this project has no question ${id}. See trimwrit memory question list --all.`);
    }
    if (question.status !== "open") {
      throw new Refusal(`${question.id} is already ${question.status}. Open a new question to take it up again.`);
    }
    return Object.assign(question, { status, settled: utcStamp(), outcome });
  });
}
