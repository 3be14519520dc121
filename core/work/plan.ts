// Reads and validates plan.md.
import { headingOf, LIST_ITEM } from "../base/markdown.ts";
import { excerpt } from "../base/text.ts";
import type { ApprovedPlan } from "./approved_plans.ts";
import { isFilledIn, section } from "./sections.ts";

/** The paths of its files are as the plan has them. */
type Plan = Pick<ApprovedPlan, "title" | "analysis" | "files" | "rules">;
type PlannedFile = Plan["files"][number];

export const PLAN_FORMAT = "It needs ## Files (a line each: - `path` (create|modify|delete) -- reason), ## Analysis, " +
  '## Rules Applied (ids of rules shown in this session, or "No matching rules") and ## Capabilities (unticked boxes: - [ ] ...).';

const PATH_FIRST = /^\*{0,2}`(?<path>[^`]+)`\*{0,2}\s*\((?<type>[^()]+)\)(?<reason>.*)/;
const TYPE_FIRST = /^\*\*(?<type>[^*]+)\*\*:?\s*`(?<path>[^`]+)`(?<reason>.*)/;
const RULE_ID = /^(?:(?:global:)?[RM]\d{4,}|[A-Z][A-Z\d]*-[A-Z\d-]+-\d+|ABS-[A-Z\d-]+)$/;
const TYPES = new Set(["create", "new", "add", "modify", "edit", "update", "change", "delete", "remove", "rename"]);

function fromBullet(item: string): PlannedFile | null {
  const { path, type, reason } = (PATH_FIRST.exec(item) ?? TYPE_FIRST.exec(item))?.groups ?? {};
  const why = reason?.replace(/^[\s:\u2012-\u2015-]+/, "").trim();
  return path && type && why
    ? { path: path.trim(), type: type.replace(":", "").trim().toLowerCase(), reason: why }
    : null;
}

function fromRow(row: string): PlannedFile {
  const cells = row.split("|").map((cell) => cell.trim()).filter(Boolean);
  const named = cells.find((cell) => cell.includes("`")) ?? cells[0]!;
  const type = cells.find((cell) => TYPES.has(cell.toLowerCase()));
  const reason = cells.filter((cell) => cell !== named && cell !== type).join("; ");
  return { path: /`([^`]+)`/.exec(named)?.[1] ?? named, type: type?.toLowerCase() ?? "", reason };
}

function isRuler(row: string | undefined): boolean {
  return row !== undefined && row.includes("-") && /^[\s|:-]+$/.test(row);
}

function readFiles(text: string): { files: PlannedFile[]; malformed: string[] } {
  const lines = section(text, "files") ?? [];
  const files: PlannedFile[] = [];
  const malformed: string[] = [];
  for (const [at, line] of lines.entries()) {
    if (/^\s*\|\s*[^\s|]/.test(line) && !isRuler(line) && !isRuler(lines[at + 1])) files.push(fromRow(line));
    if (!LIST_ITEM.test(line) || !line.includes("`")) continue;
    const file = fromBullet(line.replace(LIST_ITEM, ""));
    if (file) files.push(file);
    // An indented bullet under a file is a remark on it.
    else if (files.length === 0 || !/^\s\s/.test(line)) malformed.push(line);
  }
  return { files, malformed };
}

function citedRules(text: string, shown: readonly string[]): string[] {
  const words = (section(text, "rules applied") ?? []).join(" ").match(/(?:global:)?\w[\w-]*/g) ?? [];
  const known = new Set(shown);
  return [...new Set(words.filter((word) => known.has(word) || RULE_ID.test(word)))];
}

/** `shown` holds the ids of the rules that the session was given. */
export function readPlan(text: string, shown: readonly string[] = []): Plan {
  const analysis = (section(text, "analysis", { code: true }) ?? []).join("\n").trim();
  const heading = text.split("\n").map(headingOf).find(Boolean);
  const title = heading?.level === 1 ? heading.text.replace(/^plan:\s*/i, "") : excerpt(analysis, 80);
  return { title, analysis, files: readFiles(text).files, rules: citedRules(text, shown) };
}

function ruleFaults(text: string, shown: readonly string[]): string[] {
  const cited = citedRules(text, shown);
  if (cited.length === 0) {
    const none = /no\s+matching\s+rules/i.test(section(text, "rules applied")!.join(" "));
    return none ? [] : ['## Rules Applied has neither a rule id nor "No matching rules"'];
  }
  const unseen = shown.length === 0 ? [] : cited.filter((id) => !shown.includes(id));
  return unseen.length === 0 ? [] : [`## Rules Applied cites what this session was not shown: ${unseen.join(", ")}`];
}

/** Every problem of a plan. Once work has `begun`, its boxes may be ticked. */
export function planFaults(text: string, shown: readonly string[], begun: boolean = false): string[] {
  const { files, malformed } = readFiles(text);
  const boxes = (section(text, "capabilities") ?? []).flatMap((line) =>
    LIST_ITEM.test(line) ? /^\[[ x]\]/i.exec(line.replace(LIST_ITEM, "")) ?? [] : []
  );
  const checks: Record<string, () => (string | false)[]> = {
    "Files": () => [
      files.length + malformed.length === 0 && "## Files lists no file",
      ...malformed.slice(0, 10).map((line) => `"${excerpt(line, 80)}" should read - \`path\` (type) -- reason`),
    ],
    "Analysis": () => [!isFilledIn(text, "analysis") && "## Analysis is empty"],
    "Rules Applied": () => ruleFaults(text, shown),
    "Capabilities": () => [
      boxes.length === 0 && "## Capabilities has no checkbox",
      !begun && boxes.some((box) => box !== "[ ]") && "## Capabilities has a box that is already ticked",
    ],
  };
  return Object.entries(checks)
    .flatMap(([name, check]) => section(text, name.toLowerCase()) ? check() : [`## ${name} is missing`])
    .filter((fault) => fault !== false);
}
