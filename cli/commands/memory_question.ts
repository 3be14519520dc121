import { Refusal } from "../../core/base/errors.ts";
import { type Project, projectOf } from "../../core/base/git/project.ts";
import { openQuestion, ownPath, settleQuestion } from "../../core/work/memory/question_edits.ts";
import { openQuestions, type Question, readQuestions } from "../../core/work/memory/questions.ts";
import { liesIn } from "../../core/work/paths.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";

function show({ id, status, text, paths, outcome }: Question): void {
  print(`${id} ${status}: ${text}`);
  if (paths.length > 0) print(`  on ${paths.join(", ")}`, "dim");
  if (outcome) print(`  ${status === "answered" ? "answer" : "reason"}: ${outcome}`);
}

function list(project: Project, files: string[], { all, json }: { all: boolean; json: boolean }): void {
  const paths = files.map((file) => ownPath(project, file));
  const isAsked = (named: string): boolean => paths.some((path) => liesIn(named, path) || liesIn(path, named));
  const questions = (all ? readQuestions(project) : openQuestions(project))
    .filter((question) => paths.length === 0 || question.paths.some(isAsked));
  if (json) return printJson<"memory question">(questions);
  if (questions.length === 0) print(all ? "no questions." : "no open questions.");
  questions.forEach(show);
}

function settle(project: Project, action: "answer" | "close", [id, ...words]: string[]): Question {
  if (id === undefined) throw new Refusal(`name the question to ${action}. See trimwrit memory question list.`);
  return settleQuestion(project, id, action === "answer" ? "answered" : "closed", words.join(" "));
}

export default defineCommand({
  args: ["ACTION", "[WORD...]"],
  details: "ACTION is open TEXT, list, answer ID TEXT or close ID [REASON]. The context gate shows an open question " +
    "when one of its files is written.",
  flags: {
    file: { type: "texts", value: "PATH", help: "With open and list: a file or folder that the question is about" },
    all: { type: "switch", help: "With list: answered and closed questions too" },
    json: JSON_FLAG,
  },
  example: 'trimwrit memory question open "Can a refund exceed the charge?" --file src/refund.ts',
  run({ args: [action, ...words], flags, root }): void {
    if (action !== "open" && action !== "list" && action !== "answer" && action !== "close") {
      throw new Refusal(`memory question has no action ${action}. Use open, list, answer or close.`);
    }
    const project = projectOf(root.dir);
    const files = flags.file.map((file) => userPath(root.dir, file));
    if (action === "list") {
      if (words.length > 0) throw new Refusal("list takes no words. To see the questions on a file, use --file.");
      return list(project, files, flags);
    }
    if (flags.all) throw new Refusal("--all goes with list only. Leave it out.");
    if (action !== "open" && files.length > 0) throw new Refusal("--file goes with open and list only. Leave it out.");
    const question = action === "open" ? openQuestion(project, words.join(" "), files) : settle(project, action, words);
    flags.json ? printJson<"memory question">(question) : show(question);
  },
});
