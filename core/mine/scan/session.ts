import { basename, isAbsolute } from "@std/path";
import { type Project, projectOf } from "../../base/git/project.ts";
import { ifReachable } from "../../base/errors.ts";
import type { Entry } from "../../host/transcript/entry.ts";
import type { TranscriptFile } from "../../host/transcript/list.ts";
import { markOf } from "../../host/transcript/mark.ts";
import { readTranscript } from "../../host/transcript/every_host.ts";
import { PromptScorer, type ScoredPrompt } from "./scorer.ts";
import type { Bookmark } from "./state.ts";

/** Finds the project of a recorded working directory, which may be gone, and remembers the answers. */
export function projectFinder(): (cwd: string) => Project {
  const known = new Map<string, Project>();
  return (cwd) => {
    if (!known.has(cwd)) {
      // The client's worktrees are soon removed, and then only their path tells whose they were.
      const dir = cwd.split(/[\\/]\.claude[\\/]worktrees[\\/]/)[0]!;
      const found = isAbsolute(dir) ? ifReachable(() => projectOf(dir)) : null;
      known.set(cwd, found ?? { id: dir, dir, name: dir && basename(dir) });
    }
    return known.get(cwd)!;
  };
}

/** Reads what a transcript has gained since its bookmark: all of it, when it has been cut or replaced. */
export function readOn(
  { path, size, modified }: TranscriptFile,
  last: Bookmark | undefined,
  onPrompt: (scored: ScoredPrompt, entry: Entry) => void,
): { bookmark: Bookmark; bytes: number } {
  if (last?.size === size && last.modified === modified) return { bookmark: last, bytes: 0 };
  const from = last && last.mark === markOf(path, last.cursor.offset) ? last : undefined;
  const reader = readTranscript(path, { from: from?.cursor, outputs: false });
  const scorer = new PromptScorer(from?.memory);
  for (const entry of reader) {
    const scored = scorer.read(entry);
    if (scored) onPrompt(scored, entry);
  }
  const { cursor, skipped } = reader;
  skipped.malformed += from?.skipped.malformed ?? 0;
  skipped.oversized += from?.skipped.oversized ?? 0;
  return {
    bookmark: { path, size, modified, mark: markOf(path, cursor.offset), cursor, skipped, memory: scorer.memory },
    bytes: cursor.offset - (from?.cursor.offset ?? 0),
  };
}
