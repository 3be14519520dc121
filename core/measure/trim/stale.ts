import { type Finding, overlap } from "../../rules/lint/finding.ts";
import { realPath, userPath } from "../../base/store/paths.ts";
import type { Unit } from "../../rules/units/units.ts";

/** The evidence that a unit says something false, or null. */
export type Staleness = (unit: Unit) => string | null;

const FALSE_KINDS: readonly string[] = [
  "against-linter",
  "dead-import",
  "missing-path",
  "missing-script",
  "missing-name",
  "missing-agent",
  "stale-version",
  "stale-count",
];

/** A model repeats what it is told, so a run would only show that a false line was read. */
export function stalenessFrom(dir: string, findings: readonly Finding[]): Staleness {
  const byFile = Map.groupBy(
    findings.filter(({ kind }) => FALSE_KINDS.includes(kind)),
    ({ file }) => realPath(userPath(dir, file)),
  );
  return ({ file, start, end }) => {
    const [first, ...more] = byFile.get(realPath(file.path))
      ?.filter(({ line, end: last = line }) => overlap({ line, end: last }, { line: start, end })) ?? [];
    return first ? `line ${first.line}: ${first.message}${more.length > 0 ? ` (and ${more.length} more)` : ""}` : null;
  };
}
