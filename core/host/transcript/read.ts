// Reads a transcript from its start. Importing it loads that part of the host.
import { functionsOf } from "../registry.ts";

export type { Cursor, Skipped } from "./format.ts";

export const { isClientText, isHeader, pastEventsOf, TranscriptReader, redactedLines } = await functionsOf(
  "transcripts",
);
