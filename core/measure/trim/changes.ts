// The fixes and suggestions of lint, in one shape.
import { Refusal } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { didYouMean } from "../../base/nearest.ts";
import { commaList, oneLine } from "../../base/text.ts";
import {
  type Cut,
  type Finding,
  type Lines,
  type Move,
  type Replace,
  SUGGESTION_KINDS,
} from "../../rules/lint/finding.ts";
import type { LintResult } from "../../rules/lint/lint.ts";

export interface Change extends Lines {
  id: string;
  /** Of the finding or the suggestion. */
  kind: string;
  /** In `displayPath` form. */
  file: string;
  evidence: string;
  edit: Cut | Replace | Move;
  /** Set for a fix. */
  finding?: Finding;
}

/** The id without the number that tells equal fixes apart. */
export function stemOf(id: string): string {
  return id.replace(/^(F[0-9a-f]+)-\d+$/, "$1");
}

/** Fixes first. `read` gives a file's lines. A fix's id comes from its words, so it is the same wherever they stand. */
export function changesOf({ findings, suggestions }: LintResult, read: (file: string) => string[]): Change[] {
  const seen = new Map<string, number>();
  const fixes = findings.flatMap((finding): Change[] => {
    const { fix: edit, kind, file, message: evidence } = finding;
    if (!edit) return [];
    const [line, end] = [edit.line, edit.action === "cut" ? edit.end : edit.line];
    const words = oneLine(read(file).slice(line - 1, end).join("\n"));
    const stem = `F${sha256(edit.action === "cut" ? `${file}\n${words}` : `${edit.from}\n${edit.to}`).slice(0, 6)}`;
    const copy = seen.set(stem, (seen.get(stem) ?? 0) + 1).get(stem)!;
    return [{ id: copy > 1 ? `${stem}-${copy}` : stem, kind, file, line, end, evidence, edit, finding }];
  });
  return fixes.concat(suggestions.map(({ id, kind, file, message: evidence, change: edit }) => (
    { id, kind, file, line: edit.line, end: edit.end, evidence, edit }
  )));
}

/** The words of `--take`. Refuses one that is neither `all`, a kind of suggestion nor the id of a change. */
export function readTake(lists: readonly string[], changes: readonly Change[]): Set<string> {
  const known = ["all", ...SUGGESTION_KINDS, ...changes.map(({ id }) => id)];
  const spelt = new Map(known.map((word) => [word.toLowerCase(), word]));
  return new Set(
    lists.flatMap(commaList).map((word) => {
      const found = spelt.get(word.toLowerCase());
      if (found) return found;
      const advice = didYouMean(word, known) ||
        ` Give all, a kind (${SUGGESTION_KINDS.join(", ")}) or an id that trimwrit lint shows.`;
      throw new Refusal(`--take: there is no suggestion "${word}".${advice}`);
    }),
  );
}
