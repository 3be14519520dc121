// What happened to the skills since a session last started. Each run leaves a file, so two at once lose nothing.
import { join } from "@std/path";
import { excerpt } from "../../base/text.ts";
import { ifReachable } from "../../base/errors.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import type { Layers } from "./layers.ts";

const MAX_LENGTH = 1000;

interface Note {
  /** One line. */
  text: string;
  files: string[];
}

function folderOf([layer]: Layers): string {
  return join(layer.state, "notes");
}

export function leaveNote(layers: Layers, items: readonly string[]): void {
  if (items.length === 0) return;
  writeAtomic(join(folderOf(layers), `${Date.now()}-${crypto.randomUUID()}.txt`), items.join("; "));
}

/** What has not been shown yet, or null. It changes nothing: call `clearNote` once the text is shown. */
export function pendingNote(layers: Layers): Note | null {
  const folder = folderOf(layers);
  const files = (entriesOf(folder) ?? []).filter(({ name }) => name.endsWith(".txt"))
    .map(({ name }) => join(folder, name));
  const items = files.flatMap((file) => ifReachable(() => readText(file)) ?? []);
  return items.length === 0 ? null : { text: excerpt(`Learned skills: ${items.join("; ")}.`, MAX_LENGTH), files };
}

export function clearNote({ files }: Note): void {
  for (const file of files) ifReachable(() => Deno.removeSync(file));
}
