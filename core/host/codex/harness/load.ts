// What Codex loads: the user's file, then one file for each folder from the top of the repository down.
import { basename, dirname, join } from "@std/path";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { displayPath, homeDir, isInside, realPath } from "../../../base/store/paths.ts";
import { oneLine, plainText } from "../../../base/text.ts";
import { readHead } from "../../harness/head.ts";
import {
  foldersDownTo,
  isInstructionFile,
  pieceOf,
  ruleFileNames,
  type Start,
  tokensAtStart,
} from "../../harness/load.ts";
import {
  type Harness,
  type HarnessOptions,
  type LoadedPiece,
  type OtherPiece,
  textOrNote,
  type Unreadable,
} from "../../harness/piece.ts";
import { instructedSubfolders } from "../../harness/subfolders.ts";
import { tokensOfSent } from "../../tokens.ts";
import { codexConfigDir } from "../environment.ts";
import { type LoadConfig, loadConfig, MAIN_FILE, OVERRIDE_FILE } from "./config.ts";

const DEEPEST_SKILL = 6;

function skillsUnder(folder: string, seen: Set<string>, depth = 0): string[] {
  if (depth > DEEPEST_SKILL || kindOf(folder) !== "folder" || seen.has(realPath(folder))) return [];
  seen.add(realPath(folder));
  return (entriesOf(folder) ?? []).flatMap(({ name, isFile }) => {
    if (isFile) return name === "SKILL.md" ? join(folder, name) : [];
    return name.startsWith(".") ? [] : skillsUnder(join(folder, name), seen, depth + 1);
  });
}

function onlyWhenTyped(skill: string): boolean {
  const policy = textOrNote(join(dirname(skill), "agents", "openai.yaml"), []) ?? "";
  return /^[ \t]+allow_implicit_invocation:[ \t]*false\b/m.test(policy);
}

/** The skills that the model is given a line on. Those of plugins, and the client's own, are left out. */
function loadSkills(dir: string, config: LoadConfig, unreadable: Unreadable[]): LoadedPiece[] {
  const seen = new Set<string>();
  const listedIn = (folder: string, scope: LoadedPiece["scope"]): LoadedPiece[] =>
    skillsUnder(join(folder, "skills"), seen).flatMap((path): LoadedPiece[] => {
      const head = readHead(textOrNote(path, unreadable) ?? "");
      const name = head.name || basename(dirname(path));
      if (!head.description || onlyWhenTyped(path) || !config.listsSkill(path, name)) return [];
      const tokens = tokensOfSent(`- ${name}: ${head.description} (file: ${displayPath(dir, path)})\n`);
      return [pieceOf(dir, { path, kind: "skill", scope }, tokens)];
    });
  return [
    ...[codexConfigDir(), join(homeDir(), ".agents")].flatMap((folder) => listedIn(folder, "user")),
    ...foldersDownTo(dir).reverse().flatMap((folder) =>
      [".agents", ".codex"].flatMap((name) => listedIn(join(folder, name), folder === dir ? "project" : "parent"))
    ),
  ];
}

/** The limit counts the bytes on disk, so a CRLF counts twice. An empty file gives no piece. */
function read(dir: string, start: Start, room: number, faults: Unreadable[]): { piece?: LoadedPiece; left: number } {
  if (!textOrNote(start.path, faults)?.trim()) return { left: room };
  const bytes = Deno.readFileSync(start.path);
  const decode = (part: Uint8Array): string => plainText(new TextDecoder().decode(part));
  const sent = decode(bytes.subarray(0, room));
  const rest = decode(bytes.subarray(room));
  const cut = rest.trim() === "" ? {} : { cutAt: (sent + rest.slice(0, rest.search(/\S/))).split("\n").length };
  const piece = { ...pieceOf(dir, start, tokensOfSent(sent)), always: room > 0, ...cut };
  return { piece, left: Math.max(0, room - bytes.length) };
}

/** Here an empty override hides nothing. */
function userFile(): string | undefined {
  return [OVERRIDE_FILE, MAIN_FILE].map((name) => join(codexConfigDir(), name))
    .find((path) => kindOf(path) === "file" && textOrNote(path, [])?.trim() !== "");
}

/** Plugins aside. A subfolder's file is among the `others`: it loads in a session that starts there. */
export function harnessAt(
  projectDir: string,
  { subfolders = true, lacks = () => false }: HarnessOptions = {},
): Harness {
  const dir = realPath(projectDir);
  const unreadable: Unreadable[] = [];
  const config = loadConfig(dir, unreadable, lacks);
  const pieces: LoadedPiece[] = [];
  const others: OtherPiece[] = [];
  const atStart: Start[] = [];
  const later: Start[] = [];

  const user = userFile();
  if (user && !lacks(user)) {
    atStart.push({ path: user, kind: "instructions", scope: "user" });
    const { piece } = read(dir, atStart[0]!, Infinity, unreadable);
    if (piece) pieces.push(piece);
  }

  const isUsers = dir === realPath(codexConfigDir());
  const chain = isUsers ? [] : foldersDownTo(dir);
  const below = subfolders && !isUsers ? instructedSubfolders(dir, config.names) : [];
  // The bytes that are left after each folder. Folders come before those inside them.
  const rooms: [string, number][] = [];
  for (const folder of [...chain, ...below]) {
    const scope = isInside(dir, folder) ? "project" : "parent";
    const files = config.names.map((name) => join(folder, name))
      .filter((path) => !lacks(path) && isInstructionFile(chain[0]!, path));
    const room = rooms.findLast(([above]) => isInside(above, folder))?.[1] ?? config.limit;
    for (const [rank, path] of files.entries()) {
      const isHidden = rank > 0 || config.untrusted;
      if (isHidden && (scope === "parent" || (rank > 0 && path !== join(folder, MAIN_FILE)))) continue;
      const start: Start = { path, kind: "instructions", scope };
      const { piece, left } = read(dir, start, isHidden ? Infinity : room, unreadable);
      const isAtStart = !isHidden && chain.includes(folder);
      (isAtStart ? atStart : later).push(start);
      if (!isHidden) rooms.push([folder, left]);
      if (piece && isAtStart) pieces.push(piece);
      else if (piece) others.push({ ...piece, always: false, folder, ...isHidden && { hidden: true } });
    }
  }
  pieces.push(...loadSkills(dir, config, unreadable));
  const ruleFiles = { atStart: ruleFileNames(dir, atStart), others: ruleFileNames(dir, later) };
  return { dir, pieces, others, ruleFiles, tokens: tokensAtStart(pieces), idleImports: [], unreadable };
}

/** The one that loads there, or AGENTS.md. */
export function mainRuleFile(projectDir: string): string {
  return harnessAt(projectDir, { subfolders: false }).ruleFiles.atStart.at(-1) ?? MAIN_FILE;
}

/** All of it is sent, and an `@path` is only text. */
export function readInstructions(text: string): { visible: string; imports: string[] } {
  return { visible: oneLine(text), imports: [] };
}

export { readPlainHead as readHead } from "../../harness/head.ts";
