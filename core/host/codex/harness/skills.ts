// The skills that the model is given a line on. Those of plugins, and the client's own, are left out.
import { basename, dirname, join } from "@std/path";
import { entriesOf, kindOf } from "../../../base/store/folders.ts";
import { displayPath, homeDir, realPath } from "../../../base/store/paths.ts";
import { foldersDownTo } from "../../harness/assemble.ts";
import { readHead } from "../../harness/head.ts";
import { type LoadedPiece, textOrNote, type Unreadable } from "../../harness/piece.ts";
import { tokensOfSent } from "../../tokens.ts";
import { codexConfigDir } from "../environment.ts";
import type { LoadConfig } from "./config.ts";

const DEEPEST = 6;

function skillsUnder(folder: string, seen: Set<string>, depth = 0): string[] {
  if (depth > DEEPEST || kindOf(folder) !== "folder" || seen.has(realPath(folder))) return [];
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

export function loadSkills(dir: string, config: LoadConfig, unreadable: Unreadable[]): LoadedPiece[] {
  const seen = new Set<string>();
  const listedIn = (folder: string, scope: LoadedPiece["scope"]): LoadedPiece[] =>
    skillsUnder(join(folder, "skills"), seen).flatMap((path): LoadedPiece[] => {
      const head = readHead(textOrNote(path, unreadable) ?? "");
      const name = head.name || basename(dirname(path));
      if (!head.description || onlyWhenTyped(path) || !config.listsSkill(path, name)) return [];
      const tokens = tokensOfSent(`- ${name}: ${head.description} (file: ${displayPath(dir, path)})\n`);
      return [{ name: displayPath(dir, path), path, kind: "skill", scope, always: true, tokens }];
    });
  return [
    ...[codexConfigDir(), join(homeDir(), ".agents")].flatMap((folder) => listedIn(folder, "user")),
    ...foldersDownTo(dir).reverse().flatMap((folder) =>
      [".agents", ".codex"].flatMap((name) => listedIn(join(folder, name), folder === dir ? "project" : "parent"))
    ),
  ];
}
