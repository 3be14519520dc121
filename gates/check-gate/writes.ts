// The files that a call would write, each with its text before and after.
import { resolve } from "@std/path";
import { plainText } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { textAfter } from "../../core/host/tool_call.ts";
import { userPath } from "../../core/base/store/paths.ts";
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
    read ??= import("../../core/base/shell/disk.ts").then(({ readStart }) => {
      const start = readStart(path, MOST_BYTES);
      return start?.cut ? null : plainText(start?.text ?? "");
    });
}

/** One entry for each file. */
export async function writesOf(event: HookEvent, context: Pick<GateContext, "analysis">): Promise<Write[]> {
  const { writes } = await context.analysis();
  const byFile = Map.groupBy(writes, ({ path, glob, written }) => path ?? glob ?? resolve(event.cwd, written));
  let results: Promise<Map<string, string>> | undefined;
  const resultOf = async (path: string): Promise<string | null> => {
    results ??= import("./shell_results.ts").then(({ shellResults }) => shellResults(event, files));
    return (await results).get(path) ?? null;
  };
  const files = [...byFile].map(([path, writes]): Write => {
    const before = reader(path);
    const changes = writes.flatMap(({ change }) => change ?? []);
    const [first] = changes;
    const start = first?.kind === "edit" && first.source ? reader(userPath(event.cwd, first.source)) : before;
    return {
      path,
      deletes: writes.at(-1)!.kind === "delete",
      // What a script on the disk holds is not this call's doing.
      added: plainText(writes.flatMap(({ content, script }) => script ? [] : content).join("\n")),
      before,
      after: async () => first ? changes.reduce(textAfter, await start()) : resultOf(path),
    };
  });
  return files;
}
