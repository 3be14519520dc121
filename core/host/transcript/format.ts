// What a host supplies so that its transcripts can be read.
import type { Entry } from "./entry.ts";
import type { HookEvent } from "../event.ts";
import type { Turn } from "./turn.ts";

export interface TranscriptFile {
  path: string;
  session: string;
  /** Set for a subagent's file. */
  agentId: string;
  size: number;
  /** Milliseconds since the epoch. */
  modified: number;
  /** Set when it is in a format that cannot be read. */
  unknown?: true;
}

/** A prompt in the queue: the offset of its line, and whether the client has taken it out to deliver it. */
export interface Queued {
  offset: number;
  taken: boolean;
}

/** Where a reading stopped. Plain JSON with none of the transcript's text, to be stored as it is. */
export interface Cursor {
  offset: number;
  /** Prompts before `offset` that have not been given out, since their delivery may still come. */
  queued: Queued[];
  /** What the records so far mean for the next, in the host's own terms. */
  state?: Record<string, string>;
}

/** Lines that could not be read. */
export interface Skipped {
  malformed: number;
  oversized: number;
  /** An unfinished last line. The cursor stays before it, since it may still be being written. */
  torn: number;
}

export interface ReadOptions {
  /** Goes on from an earlier reading. A file that has become shorter than that is read from its start. */
  from?: Cursor;
  /** False lets large tool results be left out unparsed, which is several times quicker. Denials are always given. */
  outputs?: boolean;
}

/** One pass over a transcript's entries, oldest first, in constant memory. A missing file has none. */
export interface Reading extends Iterable<Entry> {
  readonly path: string;
  readonly skipped: Skipped;
  /** After the last record that has been read. Stopping early loses that record's remaining entries. */
  readonly cursor: Cursor;
}

/** A hook event as the client would have sent it. */
export interface PastEvent {
  event: HookEvent;
  /** The turn as it stood. Valid until the next event is read. */
  turn: Turn;
  /** ISO 8601. */
  time: string;
  /** The same for the event's copies in resumed and forked files. Null when its record has no id. */
  key: string | null;
}

/** The little that a hook needs in order to read a transcript's tail. */
export interface TranscriptLines {
  /** The entries of a file's lines, both newest first, read as they are asked for. A damaged line has none. */
  entriesBackwards(lines: Iterable<Uint8Array>, path: string): Iterable<Entry>;
  isSubagentFile(path: string): boolean;
}

export interface TranscriptFormat {
  /** The hook events of the transcript at `path`, in order. */
  pastEventsOf(entries: Iterable<Entry>, path: string): Iterable<PastEvent>;
  /** The folder that holds every project's transcripts. */
  transcriptsDir(configDir?: string): string;
  allTranscripts(subagents: boolean, configDir?: string): TranscriptFile[];
  /** The session's transcript at this path: none when it is missing or a subagent's. */
  transcriptAt(path: string): TranscriptFile[];
  /** Whether a file that starts with this record is the host's. */
  isHeader(record: Record<string, unknown>): boolean;
  /** Whether a text that was stored as a prompt is the client's own. */
  isClientText(text: string): boolean;
  TranscriptReader: new (path: string, options?: ReadOptions) => Reading;
  /** The records from an offset on that a reader has use for, each as one redacted line, with the offset after it. */
  redactedLines(
    path: string,
    from: number,
    hide: (text: string) => string,
  ): Iterable<{ line: string | null; end: number }>;
}
