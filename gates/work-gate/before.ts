// Before a tool call.
import { join, resolve } from "@std/path";
import { excerpt } from "../../core/base/text.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import { isModeLocked, lockedModeMessage } from "../../core/work/machine.ts";
import type { Objection } from "../kit/gate.ts";
import { readGitCall } from "../../core/base/git/call.ts";
import type { ShellCommand } from "../../core/base/shell/analysis.ts";
import { readOptions } from "../../core/base/shell/options.ts";
import { modeAskedBy } from "./commands.ts";
import type { Judgement, Workflow } from "./workflow.ts";
import { guardsWrites, isCleanUp, judgeWrite } from "./writes.ts";

const CHANGES_NOTHING = "--check --stat --numstat --summary --cached --dry-run --abort --quit --show-current-patch " +
  "--help --version";

/** Whether the command applies a patch to working files. The shell analysis lists none of those that it names. */
function appliesPatch(command: ShellCommand): boolean {
  const call = readGitCall(command);
  if (command.program !== "patch" && call?.verb !== "apply" && call?.verb !== "am") return false;
  const { has } = readOptions(call?.args ?? command.args);
  return has("--apply") || !has(...CHANGES_NOTHING.split(" "));
}

const REFUSALS_BEFORE_ASKING = 2;
const QUESTIONS_KEPT = 20;

/** A check that has refused twice may be wrong, so from then on the user decides. */
function objecting(workflow: Workflow, objection: Objection): Judgement {
  const refusals = workflow.state.refusals?.[objection.class] ?? 0;
  workflow.send({ kind: "refused", check: objection.class });
  if (refusals < REFUSALS_BEFORE_ASKING) return { refuse: objection };
  workflow.note(({ asked = [] }) => ({ asked: [...asked, workflow.event.callId].slice(-QUESTIONS_KEPT) }));
  return { ask: { ...objection, reason: `refused twice already, so the user decides: ${objection.reason}` } };
}

async function judgeChanges(workflow: Workflow): Promise<Judgement> {
  const { state, event } = workflow;
  const guarded = await guardsWrites(workflow);
  if (!guarded && !isModeLocked(state) && !lineOf(event.call).includes("worktree")) return {};
  const { commands, writes, unreadable } = await workflow.context.analysis();
  const wanted = commands.map(modeAskedBy).find((mode) => mode !== undefined && mode !== state.mode);
  if (wanted !== undefined && isModeLocked(state)) {
    return { refuse: { class: "leave_mode", reason: lockedModeMessage(state.mode, excerpt(wanted, 20)) } };
  }
  let question: Objection | undefined;
  for (const command of commands.filter(({ args }) => args.some(({ text }) => text === "worktree"))) {
    const judgement = await (await import("./worktrees.ts")).judgeWorktree(workflow, command);
    if (judgement.refuse) return objecting(workflow, judgement.refuse);
    question ??= judgement.ask;
  }
  if (!guarded) return question ? { ask: question } : {};
  for (const { kind, path, glob, written, change } of writes) {
    const target = path ?? glob;
    const creates = change ? change.kind === "whole" : kind === "write" && path !== null;
    const objection = target && await judgeWrite(workflow, target, creates);
    if (objection && !(kind === "delete" && await isCleanUp(workflow, target))) return objecting(workflow, objection);
    if (target) continue;
    question ??= {
      class: "unresolved",
      reason: `it cannot tell which file ${excerpt(written, 80)} is. A literal path needs no question.`,
    };
  }
  if (commands.some(appliesPatch) && await judgeWrite(workflow, join(workflow.root, "*"), false)) {
    const reason =
      "source cannot be written now, and it cannot tell which files this patch changes. Use Write or Edit.";
    question ??= { class: "unresolved", reason };
  }
  if (state.mode === "debug") {
    const { judgeReads, pathsReadBy } = await import("./reads.ts");
    const objection = judgeReads(workflow, commands.flatMap(pathsReadBy));
    if (objection) return objecting(workflow, objection);
  }
  if (unreadable) {
    question ??= { class: "unresolved", reason: `it cannot tell what this command writes: ${unreadable}.` };
  }
  return question ? { ask: question } : {};
}

export async function beforeTool(workflow: Workflow): Promise<Judgement> {
  const { call, cwd } = workflow.event;
  if (!("path" in call)) return judgeChanges(workflow);
  const { adviseOnSize, judgeReads } = await import("./reads.ts");
  const path = resolve(cwd, call.path);
  const objection = judgeReads(workflow, [path]);
  if (objection) return objecting(workflow, objection);
  adviseOnSize(workflow, path);
  return {};
}
