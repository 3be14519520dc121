// The hook events of conversations. Their commands are data, which only the gates get to see.
import { join } from "@std/path";
import { runProcess } from "../../../core/base/process/spawn.ts";
import { readText } from "../../../core/base/store/files.ts";
import { statOf } from "../../../core/base/store/paths.ts";
import type { HookEvent } from "../../../core/host/event.ts";
import { pastEventsOf, TranscriptReader } from "../../../core/host/transcript/read.ts";
import { SHARED } from "../../testing/sandbox.ts";
import { makeTranscripts } from "../make_transcripts.ts";

const CONVERSATIONS = 30;
const GENERATED_MEGABYTES = 5;

export interface Moment {
  event: HookEvent;
  /** A copy of the transcript as it stood then. */
  transcript: string;
}

function evenlySpaced<T>(all: readonly T[], most: number): T[] {
  const length = Math.min(most, all.length);
  return Array.from({ length }, (_, at) => all[Math.floor((at + 0.5) * all.length / length)]!);
}

/** Copies of the public conversations that the labels name, from the git directories in `MIRRORS`. */
async function realTranscripts(folder: string): Promise<string[]> {
  const mirrors = Deno.env.get("MIRRORS");
  const labels = readText(join(SHARED, "corpus", "real", "transcripts.jsonl"));
  if (!mirrors || !labels) return [];
  const files = labels.trim().split("\n").map((line) => JSON.parse(line)).filter(({ kind }) => kind === "file")
    .map(({ repo, commit, path }) => [join(mirrors, repo.replace("/", "+"), "repo"), `${commit}:${path}`] as const)
    .filter(([mirror]) => statOf(mirror));
  const paths: string[] = [];
  for (const [mirror, object] of evenlySpaced(files, CONVERSATIONS)) {
    const path = join(folder, `real-${paths.length}.jsonl`);
    const { code } = await runProcess(["sh", "-c", 'git -C "$0" show "$1" > "$2"', mirror, object, path]);
    if (code === 0) paths.push(path);
  }
  return paths;
}

/** So many events, evenly spaced over the real conversations or, without those, generated ones. `folder` is scratch. */
export async function sampleMoments(folder: string, most: number): Promise<{ moments: Moment[]; origin: string }> {
  const real = await realTranscripts(folder);
  const paths = real.length > 0 ? real : makeTranscripts(folder, GENERATED_MEGABYTES).paths;
  const all = paths.flatMap((path) =>
    Array.from(
      pastEventsOf(new TranscriptReader(path), path),
      ({ event, key }) => ({ event, uuid: key?.split(" ")[1] }),
    )
  );
  const moments = evenlySpaced(all, most).map(({ event, uuid }, at) => {
    const transcript = join(folder, `moment-${at}.jsonl`);
    if (event.call.name) return { event, transcript: event.transcriptPath };
    const text = Deno.readTextFileSync(event.transcriptPath);
    const record = text.search(new RegExp(`"uuid": ?"${uuid}"`));
    Deno.writeTextFileSync(transcript, record < 0 ? text : text.slice(0, text.indexOf("\n", record) + 1 || undefined));
    return { event, transcript };
  });
  const kind = real.length > 0 ? "real" : "generated";
  return { moments, origin: `${moments.length} of the ${all.length} events of ${paths.length} ${kind} conversations` };
}
