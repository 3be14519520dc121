// What the plan and the session say about files.
import { basename, extname, join } from "@std/path";
import { matchesGlob } from "../../core/base/glob.ts";
import { landing } from "../../core/base/git/checkout.ts";
import { isInside, userPath } from "../../core/base/store/paths.ts";
import { hasAssertion, hasTest, isTestPath, usualTests } from "../../core/work/kinds.ts";
import { readPlan } from "../../core/work/plan.ts";
import type { Scene } from "./scene.ts";

/** The ids of the rules that the `context` gate has shown. */
export function shownRules({ context }: Scene): string[] {
  return (context.stateOf("context") as { shown?: string[] } | undefined)?.shown ?? [];
}

/** The real paths of the plan's entries, seen from `base`. */
export function plannedPaths(scene: Scene, base: string = scene.bases[0]!): string[] {
  return readPlan(scene.plan()?.text ?? "").files.map(({ path }) => landing(userPath(base, path)));
}

/** Whether an entry of the plan, which may be a folder or a glob, covers the path. */
export function covers(entry: string, path: string): boolean {
  return isInside(entry, path) || (entry.includes("*") && matchesGlob(entry, path));
}

export function isPlanned(scene: Scene, path: string): boolean {
  return plannedPaths(scene, scene.baseOf(path) ?? scene.root).some((entry) => covers(entry, path));
}

/** The files that hold a test, and were written in this session or are named in the plan. */
export function testFiles(scene: Scene): string[] {
  return [...new Set([...scene.state.notes?.tests ?? [], ...plannedPaths(scene)])]
    .filter((path) => isTestPath(scene.local(path) ?? "") && hasTest(scene.read(path) ?? ""));
}

/** Whether a test that asserts something is named after this source file, or mentions it. */
export function isTested(scene: Scene, path: string): boolean {
  const stem = basename(path, extname(path)).toLowerCase();
  const mentioning = testFiles(scene).filter((test) =>
    `${basename(test)} ${scene.read(test)}`.toLowerCase().includes(stem)
  );
  const usual = usualTests(scene.local(path)!).map((test) => join(scene.baseOf(path)!, test));
  return [...mentioning, ...usual].some((test) => hasAssertion(scene.read(test) ?? ""));
}
