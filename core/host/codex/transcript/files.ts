import type { TranscriptFormat } from "../../transcript/format.ts";
import { unsupported } from "../../unsupported.ts";

export const {
  allTranscripts,
  isClientText,
  pastEventsOf,
  redactedLines,
  transcriptAt,
  TranscriptReader,
  transcriptsDir,
} = unsupported<TranscriptFormat>("read the conversations of Codex CLI");
