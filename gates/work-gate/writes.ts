// The judgement on a write to one path, whichever tool makes it.
import { relative } from "@std/path";
import { resolvedPath } from "../../core/base/git/checkout.ts";
import { textAfter } from "../../core/host/tool_call.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { displayPath, isInside, statOf, userPath } from "../../core/base/store/paths.ts";
import { mayTestByHand, pendingStep, planFingerprint } from "../../core/work/machine.ts";
import { isExempt, needsTest, usualTests } from "../../core/work/file_kinds.ts";
import { REQUEST } from "../../core/work/replies.ts";
import { MODES } from "../../core/work/state.ts";
import type { Objection } from "../kit/gate.ts";
import { folderOf } from "../kit/settings.ts";
import { orAtRoot, type Workflow } from "./workflow.ts";
import { host } from "../../core/host/registry.ts";
import { PLATFORM, withSlashes } from "../../core/base/platform.ts";

interface Target {
  /** Real. */
  path: string;
  /** Null outside the project. */
  local: string | null;
  /** For messages. */
  name: string;
  exempt: boolean;
  /** In the temp folder, and outside the project. */
  scratch: boolean;
}

async function targetOf(workflow: Workflow, written: string): Promise<Target> {
  const path = resolvedPath(written);
  const local = workflow.local(path);
  const name = local || displayPath(workflow.root, path);
  const { config } = workflow.context;
  const listed = await fits(config.exempt, folderOf(config, "exempt"), path, local);
  if (local !== null) return { path, local, name, exempt: isExempt(local) || listed, scratch: false };
  // The client keeps its own plans and memory there.
  const exempt = listed || (path.endsWith(".md") && isInside(resolvedPath(host.userDir()), path));
  const temp = workflow.context.env(PLATFORM.posix ? "TMPDIR" : "TEMP") || "/tmp";
  const scratch = [temp, "/tmp"].some((folder) => isInside(resolvedPath(folder), path));
  return { path, local, name, exempt, scratch };
}

/** Globs of a project's config start at its `folder`. Any others are matched against the path's `name`. */
async function fits(
  globs: readonly string[],
  folder: string | undefined,
  path: string,
  name: string | null,
): Promise<boolean> {
  if (globs.length === 0) return false;
  const start = folder && (await import("../check-gate/scope.ts")).folderFor(path, resolvedPath(folder));
  const route = start && isInside(start, path) ? withSlashes(relative(start, path)) : name;
  const { matchesGlob } = await import("../../core/base/glob.ts");
  return route !== null && globs.some((glob) => matchesGlob(glob, route));
}

/** The globs that the calling subagent may write, or undefined when it has no limit. */
function scopeOf({ event, context }: Workflow): string[] | undefined {
  if (!event.agentId) return undefined;
  return context.config.subagent_scopes.find(({ agent }) => agent === event.agentType)?.paths as string[] | undefined;
}

async function subagentScope(workflow: Workflow, { path, name, scratch }: Target): Promise<Objection | null> {
  const scope = scopeOf(workflow);
  const folder = folderOf(workflow.context.config, "subagent_scopes");
  if (!scope || scratch || await fits(scope, folder, path, name)) return null;
  const limit = scope.length === 0 ? "writes nothing" : `writes only ${scope.join(", ")}`;
  const reason = `${workflow.event.agentType} ${limit}. Report the change to ${name} instead.`;
  return { class: "subagent_scope", reason };
}

function noMode({ event }: Workflow, { name, exempt }: Target): Objection | null {
  if (exempt) return null;
  const command = `trimwrit work mode MODE ${shellQuote(event.sessionId)}`;
  const reason = `${name} cannot be written until this session has a mode. Run: ${command} ` +
    `(MODE is one of ${MODES.join(", ")}; to build or change code it is work).`;
  return { class: "mode", reason };
}

async function rootCause(workflow: Workflow, { name, exempt, scratch }: Target): Promise<Objection | null> {
  if (exempt || scratch || await hasRootCause(workflow)) return null;
  const reason = `${name} waits for the root cause. Write it under ## Root cause in ${orAtRoot(workflow.debugPath)}.`;
  return { class: "root_cause", reason };
}

