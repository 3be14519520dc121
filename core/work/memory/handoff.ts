// What a conversation must not lose to a compaction, taken from its transcript with no model call.
import { join, resolve } from "@std/path";
import { orRefusal, Refusal } from "../../base/errors.ts";
import { redact } from "../../base/redact.ts";
import { excerpt } from "../../base/text.ts";
import type { Project } from "../../base/git/project.ts";
import type { Entry } from "../../host/transcript/entry.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import { displayPath, ensureStateDir, statOf, unlessMissing } from "../../base/store/paths.ts";
import { fingerprint } from "../../base/store/session.ts";
import type { WorkState } from "../state.ts";
import { memoryFolder } from "../paths.ts";
import { openQuestions } from "./questions.ts";
import { lineOf } from "../../host/tool_call.ts";

interface HandoffRequest {
  project: Project;
  sessionId: string;
  transcriptPath: string;
  work: WorkState;
}

/** Every list is newest first. */
interface Recent {
  requests: Set<string>;
  files: Set<string>;
  /** Each command, with its output when its latest run failed. */
  commands: Map<string, string | null>;
  plan?: string;
  steps?: string[];
}

const TAIL_BYTES = 16 * 1024 * 1024;
const KEPT_MS = 30 * 86_400_000;
const OPENING = "Where this conversation stood before the compaction. It is a record, not a new request.";

function gather(project: Project, newestFirst: Iterable<Entry>): Recent {
  const recent: Recent = { requests: new Set(), files: new Set(), commands: new Map() };
  const failures = new Map<string, string | null>();
  for (const entry of newestFirst) {
    if (entry.agentId) continue;
    if (entry.kind === "prompt") recent.requests.add(entry.text);
    if (entry.kind === "result") failures.set(entry.id, entry.isError ? entry.text : null);
    // A call that was not allowed to run neither failed nor changed anything.
    if (entry.kind === "denial") failures.delete(entry.id);
    if (entry.kind !== "call" || !failures.has(entry.id)) continue;
    const failure = failures.get(entry.id) ?? null;
    const { call } = entry;
    const line = lineOf(call).trim();
    if (line && !recent.commands.has(line)) recent.commands.set(line, failure);
    if (failure !== null) continue;
    for (const { path } of call.changes) {
      if (path) recent.files.add(displayPath(project.dir, resolve(entry.cwd || project.dir, path)));
    }
    if (call.kind !== "plan") continue;
    recent.plan ??= call.plan;
    recent.steps ??= call.stepsLeft;
  }
  return recent;
}

/** Redacts before cutting, since half a secret is no longer recognised. */
function short(text: string, length: number): string {
  return excerpt(redact(text), length);
}

/** The first `most` items, each cut to `length`, and the number left out. */
function section(title: string, items: readonly string[], most: number, length: number): string[] {
  if (items.length === 0) return [];
  const lines = items.slice(0, most).map((item) => `- ${short(item, length)}`);
  return [[`${title}:`, ...lines, ...items.length > most ? [`- and ${items.length - most} more`] : []].join("\n")];
}

function failing(commands: Recent["commands"]): string[] {
  return [...commands].flatMap(([command, output]) =>
    output === null ? [] : `${short(command, 120)} => ${short(redact(output).trimEnd().split("\n").at(-1)!, 110)}`
  );
}

/** Newest first. A damaged list is reported wherever else it is read, and must not cost the whole handoff. */
function questionLines(project: Project): string[] {
  const open = orRefusal(() => openQuestions(project));
  return open instanceof Refusal ? [] : open.map(({ id, text }) => `${id}: ${text}`).reverse();
}

function sectionsOf({ project, work }: HandoffRequest, recent: Recent): string[] {
  return [
    ...work.mode ? [`Mode: ${work.mode}${work.phase ? `, in the ${work.phase} phase` : ""}.`] : [],
    ...section("The user's last requests, newest first", [...recent.requests], 4, 400),
    ...section("The approved plan", recent.plan ? [recent.plan] : [], 1, 900),
    ...section("Steps left", recent.steps ?? [], 6, 100),
    ...section("Files changed, newest first", [...recent.files], 12, 100),
    ...section("Commands whose latest run failed", failing(recent.commands), 3, 240),
    ...section("Open questions", questionLines(project), 3, 160),
  ];
}

/** The plan that the work gate holds the session to. While the next is being planned, there is none. */
async function gatedPlan({ project, sessionId, work }: HandoffRequest): Promise<string | undefined> {
  if (work.phase === undefined || work.phase === "planning") return undefined;
  const { approvedPlans } = await import("../approved_plans.ts");
  const plan = approvedPlans(project.id).findLast(({ session }) => session === sessionId);
  return plan && [plan.title, ...plan.files.map(({ type, path, reason }) => `${type} ${path} (${reason})`)].join("; ");
}

function handoffFolder(project: Project): string {
  return join(memoryFolder(project), "handoffs");
}

function handoffPath(project: Project, sessionId: string): string {
  return join(handoffFolder(project), `${fingerprint(sessionId)}.md`);
}

/** False when another hook came first. */
function remove(path: string): boolean {
  return unlessMissing(() => Deno.removeSync(path)) !== null;
}

/** A compaction that failed leaves a handoff that nobody takes. */
function sweep(folder: string): void {
  for (const { name } of Deno.readDirSync(folder)) {
    const written = statOf(join(folder, name))?.mtime;
    if (written && Date.now() - written.getTime() > KEPT_MS) remove(join(folder, name));
  }
}

/** Replaces the session's handoff, which is at most about 6,000 characters. With nothing to hand over there is none. */
export async function writeHandoff(request: HandoffRequest): Promise<void> {
  const { project, sessionId, transcriptPath } = request;
  const { readBackwards } = await import("../../host/transcript/tail.ts");
  const recent = gather(project, readBackwards(transcriptPath, TAIL_BYTES));
  const sections = sectionsOf(request, { ...recent, plan: await gatedPlan(request) ?? recent.plan });
  if (sections.length === 0) return void remove(handoffPath(project, sessionId));
  ensureStateDir();
  writeAtomic(handoffPath(project, sessionId), [OPENING, ...sections].join("\n\n"), { durable: false });
  sweep(handoffFolder(project));
}

/** The session's handoff, which is given only once. */
export function takeHandoff(project: Project, sessionId: string): string | null {
  const path = handoffPath(project, sessionId);
  const text = readText(path);
  return text !== null && remove(path) ? text : null;
}
