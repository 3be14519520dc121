// Files that are written for the client, and that it loads never, or always when they were meant for some paths.
import { basename, dirname, join } from "@std/path";
import { FENCE_MARK } from "../../../base/markdown.ts";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { displayPath, realPath } from "../../../base/store/paths.ts";
import type { Fault, HostFinding, InstructionFile } from "../../harness/faults.ts";
import { filesMatching, markdownUnder, textOrNote } from "../../harness/piece.ts";
import { readHead } from "../../shared/harness/head.ts";

type Unloaded = Fault & { path: string };

const FOR_PEOPLE = /^(?:readme|index|licen[cs]e|changelog|contributing)\b|^[._]|template|example/i;
const OTHER_AGENT = /\b(?:codex|gemini|copilot|cursor|opencode|windsurf|jules|other (?:\w+ )?agents)\b/i;
/** Two files of this many lines, side by side, are a guide for each client. */
const WHOLE_GUIDE = 15;

const textOf = (path: string): string => textOrNote(path, []) ?? "";
const linesOf = (text: string): string[] => text.split("\n").map((line) => line.trim()).filter(Boolean);
const namesIn = (folder: string): string[] => (entriesOf(folder) ?? []).map(({ name }) => name);

/** Where letter case does not count, such a file loads here, and not for a teammate on Linux. */
function wrongCase(folder: string, wanted: string): Unloaded[] {
  const names = namesIn(folder);
  const name = names.includes(wanted) ? undefined : names.find((name) => name.toLowerCase() === wanted.toLowerCase());
  if (name === undefined) return [];
  const message = `Claude Code looks for ${wanted}, so it never loads ${name} where letter case counts, as on Linux.`;
  return [{ path: join(folder, name), message, remedy: `Rename it to ${wanted}.` }];
}

function wrongExtensions(folder: string): Unloaded[] {
  return filesMatching(folder, /\.(?:mdc|mdx|markdown|MD)$/).flatMap((path) => {
    const renamed = path.replace(/\.\w+$/, ".md");
    if (FOR_PEOPLE.test(basename(path)) || namesIn(dirname(path)).includes(basename(renamed))) return [];
    const message = `Claude Code loads only .md files from ${basename(folder)}/, so never ${basename(path)}.`;
    return { path, message, remedy: `Rename it to ${basename(renamed)}.` };
  });
}

function misplacedSkills(skills: string): Unloaded[] {
  const message = (path: string): string =>
    `Claude Code never loads ${displayPath(dirname(skills), path)}: a skill is skills/NAME/SKILL.md.`;
  return namesIn(skills).filter((name) => !FOR_PEOPLE.test(name)).flatMap((name): Unloaded[] => {
    const path = join(skills, name);
    if (kindOf(path) === "file") {
      const head = name.endsWith(".md") ? readHead(textOf(path)) : null;
      const title = name === "SKILL.md" ? head?.name || "NAME" : name.slice(0, -".md".length);
      if (!head?.description || kindOf(join(skills, title, "SKILL.md")) === "file") return [];
      return [{ path, message: message(path), remedy: `Move it to skills/${title}/SKILL.md.` }];
    }
    const inside = namesIn(path);
    if (inside.some((name) => /^skill\.md$/i.test(name))) return wrongCase(path, "SKILL.md");
    if (inside.includes(".claude-plugin")) return [];
    // A collection is often kept one level down, with a link to each skill that is wanted.
    return inside.filter((name) => kindOf(join(skills, name)) === "missing")
      .map((name) => join(path, name, "SKILL.md")).filter((deep) => kindOf(deep) === "file")
      .map((deep) => ({ path: deep, message: message(deep), remedy: "Move its folder up one level." }));
  });
}

/** A file with no front matter at all may be a page that the agents share. */
function namelessAgents(folder: string): Unloaded[] {
  return markdownUnder(folder).filter((path) => !FOR_PEOPLE.test(basename(path))).flatMap((path) => {
    const text = textOf(path);
    const { name, description } = readHead(text);
    if ((name && description) || !/^\s*---\n(?:.*\n){0,20}?(?:name|description|tools|model):/.test(text)) return [];
    const lacking = ["name", "description"].find((key) => !new RegExp(`^${key}:`, "m").test(text));
    // The client's parser may take more than ours, so a header that merely fails here is left alone.
    if (!lacking && text.startsWith("---")) return [];
    const why = lacking ? `has no ${lacking}` : "does not start on line 1";
    const remedy = lacking ? `Add a ${lacking}: line.` : "Delete the blank lines above it.";
    return { path, message: `Claude Code never lists the agent ${basename(path)}: its front matter ${why}.`, remedy };
  });
}

/** Git writes a link as a file that holds its target, where links are switched off, as is usual on Windows. */
function linkAsText({ piece, text }: InstructionFile): Unloaded[] {
  const target = text.trim();
  if (piece.kind !== "instructions" || !/^[\w./-]{1,200}\.md$/.test(target)) return [];
  const path = join(dirname(piece.path), target);
  if (kindOf(path) !== "file" || basename(piece.path) === "AGENTS.md") return [];
  const message = `${piece.name} holds only the name ${target}, like a link checked out as text, so that never loads.`;
  return [{ path: piece.path, message, remedy: `Write @${target} there, which imports it on every system.` }];
}