async function hasRootCause(workflow: Workflow): Promise<boolean> {
  const { isFilledIn } = await import("../../core/work/sections.ts");
  return isFilledIn(workflow.read(workflow.debugPath) ?? "", "root cause");
}

function freeze(workflow: Workflow, { path, name }: Target): Objection | null {
  const { call, cwd } = workflow.event;
  const changes = call.changes.filter((change) => resolvedPath(userPath(cwd, change.path)) === path);
  const after = changes.length > 0 ? changes.reduce(textAfter, workflow.read(path)) : null;
  if (after !== null && planFingerprint(after) === workflow.state.plan?.fingerprint) return null;
  const reason = `${name} is frozen during implementation, apart from ticking its boxes with Edit. ` +
    'Say what has to change, and ask the user to reply "replan approved".';
  return { class: "plan_freeze", reason };
}

async function phaseObjection(workflow: Workflow, target: Target, creates: boolean): Promise<Objection | null> {
  const { state, context } = workflow;
  const { path, local, name } = target;
  if (state.phase === "implementation" && workflow.planPaths.includes(path)) return freeze(workflow, target);
  if (target.exempt) return null;
  const step = pendingStep(state, workflow.plan()?.fingerprint ?? null);
  if (step === "drift") {
    const reason =
      `the plan changed after it was approved, so ${name} waits. Tell the user what changed, and end your turn with ${REQUEST}`;
    return { class: "drift", reason };
  }
  if (target.scratch) return null;
  if (local === null && !(await import("./planned.ts")).isPlanned(workflow, path)) {
    const first = state.phase === "implementation" ? 'Ask the user to reply "replan approved", then list' : "List";
    const reason =
      `${path} is outside the project. ${first} it by its absolute path under ## Files, and have the plan approved.`;
    return { class: "project_boundary", reason };
  }
  if (step !== null) {
    const next = (await import("./guidance.ts")).phaseGuidance(workflow, state.phase!);
    return { class: step, reason: `${name} waits for the user to approve the ${step}. ${next}` };
  }
  const isNew = creates && local !== null && needsTest(local) && statOf(path) === null;
  if (!isNew || mayTestByHand(state, context.now) || (await import("./planned.ts")).isTested(workflow, path)) {
    return null;
  }
  const example = usualTests(local)[1];
  const reason =
    `${name} is new, and no test of it asserts anything. Write one first, such as ${example}, or one that imports it.`;
  return { class: "test_first", reason };
}

/** `creates` is false for a deletion, and for a glob, which names only files that exist. */
export async function judgeWrite(workflow: Workflow, path: string, creates: boolean): Promise<Objection | null> {
  const target = await targetOf(workflow, path);
  const outOfScope = await subagentScope(workflow, target);
  if (outOfScope) return outOfScope;
  const { mode } = workflow.state;
  if (mode === "work") return phaseObjection(workflow, target, creates);
  if (mode === "debug") return rootCause(workflow, target);
  return mode === undefined && workflow.context.config.require_mode ? noMode(workflow, target) : null;
}

/** Whether deleting this takes only what git ignores in the project, such as build output. */
export async function isCleanUp(workflow: Workflow, path: string): Promise<boolean> {
  // All that a folder holds is judged as the folder, since an ignore pattern can match the `*` itself.
  const real = resolvedPath(path.replace(/\/\*{1,2}$/, ""));
  const base = workflow.baseOf(real);
  // An ignored folder may hold the plan, and an ignored worktree holds source.
  if (base === null || base === real || scopeOf(workflow) || workflow.planPaths.some((plan) => isInside(real, plan))) {
    return false;
  }
  // A pattern such as `dist/` matches a missing folder only when it is spelt as one.
  return await workflow.git(base, "check-ignore", "--", statOf(real) ? real : `${real}/`) !== "";
}

/** Whether some write could be refused now. */
export async function guardsWrites(workflow: Workflow): Promise<boolean> {
  const { mode } = workflow.state;
  if (scopeOf(workflow) || mode === "work") return true;
  return mode === "debug" ? !await hasRootCause(workflow) : mode === undefined && workflow.context.config.require_mode;
}
