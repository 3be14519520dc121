import { excerpt } from "../../../base/text.ts";
import { estimateTokens } from "../../../host/tokens.ts";
import { findBlocks } from "../../files/blocks.ts";
import { conflicts, generatedBlocks } from "../../units/foreign.ts";
import type { Check, LintInput } from "../check.ts";
import type { Finding } from "../finding.ts";

const RUN = "(?:run|task|session|job|ticket|issue)";
const STARTED = "(?:started|triggered|initiated|launched|assigned|spawned|invoked|dispatched|woken)";
/** Speaks to the reader of one run. A condition, as in "if this task was started by", holds for every run. */
const ONE_RUN = new RegExp(
  `(?<!\\b(?:if|when|whether|unless) )\\b(?:this ${RUN} was|you were|you have been) ${STARTED}\\b|` +
    `^#+ (?:this|current|your) ${RUN}(?: state| context)?$|^[-* ]{0,6}(?:current )?${RUN}[ _-]id\\W{1,6}[\\w-]{0,40}\\d`,
  "i",
);

/** What a block for every run would not hold. */
const PARTICULARS: readonly [string, RegExp][] = [
  ["a personal path", /(?:(?<![\w.])\/(?:Users|home)\/|\b[A-Z]:\\{1,2}Users\\{1,2})(?!user|you|name|example)\w/],
  ["an id", /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/],
  ["a time", /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d/],
];
const NUMBERED = /\b(?:run|task|job|ticket|issue|PR|request|id)\W{1,5}(?:[A-Z]{1,10}-)?\d{2}/i;

/** Generated blocks that were written for one run of another tool, and stayed. */
function find({ documents }: LintInput): Finding[] {
  return documents.flatMap(({ piece, text, lines }) =>
    generatedBlocks(text).flatMap(({ line, end, name }): Finding[] => {
      const own = lines.slice(line - 1, end);
      const said = own.findIndex((words) => ONE_RUN.test(words));
      const evidence = PARTICULARS.flatMap(([what, form]) => {
        const at = own.findIndex((words) => form.test(words));
        return at === -1 ? [] : `${what} on line ${line + at}`;
      });
      const numbered = own.findIndex((words) => ONE_RUN.test(words) && NUMBERED.test(words));
      if (numbered !== -1) evidence.push(`the task's number on line ${line + numbered}`);
      if (said === -1 || evidence.length === 0) return [];
      const block = `${own.join("\n")}\n`;
      const quoted = excerpt(ONE_RUN.exec(own[said]!)![0].replace(/^\W+/, ""), 40);
      return [{
        file: piece.name,
        line,
        end,
        kind: "run-state",
        message: `The generated block ${name} (${estimateTokens(block)} tokens) holds one run's state: ` +
          `"${quoted}" on line ${line + said}, ${evidence.join(", ")}.`,
        remedy: "Delete the whole block, and keep the tool that wrote it from committing it again.",
        fix: findBlocks(piece.path, block).length === 0 ? { action: "cut", line, end } : undefined,
      }];
    })
  );
}

export const runState: Check = {
  kinds: { "run-state": { summary: "A block that another tool wrote for one run" } },
  find,
};

export const conflictMarkers: Check = {
  kinds: { "conflict-marker": { summary: "A merge conflict that was left in the file", isAboutForm: true } },
  find: ({ documents }) =>
    documents.flatMap(({ piece, text }) =>
      conflicts(text).map((span) => ({
        file: piece.name,
        ...span,
        kind: "conflict-marker",
        message: "A merge conflict was left here, and the agent reads it as instructions.",
        remedy: "Keep the right side, and delete git's marker lines.",
      }))
    ),
};
