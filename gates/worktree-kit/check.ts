import { basename, dirname, join, relative } from "@std/path";
import { ifReachable } from "../../core/base/errors.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { isGuarded, isOptedIn, owningCheckout } from "../../core/base/git/worktree_marker.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { isInside, realPath, statOf } from "../../core/base/store/paths.ts";
import type { GateContext, Result } from "../kit/gate.ts";
import type { Config } from "./gate.ts";
import type { CallAnalysis } from "../../core/host/tool_call.ts";

/** A real path in the guarded main checkout at `top`. */
interface GuardedFile {
  path: string;
  top: string;
}

/** The file that would change, if it is guarded. Deleting a link leaves its target alone. */
function guardedFile(named: string, kind: "write" | "delete"): GuardedFile | null {
  const path = kind === "delete" ? join(realPath(dirname(named)), basename(named)) : realPath(named);
  const checkout = owningCheckout(dirname(path));
  if (checkout === null || !isGuarded(checkout)) return null;
  return isInside(join(checkout.top, ".claude"), path) ? null : { path, top: checkout.top };
}

/** The first file that git would see. Logs, build output and git's own folder are nobody's work in progress. */
async function firstNotIgnored(files: readonly GuardedFile[]): Promise<GuardedFile | undefined> {
  const inTree = files.filter(({ path, top }) => !isInside(join(top, ".git"), path));
  for (const [top, group] of Map.groupBy(inTree, ({ path }) => checkoutAt(dirname(path))!.top)) {
    const { git } = await import("../../core/base/git/run.ts");
    // A pattern such as `dist/` matches a missing folder only when it is spelt as one.
    const names = group.flatMap(({ path }) => statOf(path) ? [path] : [path, `${path}/`]);
    const { stdout } = await git(top, ["check-ignore", "-z", "--stdin"], { stdin: names.join("\0") });
    const ignored = new Set(stdout.split("\0"));
    const file = group.find(({ path }) => !ignored.has(path) && !ignored.has(`${path}/`));
    if (file) return file;
  }
}

async function firstGuarded({ writes }: CallAnalysis): Promise<GuardedFile | undefined> {
  const distinct = new Map(writes.map((write) => [`${write.kind} ${write.path}`, write]));
  const files: GuardedFile[] = [];
  for (const { path, kind, change } of distinct.values()) {
    // The tool cannot write to a path that cannot even be looked at.
    const file = path && ifReachable(() => guardedFile(path, kind));
    if (!file) continue;
    // Post-enter links ignored files such as .env into a worktree, and those are meant to be edited from there.
    if (change && checkoutAt(dirname(path))?.isMain !== false) return file;
    files.push(file);
  }
  return await firstNotIgnored(files);
}

/** Refuses a change to a file of a guarded main checkout, wherever the session is. */
async function checkEdits(event: HookEvent, context: GateContext): Promise<Result> {
  const file = await firstGuarded(await context.analysis());
  if (!file) return {};
  const [name, here] = [relative(file.top, file.path), owningCheckout(event.cwd)];
  const remedy = here?.isMain === false && here.mainTop === file.top
    ? `Change this worktree's copy instead: ${join(here.top, name)}`
    : (await import("./start.ts")).howToEnter();
  const reason = `this would change ${name} in the main checkout ${file.top}, which other sessions share. ${remedy}`;
  return { refuse: { reason, class: "hub_edit_needs_worktree", door: "worktree-guard" } };
}

export default async function check(event: HookEvent, context: GateContext<Config>): Promise<Result> {
  if (event.name === "beforeTool") return checkEdits(event, context);
  if (event.name === "sessionStart") return (await import("./start.ts")).sessionStart(event.cwd, context.config);
  if (event.cause === "resume" || !isOptedIn(owningCheckout(event.cwd))) return {};
  // The client kills a SessionEnd hook after 1.5 s.
  const args = [event.cwd, event.hostText()];
  return { effects: [{ kind: "task", name: "session-end", args, detached: true }] };
}
