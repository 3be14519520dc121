// The client loads AGENTS.md only while no CLAUDE.md has text, so the first words in one would switch it off.
import { basename, dirname, relative } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { harnessAt, readInstructions } from "../../host/harness/harness.ts";
import { isInside, realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import type { Edit } from "./rule_files.ts";
import { host } from "../../host/registry.ts";

/** Refuses an edit after which an AGENTS.md that loads today would not. */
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
