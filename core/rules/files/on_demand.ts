// A deferred rule has a file of its own, which the client does not load, and a trigger line where the rule stood.
import { join } from "@std/path";
import { oneLine } from "../../base/text.ts";
import { realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import type { Marker } from "./markers.ts";
import { ownUserDir } from "../../host/registry.ts";

/** No rule id has a colon, so a trigger line is never taken for the rule itself. */
const TRIGGER_ID = /^([\p{L}\p{N}][\p{L}\p{N}_.-]*):trigger$/u;

export function isGlobalRoot(root: Root): boolean {
  return realPath(root.dir) === realPath(ownUserDir());
}

export function onDemandFolder(root: Root): string {
  return join(root.dir, isGlobalRoot(root) ? "" : ".claude", "on-demand");
}

export function onDemandPath(root: Root, id: string): string {
  return join(onDemandFolder(root), `${encodeURIComponent(id)}.md`);
}

/** The id of the rule that this block is the trigger line of, or null for any other block. */
export function triggeredId({ rule }: Pick<Marker, "rule">): string | null {
  return TRIGGER_ID.exec(rule)?.[1] ?? null;
}

/** The condition as it follows "When": on one line, with no "when" or closing punctuation of its own. */
export function triggerText(typed: string): string {
  return oneLine(typed).replace(/^(?:when(?:ever)?|if)(?: |$)/i, "").replace(/[.,:;]$/, "");
}

/** The path is in backticks and has no `@`, which would make the client load it. */
export function triggerLine(trigger: string, path: string): string {
  return `When ${triggerText(trigger)}, first read \`${path}\` and follow it.`;
}

/** The trigger line between its markers, with LF and no final line end. */
export function triggerBlock(id: string, cases: readonly string[], line: string): string {
  return `<!-- trimwrit: ${id}:trigger case ${cases.join("+") || "none"} -->\n${line}\n<!-- /trimwrit -->`;
}
