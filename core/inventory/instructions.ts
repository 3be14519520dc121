// The rule files that the client loads in a folder, in its order, with what they import.
import { join } from "@std/path";
import { matchesGlob } from "../cases/glob.ts";
import { claudeConfigDir } from "../host/config_dir.ts";
import { readInstructions } from "../host/stage/markdown.ts";
import { estimateTokens } from "../host/tokens.ts";
import { displayPath, isInside, realPath } from "../store/paths.ts";
import { kindOf } from "./folders.ts";
import { readHead } from "./head.ts";
import { type IdleImport, MAX_HOPS, resolveImport } from "./imports.ts";
import { type LoadedPiece, textOrNote, type Unreadable } from "./piece.ts";
import { ancestorsOf, markdownUnder } from "./places.ts";

export const MEMORY_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const FALLBACK_FILES = ["AGENTS.md", ".claude/AGENTS.md"];

type Start = Pick<LoadedPiece, "path" | "kind" | "scope">;

function startsIn(folder: string, scope: Start["scope"], names: readonly string[], rules: string): Start[] {
  return [
    ...names.map((name): Start => ({ path: join(folder, name), kind: "instructions", scope })),
    ...markdownUnder(join(folder, rules)).map((path): Start => ({ path, kind: "rule", scope })),
  ].filter(({ path }) => kindOf(path) === "file");
}

function startsOf(projectDir: string, wanted: (path: string) => boolean): Start[] {
  const user = startsIn(claudeConfigDir(), "user", ["CLAUDE.md"], "rules");
  const users = new Set(user.map(({ path }) => realPath(path)));
  const folders = [...ancestorsOf(projectDir).reverse(), projectDir];
  const speaks = (path: string): boolean => {
    const text = textOrNote(path, []);
    if (text === null || !wanted(path) || users.has(realPath(path))) return false;
    return readInstructions(readHead(text).body).visible !== "";
  };
  const spoken = folders.some((folder) => MEMORY_FILES.some((name) => speaks(join(folder, name))));
  const names = spoken ? MEMORY_FILES : [...MEMORY_FILES, ...FALLBACK_FILES];
  const rest = folders.flatMap((dir) =>
    startsIn(dir, dir === projectDir ? "project" : "parent", names, ".claude/rules")
  );
  return [...user, ...rest];
}

/** `projectDir` is a real path, and `excludes` the globs of `claudeMdExcludes`. */
export function loadInstructions(
  projectDir: string,
  excludes: readonly string[],
  unreadable: Unreadable[],
): { pieces: LoadedPiece[]; idleImports: IdleImport[] } {
  const wanted = (path: string): boolean => !excludes.some((glob) => matchesGlob(glob, path));
  const pieces = new Map<string, LoadedPiece>();
  const idle: IdleImport[] = [];
  const seen = new Set<string>();

  /** Returns false for a file that has nothing to say. */
  const load = ({ path, kind, scope }: Start, hops: number): boolean => {
    const real = realPath(path);
    if (seen.has(real) || !wanted(path)) return true;
    seen.add(real);
    const text = textOrNote(path, unreadable);
    if (text === null) return true;
    const head = readHead(text);
    const { visible, imports } = readInstructions(head.body);
    if (visible === "") return false;
    const always = head.always || kind !== "rule";
    pieces.set(real, {
      name: displayPath(projectDir, path),
      path,
      kind,
      scope,
      always,
      tokens: estimateTokens(head.body),
    });
    for (const whole of imports) {
      const { written, target, why: fault } = resolveImport(path, whole);
      const outside = fault === null && scope !== "user" && !isInside(projectDir, realPath(target));
      const why = fault ?? (outside ? "outside" : hops === MAX_HOPS ? "too-deep" : null) ??
        (load({ path: target, kind: "import", scope }, hops + 1) ? null : "empty");
      if (why) idle.push({ path, written, target, why });
    }
    return true;
  };
  for (const start of startsOf(projectDir, wanted)) load(start, 0);

  const loadedAnyway = ({ target, why }: IdleImport): boolean =>
    (why === "outside" || why === "too-deep") && pieces.has(realPath(target));
  return { pieces: [...pieces.values()], idleImports: idle.filter((one) => !loadedAnyway(one)) };
}
