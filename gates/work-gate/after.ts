// After a tool call: notes what has happened, and refuses nothing.
import { basename, join } from "@std/path";
import { excerpt } from "../../core/base/text.ts";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import { type CallAnalysis, lineOf, textAfter } from "../../core/host/tool_call.ts";
import { isExempt, isSource, isTestPath } from "../../core/work/file_kinds.ts";
import { isModeLocked } from "../../core/work/machine.ts";
import { MODES } from "../../core/work/state.ts";
import { modeAskedBy, runsTests } from "./commands.ts";
import type { Workflow } from "./workflow.ts";

function adding(list: readonly string[] = [], item: string): string[] {
  return [...new Set([...list, item])];
}

async function safeExcerpt(text: string): Promise<string> {
  return excerpt((await import("../../core/base/redact.ts")).redact(text), 200);
}

async function noteWrite(
  workflow: Workflow,
  path: string,
  { change, content }: CallAnalysis["writes"][0],
): Promise<void> {
  const local = workflow.local(path) ?? "";
  // A backtest cannot look at the disk of the day, so it keeps the text that the call gives the file.
  if (!workflow.context.live && isExempt(local)) {
    const after = change ? textAfter(workflow.read(path), change) : content.join("\n") || null;
    if (after !== null) workflow.change((state) => ({ ...state, replayed: { ...state.replayed, [path]: after } }));
  }
  if (workflow.state.mode === "debug" && basename(local) === "debug.md") workflow.note(() => ({ debugFile: path }));
  if (workflow.state.mode !== "work") return;
  if (isTestPath(local)) workflow.note(({ tests }) => ({ tests: adding(tests, path) }));
  if (workflow.state.phase !== "implementation" || !isSource(local)) return;
  const { isPlanned } = await import("./planned.ts");
  if (!isPlanned(workflow, path)) workflow.note(({ unplanned }) => ({ unplanned: adding(unplanned, path) }));
}

/** The approvals end once the commits since the plan was approved hold every file that it declared in the checkout. */
async function noteCommit(workflow: Workflow): Promise<void> {
  const { plan, phase } = workflow.state;
  const top = checkoutAt(workflow.base)?.top;
  if (!plan || phase !== "implementation" || !top || !workflow.context.live) return;
  const { covers, plannedPaths } = await import("./planned.ts");
  const log = ["log", "--name-only", "--no-renames", "--format=", "-z", plan.base ? `${plan.base}..HEAD` : "HEAD"];
  const committed = (await workflow.git(top, ...log)).split("\0").filter(Boolean);
  const declared = plannedPaths(workflow).filter((path) => workflow.baseOf(path) !== null);
  const isCommitted = (entry: string): boolean => committed.some((name) => covers(entry, join(top, name)));
  if (declared.length === 0 || !declared.every(isCommitted)) return;
  workflow.send({ kind: "committed", fingerprint: plan.fingerprint });
  workflow.log("landed", `every file of plan ${plan.fingerprint} is committed; the phase is planning`);
  workflow.tellAgent(
    "Every file of the plan is committed, so its approvals have ended. Further changes need a new plan.",
  );
}

async function noteChanges(workflow: Workflow): Promise<void> {
  const { event, context, state } = workflow;
  const [command, failed] = [lineOf(event.call), event.name === "toolFailed"];
  if (event.call.kind === "shell") {
    if (state.mode === "investigate" || state.mode === "debug") {
      workflow.log("evidence", `${failed ? "failed" : "ran"}: ${await safeExcerpt(command)}`);
    }
    if (!isModeLocked(state) && (context.live || !command.includes("mode"))) return;
  }
  const { commands, writes } = await context.analysis();
  // In a live session the command itself has stored the mode.
  const mode = context.live || failed ? undefined : MODES.find((mode) => commands.map(modeAskedBy).includes(mode));
  if (mode) workflow.send({ kind: "mode", mode, by: "agent" });
  for (const write of writes) {
    if (write.kind === "write" && write.path) await noteWrite(workflow, resolvedPath(write.path), write);
  }
  if (commands.some(runsTests)) {
    const failing = failed ? await safeExcerpt(command) : undefined;
    workflow.note(() => ({ failing }));
  }
  if (commands.some(({ args }) => args.some(({ text }) => text === "commit"))) await noteCommit(workflow);
}

async function noteCitation(workflow: Workflow, url: string, query: string): Promise<void> {
  workflow.log("citation", await safeExcerpt(url || `search: ${query}`));
  if (URL.canParse(url)) workflow.note(({ hosts }) => ({ hosts: adding(hosts, new URL(url).hostname) }));
}

export async function afterTool(workflow: Workflow): Promise<void> {
  const { event: { call, callId }, state } = workflow;
  if (callId && state.notes?.asked?.includes(callId)) {
    const what = lineOf(call) || call.changes.map(({ path }) => path).join(" ");
    workflow.log("override", `the user let through ${await safeExcerpt(what)}`);
  }
  if (call.kind !== "web") await noteChanges(workflow);
  else if (state.mode === "investigate") await noteCitation(workflow, call.url, call.query);
}
