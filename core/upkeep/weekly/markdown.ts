import { join } from "@std/path";
import { dollars } from "../../base/numbers.ts";
import { count, excerpt, oneLine } from "../../base/text.ts";
import { shellQuote } from "../../base/shell/quote.ts";
import { writeAtomic } from "../../base/store/files.ts";
import { ensureStateDir } from "../../base/store/paths.ts";
import type { Proposal, RepoTodo, Todo } from "./todo.ts";

/** A repository's words must not become a link, an image or a tag in a viewer. */
function text(words: string): string {
  return oneLine(words).replace(/[\\`*[\]<]/g, "\\$&");
}

/** More backticks than the content has in a row. */
function fenceFor(content: string, least: number): string {
  return "`".repeat((content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function command(...words: string[]): string {
  const line = ["trimwrit", ...words].map(shellQuote).join(" ").replace(/[\r\n]/g, " ");
  return fenceFor(line, 1) + line + fenceFor(line, 1);
}

const task = (words: string): string => `- [ ] ${words}`;

function proposalTask({ rule, text: words, scope, project }: Proposal): string {
  const what = `${rule} (${scope === "global" ? scope : project ?? scope}): ${excerpt(words, 200)}`;
  return task(`Proposed rule ${text(what)} ${command("rule", "approve", rule)}`);
}

function deletion({ inert, applied, tokens_saved, diffs }: RepoTodo, target: string | undefined): string[] {
  if (inert.length === 0) return [];
  const what = `${text(inert.join(", "))}, confirmed inert (about ${count(tokens_saved, "token")} a request)`;
  const targetFlag = target === undefined ? [] : ["--target", target];
  const commit = `Commit the deletion of ${what}. To undo: ${command("rule", "restore", "ID")}`;
  const prune = `Delete ${what}: ${command("prune", ...targetFlag, "--results", "--inert-only", "--apply")}`;
  return [
    task(applied ? commit : prune),
    ...diffs.map(({ diff }) => `\n${fenceFor(diff, 3)}diff\n${diff}${fenceFor(diff, 3)}`),
  ];
}

function repoLines(repo: RepoTodo, target: string | undefined): string[] {
  const { measured } = repo;
  return [
    ...measured
      ? [`- ${count(measured.runs, "run")}: ${measured.decided} decided, ${measured.undecided} not yet.`]
      : [],
    ...repo.unreached ? ["- Not measured: the paid work had ended before its turn."] : [],
    ...repo.problems.map((problem) => task(`Problem: ${text(problem)}`)),
    ...repo.pending.map(({ tag, corrections }) =>
      task(`The tag ${text(tag)} has earned a rule (${count(corrections, "correction")}): ${command("pending")}`)
    ),
    ...repo.proposed.map(proposalTask),
    ...repo.rot.map(({ rule, state, next }) => task(text(`${rule} (${state}): ${next}`))),
    ...repo.findings.map(({ kind, rule, case: name, why }) => task(text(`${rule ?? name} (${kind}): ${why}`))),
    ...deletion(repo, target),
  ];
}

function generalLines({ outage, interrupted, problems, undistilled, proposed }: Todo): string[] {
  return [
    ...outage ? [task(`The paid work was ${text(outage.message)}`)] : [],
    ...interrupted ? [task("The job was interrupted, so this list is not complete.")] : [],
    ...problems.map((problem) => task(`Problem: ${text(problem)}`)),
    ...undistilled > 0 ? [task(`${count(undistilled, "possible correction")}: ${command("mine", "distill")}`)] : [],
    ...proposed.map(proposalTask),
  ];
}

/** `target` is the rule files that were reviewed, as typed. */
export function todoMarkdown(todo: Todo, target: string | undefined): string {
  const cost = `${dollars(todo.cost_usd)}${todo.cost_incomplete ? " (incomplete)" : ""} of ${dollars(todo.max_usd)}`;
  const sections = [
    { title: "Everywhere", lines: generalLines(todo) },
    ...todo.repos.map((repo) => ({ title: text(repo.dir), lines: repoLines(repo, target) })),
  ].filter(({ lines }) => lines.length > 0);
  const done = [
    count(todo.repos.length, "repo"),
    ...todo.scan ? [`${count(todo.scan.transcripts, "transcript")} scanned`] : [],
    ...todo.archived === null ? [] : [`${todo.archived} archived`],
    todo.budget > 0 ? `${todo.runs} of ${count(todo.budget, "run")}, ${cost}` : "no paid call",
  ];
  return [
    `# To do, ${todo.at}`,
    `${done.join(", ")}. ${sections.length > 0 ? "Run each command in its repository." : "Nothing to do."}`,
    ...sections.map(({ title, lines }) => `## ${title}\n\n${lines.join("\n")}`),
  ].join("\n\n");
}

/** Replaces the last list, in the private state folder, and returns its path. */
export function saveTodo(markdown: string): string {
  const path = join(ensureStateDir("weekly"), "todo.md");
  writeAtomic(path, `${markdown}\n`);
  return path;
}
