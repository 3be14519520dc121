// What is checked before a rule is written: that its block reads back as it was typed, and harms no file.
import { basename, dirname, relative } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { harnessAt, readInstructions } from "../../host/harness/harness.ts";
import { displayPath, isInside, realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import type { Edit } from "../files/rule_files.ts";
import { host } from "../../host/registry.ts";
import { lineKinds } from "../../base/markdown.ts";
import { didYouMean } from "../../base/nearest.ts";
import { plainText } from "../../base/text.ts";
import { listCases } from "../../cases/discover.ts";
import { type Ledger, sharedCases } from "../ledger/ledger.ts";
import { cites } from "../files/blocks.ts";
import { caseList, isEndMarker, parseMarker } from "../files/markers.ts";

/** Types of file in which neither an HTML comment nor `#` starts a comment where a marker would go. */
const NO_MARKERS = /\.(?:json[c5l]?|ipynb|[cm]?[jt]sx?|css|html?|xml|plist|go|rs|java|c|cpp|h|swift|sql|csv)$/i;

/** Refuses a type of file that a marker would break. */
export function checkTargetType(path: string): void {
  if (!NO_MARKERS.test(path)) return;
  throw new Refusal(`a marker would break ${path}. Give a Markdown --target, or a file in which # starts a comment.`);
}

/** Refuses an edit after which an AGENTS.md that loads today would not: it loads only while no CLAUDE.md has text. */
export function requireAgentsStays(root: Root, { path, name, before, after }: Edit): void {
  const speaks = (text: string): boolean => readInstructions(text).visible !== "";
  if (!/^CLAUDE(?:\.local)?\.md$/i.test(basename(path)) || speaks(before) || !speaks(after)) return;
  // The user's own CLAUDE.md hides nothing.
  if (realPath(dirname(path)) === realPath(host.userDir())) return;
  const folder = realPath(basename(dirname(path)) === ".claude" ? dirname(dirname(path)) : dirname(path));
  const { dir, pieces, others } = harnessAt(root.dir);
  const lost = (isInside(folder, dir) ? [...pieces, ...others] : others.filter((piece) => piece.folder === folder))
    .find((piece) =>
      piece.kind === "instructions" && !piece.hidden && basename(piece.path) === "AGENTS.md" &&
      realPath(piece.path) !== realPath(path)
    );
  if (!lost) return;
  const route = relative(realPath(dirname(path)), lost.path).replaceAll("\\", "/");
  throw new Refusal(
    `writing to ${name} would switch ${lost.name} off, which Claude Code loads only while no such file has text. ` +
      `Pass --target AGENTS.md, or first put the line @${route} in ${name}.`,
  );
}

/** The rule's words, trimmed and with LF. Refuses what would end its block early or swallow what follows. */
export function ruleText(typed: string): string {
  const text = plainText(typed).trim();
  if (text === "") throw new Refusal("--rule is empty. Give the words of the rule.");
  const lines = text.split("\n");
  const kinds = lineKinds([...lines, "end marker"]);
  if (kinds.includes("unclosed")) {
    throw new Refusal(`line ${kinds.indexOf("unclosed") + 1} of --rule opens a code fence that never ends. Close it.`);
  }
  const prose = lines.filter((_, index) => kinds[index] === "prose");
  if (prose.some((line) => parseMarker(line) || isEndMarker(line))) {
    throw new Refusal("--rule holds a trimwrit marker. Leave it out, or put it in backticks or a code fence.");
  }
  const opener = prose.findLastIndex((line) => line.trimStart().startsWith("<!--"));
  if (opener !== -1 && !prose.slice(opener).some((line) => line.includes("-->"))) {
    throw new Refusal("--rule opens an HTML comment that never ends, which would hide it from the model. Close it.");
  }
  return text;
}

export function checkRuleId(id: string): void {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.test(id)) return;
  throw new Refusal(`"${id}" cannot be a rule id. Use letters, digits, dots, hyphens and underscores.`);
}

export function checkDate(date: string): void {
  const time = new Date(`${date}T00:00:00Z`);
  if (!Number.isNaN(time.getTime()) && time.toISOString().slice(0, 10) === date) return;
  throw new Refusal(`--date must be a date written as YYYY-MM-DD, not "${date}".`);
}

/** The items of a case list, each of which names a case that exists. */
export function existingCases(ledger: Ledger, typed: string): string[] {
  const items = [...new Set(caseList(typed.replaceAll(",", "+")))];
  if (items.length === 0) throw new Refusal("--case is empty. Give a case's number or the name of its folder.");
  const { root } = ledger;
  const names = listCases(root).map(({ name }) => name);
  for (const item of items) {
    const matches = names.filter((name) => cites(item, name));
    if (matches.length === 0) {
      const hint = didYouMean(item, names) || " Write it with trimwrit case, or check --evals.";
      throw new Refusal(`there is no case ${item} in ${displayPath(root.dir, root.evals)}.${hint}`);
    }
    if (/-->|[\r\n]/.test(item)) throw new Refusal(`a marker cannot hold the name ${item}. Rename the case's folder.`);
    if (sharedCases(ledger).has(item)) {
      throw new Refusal(
        `case ${item} is ambiguous: more than one branch took that number. ` +
          `Pass --case ${matches.join(" or ")}, or run trimwrit doctor --fix.`,
      );
    }
  }
  return items;
}
