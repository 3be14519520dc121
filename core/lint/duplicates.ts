import type { LintInput } from "./check.ts";
import type { Finding } from "./finding.ts";

const LEAST_WORDS = 4;

/** Within one file, a description or a step may well come back under another heading. An absolute rule need not. */
const ABSOLUTE = /^(?:always|never) /;
const POINTS_AT_ITS_SECTION = /\b(?:it|its|they|them|this|these|here|above|below)\b/;

/** Code keeps its letter case, where `-d` is not `-D`. */
function keyOf(text: string): string {
  const prose = (part: string): string =>
    part.toLowerCase().replaceAll("*", "").replace(/\bdo not\b|\bdon['\u2019]t\b/g, "never");
  return text.split("`").map((part, at) => at % 2 ? part : prose(part)).join("").replace(/[.!]$/, "");
}

/** Rules that say what an earlier one, which is always loaded, says in the same words. */
export function duplicateRules({ documents }: LintInput): Finding[] {
  const first = new Map<string, { file: string; line: number; section: string }>();
  const findings: Finding[] = [];
  for (
    const { piece, rules } of documents.filter(({ piece }) => !piece.hidden).toSorted((a, b) =>
      Number(b.piece.always) - Number(a.piece.always)
    )
  ) {
    for (const { line, text, headings } of rules) {
      const key = keyOf(text);
      if (key.split(" ").length < LEAST_WORDS || /^[|<~]|^```/.test(text)) continue;
      const [file, section, earlier] = [piece.name, headings.join("\n"), first.get(key)];
      if (!earlier) {
        if (piece.always) first.set(key, { file, line, section });
        continue;
      }
      const sameSection = earlier.file === file && earlier.section === section;
      const portable = !POINTS_AT_ITS_SECTION.test(key) && (earlier.file !== file || ABSOLUTE.test(key));
      if (!sameSection && !portable) continue;
      const message = `This repeats ${earlier.file}:${earlier.line}, and both are loaded.`;
      findings.push({ file, line, kind: "duplicate", message, remedy: "Keep one of the two." });
    }
  }
  return findings;
}
