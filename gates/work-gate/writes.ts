// The verdict on a write to one path, whichever tool makes it.
import { relative } from "@std/path";
import { landing } from "../../core/base/git/checkout.ts";
import { textAfter } from "../../core/host/tool_call.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { displayPath, isInside, statOf, userPath } from "../../core/base/store/paths.ts";
import { mayTestByHand, pendingStep, planFingerprint } from "../../core/work/machine.ts";
import { isExempt, needsTest, usualTests } from "../../core/work/kinds.ts";
import { REQUEST } from "../../core/work/replies.ts";
import { MODES } from "../../core/work/state.ts";
import type { Objection } from "../kit/gate.ts";
import { folderOf } from "../kit/settings.ts";
import { orAtRoot, type Scene } from "./scene.ts";
import { host } from "../../core/host/registry.ts";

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

async function targetOf(scene: Scene, written: string): Promise<Target> {
  const path = landing(written);
  const local = scene.local(path);
  const name = local || displayPath(scene.root, path);
  const { config } = scene.context;
  const listed = await fits(config.exempt, folderOf(config, "exempt"), path, local);
  if (local !== null) return { path, local, name, exempt: isExempt(local) || listed, scratch: false };
  // The client keeps its own plans and memory there.
  const exempt = listed || (path.endsWith(".md") && isInside(landing(host.userDir()), path));
  const scratch = [scene.context.env("TMPDIR") || "/tmp", "/tmp"].some((folder) => isInside(landing(folder), path));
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
  const start = folder && (await import("../check-gate/scope.ts")).folderFor(path, landing(folder));
  const route = start && isInside(start, path) ? relative(start, path) : name;
  const { matchesGlob } = await import("../../core/base/glob.ts");
  return route !== null && globs.some((glob) => matchesGlob(glob, route));
}

/** The globs that the calling subagent may write, or undefined when it has no limit. */
function scopeOf({ event, context }: Scene): string[] | undefined {
  if (!event.agentId) return undefined;
  return context.config.subagent_scopes.find(({ agent }) => agent === event.agentType)?.paths as string[] | undefined;
}

async function subagentScope(scene: Scene, { path, name, scratch }: Target): Promise<Objection | null> {
  const scope = scopeOf(scene);
  const folder = folderOf(scene.context.config, "subagent_scopes");
  if (!scope || scratch || await fits(scope, folder, path, name)) return null;
  const limit = scope.length === 0 ? "writes nothing" : `writes only ${scope.join(", ")}`;
  return {
    class: "subagent_scope",
    reason: `${scene.event.agentType} ${limit}. Report the change to ${name} instead.`,
  };
}

function noMode({ event }: Scene, { name, exempt }: Target): Objection | null {
  if (exempt) return null;
  const command = `trimwrit work mode MODE ${shellQuote(event.sessionId)}`;
  const reason = `${name} cannot be written until this session has a mode. Run: ${command} ` +
    `(MODE is one of ${MODES.join(", ")}; to build or change code it is work).`;
  return { class: "mode", reason };
}

async function rootCause(scene: Scene, { name, exempt, scratch }: Target): Promise<Objection | null> {
  if (exempt || scratch || await hasRootCause(scene)) return null;
  const reason = `${name} waits for the root cause. Write it under ## Root cause in ${orAtRoot(scene.debugPath)}.`;
  return { class: "root_cause", reason };
}

async function hasRootCause(scene: Scene): Promise<boolean> {
  return (await import("../../core/work/sections.ts")).isFilledIn(scene.read(scene.debugPath) ?? "", "root cause");
}

function freeze(scene: Scene, { path, name }: Target): Objection | null {
  const { call, cwd } = scene.event;
  const changes = call.changes.filter((change) => landing(userPath(cwd, change.path)) === path);
  const after = changes.length > 0 ? changes.reduce(textAfter, scene.read(path)) : null;
  if (after !== null && planFingerprint(after) === scene.state.plan?.fingerprint) return null;
  const reason = `${name} is frozen during implementation, apart from ticking its boxes with Edit. ` +
    'Say what has to change, and ask the user to reply "replan approved".';
  return { class: "plan_freeze", reason };
}

async function workflow(scene: Scene, target: Target, creates: boolean): Promise<Objection | null> {
  const { state, context } = scene;
  const { path, local, name } = target;
  if (state.phase === "implementation" && scene.planPaths.includes(path)) return freeze(scene, target);
  if (target.exempt) return null;
  const step = pendingStep(state, scene.plan()?.fingerprint ?? null);
  if (step === "drift") {
    const reason =
      `the plan changed after it was approved, so ${name} waits. Tell the user what changed, and end your turn with ${REQUEST}`;
    return { class: "drift", reason };
  }
  if (target.scratch) return null;
  if (local === null && !(await import("./planned.ts")).isPlanned(scene, path)) {
    const first = state.phase === "implementation" ? 'Ask the user to reply "replan approved", then list' : "List";
    const reason =
      `${path} is outside the project. ${first} it by its absolute path under ## Files, and have the plan approved.`;
    return { class: "project_boundary", reason };
  }
  if (step !== null) {
    const next = (await import("./guidance.ts")).phaseGuidance(scene, state.phase!);
    return { class: step, reason: `${name} waits for the user to approve the ${step}. ${next}` };
  }
  const isNew = creates && local !== null && needsTest(local) && statOf(path) === null;
  if (!isNew || mayTestByHand(state, context.now) || (await import("./planned.ts")).isTested(scene, path)) return null;
  const reason = `${name} is new, and no test of it asserts anything. Write one first, such as ${
    usualTests(local)[1]
  }, or one that imports it.`;
  return { class: "test_first", reason };
}

/** `creates` is false for a deletion, and for a glob, which names only files that exist. */
export async function judgeWrite(scene: Scene, path: string, creates: boolean): Promise<Objection | null> {
  const target = await targetOf(scene, path);
  const outOfScope = await subagentScope(scene, target);
  if (outOfScope) return outOfScope;
  const { mode } = scene.state;
  if (mode === "work") return workflow(scene, target, creates);
  if (mode === "debug") return rootCause(scene, target);
  return mode === undefined && scene.context.config.require_mode ? noMode(scene, target) : null;
}

/** Whether deleting this takes only what git ignores in the project, such as build output. */
export async function isCleanUp(scene: Scene, path: string): Promise<boolean> {
  // All that a folder holds is judged as the folder, since an ignore pattern can match the `*` itself.
  const real = landing(path.replace(/\/\*{1,2}$/, ""));
  const base = scene.baseOf(real);
  // An ignored folder may hold the plan, and an ignored worktree holds source.
  if (base === null || base === real || scopeOf(scene) || scene.planPaths.some((plan) => isInside(real, plan))) {
    return false;
  }
  const git = new (await import("../../core/base/git/query.ts")).GitQueries(scene.context.env);
  // A pattern such as `dist/` matches a missing folder only when it is spelt as one.
  return await git.output(base, "check-ignore", "--", statOf(real) ? real : `${real}/`) !== "";
}

/** Whether some write could be refused now. */
export async function guardsWrites(scene: Scene): Promise<boolean> {
  const { mode } = scene.state;
  if (scopeOf(scene) || mode === "work") return true;
  return mode === "debug" ? !await hasRootCause(scene) : mode === undefined && scene.context.config.require_mode;
}
