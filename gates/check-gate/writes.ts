// What a tool call would write, in one form for edit tools and the shell.
import { resolve } from "@std/path";
import { plainText } from "../../core/base/text.ts";
import { editedPath, type HookEvent, inputText, isRecord, runsCommand } from "../../core/host/event.ts";
import type { GateContext } from "../kit/gate.ts";

export interface Write {
  /** Absolute. Where the shell would work it out, that part is as it was written. */
  path: string;
  deletes: boolean;
  /** The text that is seen to go in. */
  added: string;
  /** The file as it is: "" when there is none, null when it is too large to check. */
  before(): Promise<string | null>;
  /** The whole file as the call would leave it, or null when that cannot be told. */
  after(): Promise<string | null>;
}

export const MOST_BYTES = 4 * 1024 * 1024;

function reader(path: string): Write["before"] {
  let read: Promise<string | null> | undefined;
  return () =>
    read ??= import("../../core/shell/disk.ts").then(({ readStart }) => {
      const start = readStart(path, MOST_BYTES);
      return start?.cut ? null : plainText(start?.text ?? "");
    });
}

function applied(text: string | null, edit: HookEvent): string | null {
  const [from = "", to = ""] = ["old_string", "new_string"].map((key) => plainText(inputText(edit, key)));
  if (from === "") return text === "" ? to : null;
  const parts = text?.split(from) ?? [];
  // The tool itself refuses an old text that is missing or ambiguous.
  return parts.length === 2 || (parts.length > 2 && edit.toolInput.replace_all === true) ? parts.join(to) : null;
}

function toolWrite(event: HookEvent): Write {
  const path = resolve(event.cwd, editedPath(event));
  const file = { path, deletes: false, before: reader(path) };
  if (event.toolName === "Write" || event.toolName === "NotebookEdit") {
    const isWhole = event.toolName === "Write";
    const added = plainText(inputText(event, isWhole ? "content" : "new_source"));
    return { ...file, added, after: () => Promise.resolve(isWhole ? added : null) };
  }
  const { edits: many } = event.toolInput;
  const edits = Array.isArray(many) ? many.filter(isRecord).map((toolInput) => ({ ...event, toolInput })) : [event];
  const added = plainText(edits.map((edit) => inputText(edit, "new_string")).join("\n"));
  return { ...file, added, after: async () => edits.reduce(applied, await file.before()) };
}

/** One entry for each file. */
export async function writesOf(event: HookEvent, context: Pick<GateContext, "shell">): Promise<Write[]> {
  if (!runsCommand(event.toolName)) return editedPath(event) ? [toolWrite(event)] : [];
  const { writes } = await context.shell();
  const byFile = Map.groupBy(writes, ({ path, glob, written }) => path ?? glob ?? resolve(event.cwd, written));
  let results: Promise<Map<string, string>> | undefined;
  const resultOf = async (path: string): Promise<string | null> => {
    results ??= import("./shell_results.ts").then(({ shellResults }) => shellResults(event, files));
    return (await results).get(path) ?? null;
  };
  const files: Write[] = [...byFile].map(([path, changes]) => ({
    path,
    deletes: changes.at(-1)!.kind === "delete",
    // What a script on the disk holds is not this call's doing.
    added: plainText(changes.flatMap(({ content, script }) => script ? [] : content).join("\n")),
    before: reader(path),
    after: () => resultOf(path),
  }));
  return files;
}
