// Two facts that Codex leaves out of a hook's payload, read from the ends of its transcript.
import { attempt } from "../../base/errors.ts";

const HEAD_BYTES = 16 * 1024;
/** An item holds its command's output, which the client cuts at 1 MiB and may write more than once. */
const TAIL_BYTES = [64 * 1024, 8 * 1024 * 1024];

/** The first bytes of a file or, with `fromEnd`, the last. "" when it cannot be read. */
function endOf(path: string, bytes: number, fromEnd: boolean): string {
  const file = path ? attempt(() => Deno.openSync(path)) : undefined;
  if (!file) return "";
  try {
    const { size } = file.statSync();
    const buffer = new Uint8Array(Math.min(size, bytes));
    if (fromEnd) file.seekSync(size - buffer.length, Deno.SeekMode.Start);
    return new TextDecoder().decode(buffer.subarray(0, attempt(() => file.readSync(buffer)) ?? 0));
  } finally {
    file.close();
  }
}

/** The folder in which the session started, or "". A payload's own is that of one command, which may be anywhere. */
export function sessionFolder(transcriptPath: string): string {
  const quoted = /"cwd": ?("[^"\\]*(?:\\.[^"\\]*)*")/.exec(endOf(transcriptPath, HEAD_BYTES, false))?.[1];
  return quoted ? attempt(() => JSON.parse(quoted)) ?? "" : "";
}

/** Null when the transcript does not say. */
export function exitCodeOf(transcriptPath: string, callId: string): number | null {
  for (const bytes of callId ? TAIL_BYTES : []) {
    for (const line of endOf(transcriptPath, bytes, true).split("\n").reverse()) {
      const item = line.includes(callId) ? attempt(() => JSON.parse(line).payload.item) : undefined;
      if (item?.id === callId && typeof item.exit_code === "number") return item.exit_code;
    }
  }
  return null;
}
