// What Codex loads: the user's file, then one file for each folder from the top of the repository down.
import { basename, dirname, join } from "@std/path";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { displayPath, homeDir, isInside, realPath } from "../../../base/store/paths.ts";
import { oneLine, plainText } from "../../../base/text.ts";
import { foldersDownTo, type Harness, type HarnessOptions, type LoadedPiece, textOrNote } from "../../harness/piece.ts";
import { readHead } from "../../shared/harness/head.ts";
import { isInstructionFile, Loader, type Start } from "../../shared/harness/loader.ts";
import { tokensOfSent } from "../../tokens.ts";
import { codexConfigDir } from "../environment.ts";
import { type LoadConfig, loadConfig, MAIN_FILE, OVERRIDE_FILE } from "../settings.ts";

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
function loadSkills(loader: Loader, config: LoadConfig): LoadedPiece[] {
  const { dir } = loader;
  const seen = new Set<string>();
  const listedIn = (folder: string, scope: LoadedPiece["scope"]): LoadedPiece[] =>
    skillsUnder(join(folder, "skills"), seen).flatMap((path): LoadedPiece[] => {
      const head = readHead(loader.text(path) ?? "");
      const name = head.name || basename(dirname(path));
      if (!head.description || onlyWhenTyped(path) || !config.listsSkill(path, name)) return [];
      const tokens = tokensOfSent(`- ${name}: ${head.description} (file: ${displayPath(dir, path)})\n`);
      return [loader.piece({ path, kind: "skill", scope }, tokens)];
    });
  return [
    ...[codexConfigDir(), join(homeDir(), ".agents")].flatMap((folder) => listedIn(folder, "user")),
    ...foldersDownTo(dir).reverse().flatMap((folder) =>
      [".agents", ".codex"].flatMap((name) => listedIn(join(folder, name), folder === dir ? "project" : "parent"))
    ),
  ];
}

/** The limit counts the bytes on disk, so a CRLF counts twice. An empty file gives no piece. */
function read(loader: Loader, path: string, scope: Start["scope"], room = Infinity): LoadedPiece[] {
  const start: Start = { path, kind: "instructions", scope };
  loader.opened.push(start);
  if (!loader.text(path)?.trim()) return [];
  const bytes = Deno.readFileSync(path);
  const decode = (part: Uint8Array): string => plainText(new TextDecoder().decode(part));
  const [sent, rest] = [decode(bytes.subarray(0, room)), decode(bytes.subarray(room))];
  const cut = rest.trim() === "" ? {} : { cutAt: (sent + rest.slice(0, rest.search(/\S/))).split("\n").length };
  return [{ ...loader.piece(start, tokensOfSent(sent)), always: room > 0, ...cut }];
}

/** Here an empty override hides nothing. */
function userFile(): string | undefined {
  return [OVERRIDE_FILE, MAIN_FILE].map((name) => join(codexConfigDir(), name))
    .find((path) => kindOf(path) === "file" && textOrNote(path, [])?.trim() !== "");
}

/** Plugins aside. A subfolder's file is among the `others`: it loads in a session that starts there. */
export function harnessAt(projectDir: string, options?: HarnessOptions): Harness {
  const loader = new Loader(projectDir, options);
  const [{ dir }, config, user] = [loader, loadConfig(loader), userFile()];
  const chain = dir === realPath(codexConfigDir()) ? [] : foldersDownTo(dir);
  const filesIn = (folder: string): string[] =>
    config.names.map((name) => join(folder, name))
      .filter((path) => !loader.lacks(path) && isInstructionFile(chain[0]!, path));
  // The bytes that are left after each folder. Folders come before those inside them.
  const rooms: [string, number][] = [];

  function loadFirst(folder: string): LoadedPiece[] {
    const [path] = filesIn(folder);
    if (!path || config.untrusted) return [];
    const room = rooms.findLast(([above]) => isInside(above, folder))?.[1] ?? config.limit;
    const pieces = read(loader, path, isInside(dir, folder) ? "project" : "parent", room);
    if (pieces.length > 0) rooms.push([folder, Math.max(0, room - Deno.statSync(path).size)]);
    return pieces;
  }

  function loadHidden(folder: string): LoadedPiece[] {
    return filesIn(folder).filter((path, rank) => rank === 0 ? config.untrusted : path === join(folder, MAIN_FILE))
      .flatMap((path) => read(loader, path, "project")).map((piece) => ({ ...piece, hidden: true }));
  }

  return loader.harness(
    [
      ...user && !loader.lacks(user) ? read(loader, user, "user") : [],
      ...chain.flatMap(loadFirst),
      ...loadSkills(loader, config),
    ],
    [...chain.slice(-1), ...loader.subfolders(codexConfigDir(), config.names)],
    (folder) => [...folder === dir ? [] : loadFirst(folder), ...loadHidden(folder)],
  );
}

/** The one that loads there, or AGENTS.md. */
export function mainRuleFile(projectDir: string): string {
  return harnessAt(projectDir, { subfolders: false }).ruleFiles.atStart.at(-1) ?? MAIN_FILE;
}

/** All of it is sent, and an `@path` is only text. */
export function readInstructions(text: string): { visible: string; imports: string[] } {
  return { visible: oneLine(text), imports: [] };
}

export { readPlainHead as readHead } from "../../shared/harness/head.ts";
