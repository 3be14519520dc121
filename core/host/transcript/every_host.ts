// The conversations of all hosts together. Importing it loads each host's reader, so keep it off a frequent hook's path.
import { statOf } from "../../base/store/paths.ts";
import { count } from "../../base/text.ts";
import { EVERY_HOST } from "../all_hosts.ts";
import type { Host } from "../host.ts";
import { currentPart, withHost } from "../registry.ts";
import type { ReadOptions, TranscriptFile } from "./format.ts";
import { byAge, listTranscripts, type TranscriptFilter, transcriptsDir } from "./list.ts";
import { TranscriptReader } from "./read.ts";

/** Told of the files that a host has and that cannot be read, in a sentence. */
type OnUnknown = (reason: string) => void;

/** As `listTranscripts`, of every host. */
export function everyTranscript(
  filter: TranscriptFilter = {},
  onUnknown?: OnUnknown,
): (TranscriptFile & { host: Host })[] {
  return EVERY_HOST.flatMap((host) => {
    const unknown: string[] = [];
    const files = withHost(host, () => listTranscripts(filter, ({ path }) => unknown.push(path)));
    const others = unknown.length > 1 ? ` (and ${count(unknown.length - 1, "other")})` : "";
    if (unknown.length > 0) onUnknown?.(`${unknown[0]}${others} is in no format of ${host.title} that trimwrit knows`);
    return files.map((file) => ({ ...file, host }));
  }).sort(byAge);
}

/** Whose a transcript is, or an archived copy of one, by its first record. */
export function hostOfTranscript(path: string): Host {
  return EVERY_HOST.find((host) => withHost(host, () => currentPart("transcripts").isOwn?.(path))) ??
    EVERY_HOST[0]!;
}

/** Reads a transcript of any host. */
export function readTranscript(path: string, options?: ReadOptions): TranscriptReader {
  return withHost(hostOfTranscript(path), () => new TranscriptReader(path, options));
}

/** Where transcripts were looked for, for a message that says there are none. */
export function placesSearched(): string {
  const folders = EVERY_HOST.map((host) => withHost(host, transcriptsDir));
  return folders.filter((folder, at) => at === 0 || statOf(folder)).join(" or ");
}
