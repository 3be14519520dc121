import { resolve } from "@std/path";
import { resolvedPath } from "../../core/base/git/checkout.ts";
import type { ShellCommand } from "../../core/base/shell/analysis.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { isSource } from "../../core/work/file_kinds.ts";
import { isFilledIn } from "../../core/work/sections.ts";
import type { Objection } from "../kit/gate.ts";
import { orAtRoot, type Workflow } from "./workflow.ts";

const READERS = new Set(["cat", "head", "tail", "less", "more", "bat", "nl", "sed", "awk", "grep", "rg"]);

export function pathsReadBy({ program, args, dirs }: ShellCommand): string[] {
  if (!READERS.has(program)) return [];
  return dirs.flatMap((dir) => dir === null ? [] : args.map(({ text }) => resolve(dir, text)));
}

/** In debug mode, what the failure shows comes before any theory from the source. */
export function judgeReads(workflow: Workflow, paths: readonly string[]): Objection | null {
  if (workflow.state.mode !== "debug") return null;
  const source = paths.map((path) => workflow.local(resolvedPath(path)) ?? "").find(isSource);
  if (source === undefined) return null;
  const notes = workflow.read(workflow.debugPath) ?? "";
  if (isFilledIn(notes, "evidence") || isFilledIn(notes, "root cause")) return null;
  const reason = `reading ${source} waits for evidence. Run what fails or read its logs, and put what you saw ` +
    `under ## Evidence in ${orAtRoot(workflow.debugPath)}.`;
  return { class: "evidence", reason };
}

export function adviseOnSize(workflow: Workflow, path: string): void {
  const { event: { call }, context: { config } } = workflow;
  if (call.kind !== "read" || !call.whole || /\.(?:png|jpe?g|gif|webp|pdf)$/i.test(path)) return;
  const size = Math.round((statOf(path)?.size ?? 0) / 1024);
  if (!config.advise || size <= config.large_read_kb) return;
  const finding = `${call.path} is ${size} KB, and was read with no limit.`;
  workflow.log("finding", finding);
  workflow.tellAgent(`${finding} Search it, or read a range.`);
}