/** An AGENTS.md whose words Claude gets in no other way, and that is not plainly kept for other agents. */
function hiddenAgentsFiles(documents: readonly InstructionFile[]): Unloaded[] {
  const read = documents.filter(({ piece }) => !piece.hidden);
  const known = new Set(read.flatMap(({ text }) => linesOf(text)));
  // A line that names it either sends the model there, or shows that the owner knows of both files.
  if ([...known].some((line) => !line.startsWith("#") && /(?<![@\w./-])(?:[\w./-]{0,200}\/)?AGENTS\.md/.test(line))) {
    return [];
  }
  const guides = new Set(read.filter(({ text }) => linesOf(text).length >= WHOLE_GUIDE).map(({ folder }) => folder));
  return documents.filter(({ piece }) => piece.hidden && piece.kind === "instructions").flatMap((document) => {
    const { piece, folder, text } = document;
    const lines = linesOf(text);
    const said = lines.filter((line) => !line.startsWith("#"));
    const isCopy = said.filter((line) => known.has(line)).length * 2 >= said.length;
    const opening = lines.slice(0, 5).join("\n");
    const forOthers = OTHER_AGENT.test(opening) && !/\bclaude\b/i.test(opening);
    if (isCopy || forOthers || text.includes("CLAUDE.md") || (guides.has(folder) && lines.length >= WHOLE_GUIDE)) {
      return [];
    }
    return {
      path: piece.path,
      message: `Claude Code never loads ${piece.name}: it reads AGENTS.md only where there is no CLAUDE.md.`,
      remedy: "Put the line @AGENTS.md in a CLAUDE.md beside it. If it is for other agents only, name them at its top.",
    };
  });
}

export function neverLoaded(dir: string, documents: readonly InstructionFile[]): HostFinding[] {
  const own = documents.filter(({ piece }) => piece.scope === "project");
  const claude = join(dir, ".claude");
  const sent = new Set(
    documents.filter(({ piece }) => piece.kind === "import").map(({ piece }) => realPath(piece.path)),
  );
  const misnamed = [
    ...[dir, claude].flatMap((folder) => wrongCase(folder, "CLAUDE.md")),
    ...["rules", "commands", "agents"].flatMap((name) => wrongExtensions(join(claude, name))),
    ...misplacedSkills(join(claude, "skills")),
    ...namelessAgents(join(claude, "agents")),
  ].filter(({ path }) => {
    // A file that the instructions import or point to does reach the model.
    const name = displayPath(dir, path);
    return !sent.has(realPath(path)) && !own.some(({ piece, text }) => piece.path !== path && text.includes(name));
  });
  return [...misnamed, ...own.flatMap(linkAsText), ...hiddenAgentsFiles(own)]
    .map(({ path, ...fault }) => ({ file: displayPath(dir, path), line: 1, kind: "file-never-loaded", ...fault }));
}

const SCOPE_LINE = /^(paths?|globs?|apply_?to|applies[_-]?to|file_?match(?:pattern)?|files|patterns?):(.*)/i;
const EVERYTHING = /^[\s"'[\]*/]*$/;
const SPELLING = 'Start the file with three lines: ---, then paths: ["src/**"] with your globs in quotes, then ---.';

/** Why a rule that names paths is sent in every session. */
function ignoredScope(text: string): (Fault & { line: number }) | null {
  const lines = text.split("\n", 60);
  const open = lines.findIndex((line) => line.trimEnd() === "---");
  const close = lines.findIndex((line, at) => at > open && line.startsWith("---"));
  const head = open === -1 ? [] : lines.slice(open + 1, close === -1 ? open + 3 : close);
  if (lines.slice(0, open).some((line) => FENCE_MARK.test(line))) return null;
  if (head.some((line) => /^alwaysApply:\s*true/.test(line))) return null;
  const scopes = head.flatMap((line, at) => {
    const [, key, value] = SCOPE_LINE.exec(line) ?? [];
    const globs = value?.trim() || /^\s*- (.*)/.exec(head[at + 1] ?? "")?.[1] || "";
    return key && !EVERYTHING.test(globs) && /[*/.]/.test(globs) ? { key, line: open + at + 2 } : [];
  });
  const scope = scopes.find(({ key }) => key === "paths") ?? scopes[0];
  if (!scope) return null;
  const fault = (why: string, remedy: string): Fault & { line: number } => (
    { line: scope.line, message: `This rule is sent in every session: ${why}.`, remedy }
  );
  if (open > 0) {
    const isHead = /^[\w-]+:/.test(head[0]!) && close !== -1;
    return isHead ? fault("front matter counts only from line 1", `Move what is above it below it. ${SPELLING}`) : null;
  }
  if (scope.key !== "paths") return fault(`Claude Code does not read ${scope.key}:`, "Write paths: in its place.");
  return fault(`its front matter is ${close === -1 ? "not closed" : "not valid YAML"}`, SPELLING);
}

export function ignoredScopes(documents: readonly InstructionFile[]): HostFinding[] {
  return documents.flatMap(({ piece, text }): HostFinding[] => {
    const fault = piece.kind === "rule" && readHead(text).always ? ignoredScope(text) : null;
    return fault ? [{ file: piece.name, kind: "scope-ignored", ...fault }] : [];
  });
}
