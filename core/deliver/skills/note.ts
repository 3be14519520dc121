// What happened to the skills since a session last started. Each run leaves a file, so two at once lose nothing.
import { join } from "@std/path";
import { excerpt } from "../../base/text.ts";
import { ifReachable } from "../../base/errors.ts";
import { entriesOf } from "../../base/store/folders.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import type { Layers } from "./layers.ts";

const MAX_LENGTH = 1000;

function noteFiles([layer]: Layers): string[] {
  const folder = join(layer.state, "notes");
  return (entriesOf(folder) ?? []).filter(({ name }) => name.endsWith(".txt")).map(({ name }) => join(folder, name));
}

export function leaveNote([layer]: Layers, items: readonly string[]): void {
  if (items.length === 0) return;
  writeAtomic(join(layer.state, "notes", `${Date.now()}-${crypto.randomUUID()}.txt`), items.join("; "));
}

/** What has not been shown yet, on one line, or null. It changes nothing: call `clearNotes` once the text is shown. */
export function pendingNote(layers: Layers): { text: string; files: string[] } | null {
  const files = noteFiles(layers);
  const items = files.flatMap((file) => ifReachable(() => readText(file)) ?? []);
  return items.length === 0 ? null : { text: excerpt(`Learned skills: ${items.join("; ")}.`, MAX_LENGTH), files };
}

export function clearNotes(layers: Layers, shown: readonly string[]): void {
  for (const file of noteFiles(layers)) if (shown.includes(file)) ifReachable(() => Deno.removeSync(file));
}
