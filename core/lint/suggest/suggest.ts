import { createHash } from "node:crypto";
import { estimateTokens } from "../../host/tokens.ts";
import { findBlocks } from "../../rules/blocks.ts";
import { readNodes } from "../../units/nodes.ts";
import type { LintInput } from "../check.ts";
import type { Finding } from "../finding.ts";
import type { Suggestion } from "../suggestion.ts";

const STAMP = /^\W*last (?:updated|modified)\W+[\w ,:./-]{4,40}\W*$/i;

/** The savings that the project's own files offer. */
export function suggest({ documents }: LintInput, findings: readonly Finding[]): Promise<Suggestion[]> {
  return Promise.resolve(
    documents.filter(({ piece }) => piece.scope === "project").flatMap(({ piece, text }) =>
      readNodes(text.split("\n"), findBlocks(piece.path, text))
        .filter(({ kind, words }) => kind === "paragraph" && STAMP.test(words))
        .filter(({ start }) =>
          !findings.some(({ file, line, end = line }) => file === piece.name && line <= start && start <= end)
        )
        .map(({ start: line, end, words }): Suggestion => ({
          id: createHash("sha256").update(`${piece.name}\n${words}`).digest("hex").slice(0, 6),
          kind: "asks-nothing",
          file: piece.name,
          line,
          end,
          tokens: estimateTokens(words),
          message: "This says when the file was changed, which git knows.",
          remedy: "Delete it.",
          change: { action: "cut", line, end },
        }))
    ),
  );
}
