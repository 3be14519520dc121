import { join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { ensureStateDir, statOf } from "../../base/store/paths.ts";
import { isInState, privateEvals } from "../../base/store/private.ts";
import type { Root } from "../../base/store/root.ts";
import { plainText } from "../../base/text.ts";
import { validateJson } from "../../base/validate.ts";
import type { CaseFiles } from "../case.ts";
import type { CaseFolder } from "../discover.ts";
import { escapeDashes } from "../render.ts";
import { SIDECAR_FILE } from "../sidecar.ts";
import { checkShareable } from "../write.ts";
import { type Check, CheckSchema, probesOf } from "./language.ts";

export type { Check, Outcome } from "./language.ts";

export const TASKS_FOLDER = "tasks";
/** Not `prompt.md`, by which `claude plugin eval` and our own commands know a case. */
export const TASK_FILE = "task.md";

export interface TaskSpec {
  name: string;
  prompt: string;
  /** Null for one prompt with no tools. */
  workspace: "repository" | null;
  /** At most one for each rule. */
  checks: Check[];
}

/** A job that gives occasion to several rules, with a check for each. */
export interface Task extends TaskSpec, CaseFolder {
  /** Identifies what a run is asked. A check is no part of it: see `checkHash`. */
  hash: string;
}

const Stored = v.object({
  version: v.optional(v.literal(1, "this trimwrit reads version 1 only. Upgrade it")),
  workspace: v.nullish(v.literal("repository", 'must be "repository", or left out'), null),
  checks: v.array(CheckSchema, "must be a list of checks"),
}, "is missing");

/** Keys the evidence on one rule from one task: it changes when, and only when, an outcome could. */
export function checkHash(task: Pick<Task, "hash">, check: Check): string {
  const probes = probesOf(check).map((probe) => [probe.in, probe.match, probe.files]);
  return sha256(JSON.stringify([task.hash, check.words, probes, !check.require, check.order, check.fact ?? false]));
}

/** The root's tasks, then its private ones, each by name. Reads no file. */
export function listTasks(root: Pick<Root, "evals">): CaseFolder[] {
  return [root.evals, privateEvals(root)].map((evals) => join(evals, TASKS_FOLDER)).flatMap((folder) =>
    (entriesOf(folder) ?? []).map(({ name }) => ({ name, dir: join(folder, name) }))
      .filter(({ dir }) => statOf(join(dir, TASK_FILE))?.isFile)
  );
}

function taskAt(dir: string, { name, prompt, workspace, checks }: TaskSpec): Task {
  prompt = plainText(prompt).trim();
  return { name, dir, prompt, workspace, checks, hash: sha256(JSON.stringify([prompt, workspace])) };
}

/** Throws a `Refusal` that names a broken file. */
export function loadTask({ name, dir }: CaseFolder): Task {
  const read = (file: string): string => {
    const text = readText(join(dir, file));
    if (text === null) throw new Refusal(`${join(dir, file)} is missing. Restore it, or delete the task's folder.`);
    return text;
  };
  const prompt = read(TASK_FILE);
  return taskAt(dir, { name, prompt, ...validateJson(Stored, read(SIDECAR_FILE), join(dir, SIDECAR_FILE)) });
}

/** The tasks whose folder name holds `filter`. */
export function loadTasks(root: Pick<Root, "evals">, filter: string = ""): Task[] {
  return listTasks(root).filter(({ name }) => name.includes(filter)).map(loadTask);
}

/** The task as it would stand in the root, or in its private counterpart. Nothing is written. */
export function placeTask(root: Pick<Root, "evals">, spec: TaskSpec, isPrivate: boolean): Task {
  if (!/^[^./\\][^/\\]*$/.test(spec.name)) throw new Refusal(`"${spec.name}" cannot be the name of a task's folder.`);
  return taskAt(join(isPrivate ? privateEvals(root) : root.evals, TASKS_FOLDER, spec.name), spec);
}

/** The prompt comes last, because a folder becomes a task when that file appears. */
export function taskFiles({ prompt, workspace, checks }: TaskSpec): CaseFiles {
  const stored = JSON.stringify({ version: 1, workspace: workspace ?? undefined, checks }, null, 2);
  return new Map([[SIDECAR_FILE, `${escapeDashes(stored)}\n`], [TASK_FILE, `${prompt}\n`]]);
}

/** Writes the task in place of any in its folder. Call it under the root's lock. Refuses to bring a secret into git. */
export function writeTask(task: Task): void {
  const files = taskFiles(task);
  checkShareable(task.dir, files);
  if (isInState(task.dir)) ensureStateDir();
  for (const [path, text] of files) writeAtomic(join(task.dir, path), text);
}
