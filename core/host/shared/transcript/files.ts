// Finding the files of transcripts, for any host.
import { join } from "@std/path";
import { ifReachable } from "../../../base/errors.ts";
import { listFolder } from "../../../base/store/folders.ts";
import { statOf } from "../../../base/store/paths.ts";
import type { RawRecord, TranscriptFile } from "../../transcript/format.ts";
import { firstRecord } from "./records.ts";

export function pathsIn(folder: string): string[] {
  return listFolder(folder).map(({ name }) => join(folder, name));
}

export function fileAt(path: string, session: string, agentId: string): TranscriptFile[] {
  const info = statOf(path);
  return info?.isFile ? [{ path, session, agentId, size: info.size, modified: info.mtime?.getTime() ?? 0 }] : [];
}

/** For a host whose first record says whose the file is. `whose` gives null for a record that it does not know. */
export function fileByHeader(
  path: string,
  whose: (header: RawRecord) => { session: string; agentId: string } | null,
): TranscriptFile[] {
  // A file that cannot be opened is listed all the same, so that its reader says why.
  const header = ifReachable(() => ({ record: path.endsWith(".jsonl") ? firstRecord(path) : {} }));
  if (!header) return fileAt(path, "", "");
  if (!header.record) return [];
  const owner = whose(header.record);
  if (owner) return fileAt(path, owner.session, owner.agentId);
  return fileAt(path, "", "").map((file) => ({ ...file, unknown: true }));
}
