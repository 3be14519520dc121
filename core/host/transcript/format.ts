// What a host supplies so that its transcripts can be read.
import type { HookEvent } from "../event.ts";
import type { Entry } from "./entry.ts";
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
  /** Why it cannot be told which of its prompts a person typed. Its other entries are sound. */
  authorsFault?: string;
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

export type RawRecord = Record<string, unknown>;
export type Parsed = RawRecord | "unneeded" | "malformed";

/** Turns one file's records into entries, oldest first, where a record's meaning depends on those before it. */
export interface Follower {
  /** Null for a record that is not of this format. */
  take(record: RawRecord, offset: number): Entry[] | null;
  /** What a later reading needs in order to go on from here. */
  readonly memory: Omit<Cursor, "offset">;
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
  /** The transcripts of every project, given the host's folder for them. Without `subagents`, theirs may be left out. */
  transcriptsIn(folder: string, subagents: boolean): TranscriptFile[];
  /** The transcript at this path: none when it is missing. A subagent's may be left out. */
  filesAt(path: string): TranscriptFile[];
  /** Whether the file starts with this host's header. Claude Code's have none. */
  isOwn?(path: string): boolean;
  /** Whether a text that was stored as a prompt is the client's own. */
  isClientText(text: string): boolean;
  /** `outputs` is as in `ReadOptions`. */
  parseLine(bytes: Uint8Array, outputs: boolean): Parsed;
  follow(path: string, from?: Cursor): Follower;
  /** Adds to a file's records what a copy of it would otherwise lack. */
  forCopy?(path: string): (record: RawRecord) => RawRecord;
  /** The hook events of the transcript at `path`, in order. */
  pastEventsOf(entries: Iterable<Entry>, path: string): Iterable<PastEvent>;
}
