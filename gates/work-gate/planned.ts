// What the plan and the session say about files.
import { basename, extname, join } from "@std/path";
import { matchesGlob } from "../../core/base/glob.ts";
import { resolvedPath } from "../../core/base/git/checkout.ts";
import { isInside, userPath } from "../../core/base/store/paths.ts";
import { hasAssertion, hasTest, isTestPath, usualTests } from "../../core/work/file_kinds.ts";
import { readPlan } from "../../core/work/plan.ts";
import type { Workflow } from "./workflow.ts";

/** The ids of the rules that the `context` gate has shown. */
export function shownRules({ context }: Workflow): string[] {
  return (context.stateOf("context") as { shown?: string[] } | undefined)?.shown ?? [];
}

/** The real paths of the plan's entries, seen from `base`. */
export function plannedPaths(workflow: Workflow, base: string = workflow.base): string[] {
  return readPlan(workflow.plan()?.text ?? "").files.map(({ path }) => resolvedPath(userPath(base, path)));
}

/** Whether an entry of the plan, which may be a folder or a glob, covers the path. */
export function covers(entry: string, path: string): boolean {
  return isInside(entry, path) || (entry.includes("*") && matchesGlob(entry, path));
}

export function isPlanned(workflow: Workflow, path: string): boolean {
  return plannedPaths(workflow, workflow.baseOf(path) ?? workflow.root).some((entry) => covers(entry, path));
}

/** The files that hold a test, and were written in this session or are named in the plan. */
export function testFiles(workflow: Workflow): string[] {
  return [...new Set([...workflow.state.notes?.tests ?? [], ...plannedPaths(workflow)])]
    .filter((path) => isTestPath(workflow.local(path) ?? "") && hasTest(workflow.read(path) ?? ""));
}

/** Whether a test that asserts something is named after this source file, or mentions it. */
export function isTested(workflow: Workflow, path: string): boolean {
  const stem = basename(path, extname(path)).toLowerCase();
  const mentioning = testFiles(workflow).filter((test) =>
    `${basename(test)} ${workflow.read(test)}`.toLowerCase().includes(stem)
  );
  const usual = usualTests(workflow.local(path)!).map((test) => join(workflow.baseOf(path)!, test));
  return [...mentioning, ...usual].some((test) => hasAssertion(workflow.read(test) ?? ""));
}
