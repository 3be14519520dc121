import type { TranscriptLines } from "../../transcript/format.ts";
import { unsupported } from "../../unsupported.ts";

export const { entriesOfLine, isSubagentFile } = unsupported<TranscriptLines>("read the conversations of Gemini CLI");
