// The rule files that the client loads in a folder, in its order, with what they import.
import { join } from "@std/path";
import { checkoutAt } from "../../../base/git/checkout.ts";
import { parseMarkdown } from "../../../base/markdown_parser.ts";
import { kindOf } from "../../../base/store/folders.ts";
import { isInside, realPath } from "../../../base/store/paths.ts";
import { oneLine } from "../../../base/text.ts";
import {
  ancestorsOf,
  type IdleImport,
  type LoadedPiece,
  markdownUnder,
  textOrNote,
  type Unreadable,
} from "../../harness/piece.ts";
import { readHead } from "../../shared/harness/head.ts";
import { isInstructionFile, type Loader, resolveImport, type Start } from "../../shared/harness/loader.ts";
import { estimateTokens } from "../../tokens.ts";
import { claudeConfigDir } from "../environment.ts";

/** The client follows this many imports in a row. */
export const MAX_HOPS = 4;

/** The client sends no comment that starts a line, and takes no `@path` in code or in a comment for an import. */
export function readInstructions(body: string): { visible: string; imports: string[] } {
  const lines = body.split("\n");
  const prose: string[] = [];
  // Most files have nothing for the parser to find, and it is the greater part of the time that `audit` takes.
  const tokens = /@|<!--|&#|&commat;/.test(body) ? parseMarkdown(body) : [];
  for (const { type, level, map, content, children } of tokens) {
    for (const child of children ?? []) if (child.type === "text") prose.push(child.content);
    if (type !== "html_block" || level > 0 || map === null || !content.trimStart().startsWith("<!--")) continue;
    const end = content.lastIndexOf("-->") + 3;
    if (end < 3) continue;
    const rest = content.slice(0, end).replace(/<!--[^]*?-->/g, "") + content.slice(end);
    lines.fill("", map[0], map[1])[map[0]] = rest;
    prose.push(rest);
  }
  const imports = [...prose.join("\n").matchAll(/(?<!\S)@((?:[^\s\\#]|\\ )+)/g)].map((match) => match[1]!);
  return { visible: oneLine(lines.join("\n")), imports: [...new Set(imports)] };
}

const LOCAL_FILE = "CLAUDE.local.md";
const MEMORY_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", LOCAL_FILE];
const FALLBACK_FILES = ["AGENTS.md", ".claude/AGENTS.md"];
const RULES = ".claude/rules";

function startsIn(folder: string, scope: Start["scope"], names: readonly string[], rules?: string): Start[] {
  return [
    ...names.map((name): Start => ({ path: join(folder, name), kind: "instructions", scope })),
    ...(rules ? markdownUnder(join(folder, rules)) : []).map((path): Start => ({ path, kind: "rule", scope })),
  ].filter(({ path }) => kindOf(path) === "file");
}

/** A worktree inside its main checkout has its own copy of what is committed there, so the client skips the outer. */
function outerCheckout(dir: string): (folder: string) => boolean {
  const { top = dir, mainTop = null } = checkoutAt(dir) ?? {};
  return (folder) => mainTop !== null && isInside(mainTop, folder) && !isInside(top, folder);
}

/** Reads instruction files and what they import, each once however it is reached. */
export class Instructions {
  readonly #loaded = new Set<string>();
  #hidesFallback = false;

  /** `wanted` says no to what `claudeMdExcludes` names. */
  constructor(readonly loader: Loader, readonly wanted: (path: string) => boolean) {}

  /** Whether a file that one import failed to reach was loaded in another way. */
  loadedAnyway({ target, why }: IdleImport): boolean {
    return (why === "outside" || why === "too-deep") && this.#loaded.has(realPath(target));
  }

  /** What a session starts with, and the rules that wait for their `paths:`. To be called first. */
  atStart(): LoadedPiece[] {
    const user = startsIn(claudeConfigDir(), "user", ["CLAUDE.md"], "rules");
    const users = new Set(user.map(({ path }) => realPath(path)));
    const { dir } = this.loader;
    const isOuter = outerCheckout(dir);
    const startsOf = (names: readonly string[]): Start[] =>
      [...ancestorsOf(dir).reverse(), dir].flatMap((folder) => {
        const scope = folder === dir ? "project" : "parent";
        return isOuter(folder) ? startsIn(folder, scope, [LOCAL_FILE]) : startsIn(folder, scope, names, RULES);
      });
    const starts = startsOf(MEMORY_FILES);
    this.#hidesFallback = starts.some((start) => !users.has(realPath(start.path)) && this.#hasText(start));
    return this.#loadAll([...user, ...this.#hidesFallback ? starts : startsOf([...MEMORY_FILES, ...FALLBACK_FILES])]);
  }

  /** What is left in the project's own folder, or in a subfolder of it. */
  later(folder: string): LoadedPiece[] {
    const { dir } = this.loader;
    const load = (starts: Start[]): LoadedPiece[] =>
      this.#loadAll(starts.filter(({ path }) => isInside(dir, realPath(path))));
    const own = folder === dir ? [] : startsIn(folder, "project", MEMORY_FILES, RULES);
    const hidden = this.#hidesFallback || own.some((start) => this.#hasText(start));
    return [
      ...load(own),
      ...load(startsIn(folder, "project", FALLBACK_FILES)).map((piece) => hidden ? { ...piece, hidden } : piece),
    ];
  }

  /** Whether it is a CLAUDE.md with text, which switches AGENTS.md off. */
  #hasText({ path, kind }: Start): boolean {
    if (kind !== "instructions" || !this.wanted(path)) return false;
    const faults: Unreadable[] = [];
    const text = textOrNote(path, faults);
    return text === null ? faults.length > 0 : readInstructions(readHead(text).body).visible !== "";
  }

  #loadAll(starts: readonly Start[]): LoadedPiece[] {
    const pieces: LoadedPiece[] = [];
    for (const start of starts) {
      if (start.scope !== "project" || isInstructionFile(this.loader.dir, start.path)) this.#load(start, 0, pieces);
    }
    return pieces;
  }

  /** Returns false for a file that has nothing to say. */
  #load(start: Start, hops: number, pieces: LoadedPiece[]): boolean {
    const { path, kind, scope } = start;
    const text = this.wanted(path) ? this.loader.openOnce(start) : null;
    if (text === null) return true;
    const head = readHead(text);
    const { visible, imports } = readInstructions(head.body);
    if (visible === "") return false;
    const always = head.always || kind !== "rule";
    this.#loaded.add(realPath(path));
    pieces.push({ ...this.loader.piece(start, estimateTokens(head.body)), always });
    for (const whole of imports) {
      const { written, target, why: fault } = resolveImport(path, whole);
      const outside = fault === null && scope !== "user" && !isInside(this.loader.dir, realPath(target));
      const why = fault ?? (outside ? "outside" : hops === MAX_HOPS ? "too-deep" : null) ??
        (this.#load({ path: target, kind: "import", scope }, hops + 1, pieces) ? null : "empty");
      if (why) {
        this.loader.idleImports.push({ path, written, target, why, limit: { hops: MAX_HOPS, from: "CLAUDE.md" } });
      }
    }
    return true;
  }
}
