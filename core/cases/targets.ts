import { matchesGlob } from "../base/glob.ts";
import type { Answer } from "../host/client.ts";
import { unicodeEscape } from "./front_matter_write.ts";
import type { Target } from "./grader.ts";
import { outboxOf } from "./outbox.ts";

const MAX_FILE_CHARACTERS = 200_000;

/** A value's JSON spaced, spaced in ASCII, and compact as the client has it, since a pattern may expect any. */
export function jsonSpellings(value: unknown): string[] {
  const compact = JSON.stringify(value ?? null);
  const spaced = JSON.stringify(value ?? null, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ", ");
  return [spaced, spaced.replace(/[\u007f-\uffff]/g, unicodeEscape), compact];
}

/** The paths of the created files that fit a glob, sorted. */
export function createdPaths(answer: Answer, glob: string): string[] {
  return [...answer.created.keys()].filter((path) => matchesGlob(glob, path)).sort();
}

/** The text that a grader reads. Where there are several, they are spellings of the same thing. */
export function targetTexts(target: Target, answer: Answer): string[] {
  switch (target.source) {
    case "last_message":
      return [answer.text];
    case "outbox":
      return [outboxOf(answer.text)];
    case "trace":
      return jsonSpellings(answer.toolCalls.map(({ name, input }) => ({ name, input })))
        .map((calls) => `${calls}\n${answer.text}`);
    case "files":
      return [createdPaths(answer, "*").join("\n")];
    case "file": {
      const contents = createdPaths(answer, target.glob).map((path) => answer.created.get(path)!);
      return [contents.map((text) => text.slice(0, MAX_FILE_CHARACTERS)).join("\n")];
    }
  }
}
