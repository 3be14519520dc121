import { plainText } from "../../core/base/text.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { analyseShell } from "../../core/base/shell/analyse.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";

const PROBE = "trimwrit-probe";
/** How much of the files' present text is played in, so that the analysis stays inside its own limits. */
const MOST_PRESENT = 128 * 1024;

/**
 * The whole text that a command would leave in each file, where its words tell. The analysis follows text through
 * files, so it is given the command between lines that fill each file as it is now and lines that read it back.
 */
export async function shellResults(
  event: HookEvent,
  files: readonly { path: string; before(): Promise<string | null> }[],
): Promise<Map<string, string>> {
  if (event.call.kind !== "shell" || event.call.dialect !== "bash") return new Map();
  const fills: string[] = [];
  let room = MOST_PRESENT;
  for (const { path, before } of files) {
    const text = await before();
    if (!text || text.length > room) continue;
    room -= text.length;
    fills.push(`printf %s ${shellQuote(text)} > ${shellQuote(path)}`);
  }
  const probes = files.map(({ path }) => `${PROBE} ${shellQuote(path)} < ${shellQuote(path)}`);
  const { commands, unreadable } = await analyseShell(
    [...fills, event.call.line, ...probes].join("\n"),
    event.cwd,
  );
  const known = commands.filter(({ program, stdin }) => program === PROBE && stdin?.known && !unreadable);
  return new Map(known.map(({ args, stdin }) => [args[0]!.text, plainText(stdin!.text)]));
}
