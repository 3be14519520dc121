// The end of a turn: open violations refuse it, and findings are only reported.
import { basename } from "@std/path";
import { cleanProse } from "../../core/base/prose/clean.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { hasTest } from "../../core/work/file_kinds.ts";
import type { Judgement, Workflow } from "./workflow.ts";

const LOWEST_GOOD_SCORE = 3;

function findings({ state: { mode, phase, notes = {} } }: Workflow, message: string): string[] {
  const score = /\bself[- ]?(?:score|rating)[\s:*]{1,8}(\d(?:\.\d)?) ?(?:\/|out of) ?5\b/i.exec(message)?.[1];
  const [host, ...others] = notes.hosts ?? [];
  return [
    // Skeletons are meant to fail.
    phase !== "testing" && notes.failing && `The last test run failed: ${notes.failing}`,
    score && Number(score) < LOWEST_GOOD_SCORE && `The agent scores its own work ${score}/5.`,
    mode === "work" && /[\u2014\u2015]| \u2013 /.test(cleanProse(message)) && "The answer uses long dashes.",
    host && others.length === 0 && `Every page that was read is from ${host}.`,
  ].filter((finding): finding is string => Boolean(finding));
}

/** A violation is closed by undoing it, or by naming the file to the user. */
function violations(workflow: Workflow, message: string): string[] {
  const { unplanned = [], approvedTests = [] } = workflow.state.notes ?? {};
  const isNamed = (path: string): boolean => message.includes(basename(path));
  const strays = unplanned.filter((path) => statOf(path) !== null);
  const gutted = approvedTests.filter((path) => !hasTest(workflow.read(path) ?? ""));
  const told = new Set([...strays, ...gutted].filter(isNamed));
  const untold = (paths: string[] = []): string[] => paths.filter((path) => !told.has(path));
  if (told.size > 0) {
    workflow.note((notes) => ({ unplanned: untold(notes.unplanned), approvedTests: untold(notes.approvedTests) }));
  }
  return [
    ...untold(strays).map((path) => `${workflow.local(path)} was written, and the plan does not list it`),
    ...untold(gutted).map((path) => `${workflow.local(path)} was approved, and no longer holds a test`),
  ];
}

export async function atStop(workflow: Workflow): Promise<Judgement> {
  const message = await workflow.context.message();
  const open = workflow.state.phase === "implementation" ? violations(workflow, message) : [];
  if (open.length > 0) {
    const reason = `${open.join("; ")}. Undo that, or name each file in your answer and say why.`;
    return { refuse: { class: "violations", reason } };
  }
  for (const finding of workflow.context.config.advise ? findings(workflow, message) : []) {
    workflow.log("finding", finding);
    workflow.tellUser(finding);
  }
  if (workflow.state.notes?.failing || workflow.state.notes?.hosts) {
    workflow.note(() => ({ failing: undefined, hosts: undefined }));
  }
  return {};
}
