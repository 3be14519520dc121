// Changes to any host's settings that would switch gates off, or trust a hook. Other changes to them pass.
import { dirname, join } from "@std/path";
import { projectOf } from "../../core/base/git/project.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { realPath } from "../../core/base/store/paths.ts";
import { settingsFile, switchesIn } from "../../core/host/installer.ts";
import { HOST_NAMES, hostNamed, withHost } from "../../core/host/registry.ts";
import type { Host } from "../../core/host/host.ts";
import { analysisOf, type GateContext } from "./gate.ts";

/** A test of a file, then the redirect of the one command that runs when the file is missing or empty. */
const WHEN_MISSING = new RegExp(
  String.raw`((?<!! |\[)(?:\[\[?|\btest) (?:${
    [
      String.raw`! -[efrs] (\S+)(?: \]\]?)?(?: ?&&|[\s;]+then)`,
      String.raw`-[efrs] (\S+)(?: \]\]?)?(?: ?\|\||[\s;]+then\b(?:(?!\b(?:if|fi)\b)[^]){0,2000}?\belse)`,
    ].join("|")
  })\s{1,80}[^;&|>\n]{1,2000}> ?)([^\s;&|]+)`,
  "g",
);

/** The shell analysis follows every branch. So it is given the command without the writes that fill a missing file. */
function whereFilesExist(event: HookEvent): HookEvent {
  const { call } = event;
  if (call.kind !== "shell") return event;
  const bare = (word: string): string => word.replace(/["']/g, "");
  const line = call.line.replace(
    WHEN_MISSING,
    (whole, lead, negated, plain, target) => bare(negated ?? plain) === bare(target) ? `${lead}/dev/null` : whole,
  );
  return line === call.line ? event : { ...event, call: { ...call, line } };
}

/** The settings files that a session in this folder may load, by their real paths in lower case. */
async function settingsFiles(projectDir: string): Promise<Map<string, Host>> {
  const [files, dirs] = [new Map<string, Host>(), [projectDir, projectOf(projectDir).dir]];
  for (const hostName of HOST_NAMES) {
    const host = await hostNamed(hostName);
    const paths = withHost(host, () => dirs.flatMap((dir) => host.scopes.map((scope) => settingsFile(scope, dir))));
    for (const path of paths) {
      for (const name of host.settingsNames) files.set(realPath(join(dirname(path), name)).toLowerCase(), host);
    }
  }
  return files;
}

/** The first thing that the call is seen to switch off or trust, with its file and the mistake that would do it. */
export async function switchedOff(
  event: HookEvent,
  context: GateContext,
): Promise<{ what: string; path: string; fault: string | null } | null> {
  // A static import would split that gate's chunk in two, which its passing calls would pay for.
  const { writesOf } = await import("../check-gate/check.ts");
  const loaded = await settingsFiles(context.projectDir);
  const narrowed = whereFilesExist(event);
  const onExisting = await writesOf(narrowed, { analysis: analysisOf(narrowed) });
  for (const any of await writesOf(event, context)) {
    const { path } = any;
    const host = loaded.get(realPath(path).toLowerCase());
    if (!host) continue;
    const present = await any.before();
    const write = present ? onExisting.find((one) => one.path === path) : any;
    const result = write?.deletes ? "" : await write?.after() ?? null;
    if (result === null) continue;
    const [before, after] = withHost(host, () => [switchesIn(present ?? "", path), switchesIn(result, path)] as const);
    const what = before.on.find((one) => !after.on.includes(one)) ?? after.off.find((one) => !before.off.includes(one));
    if (what) return { what: `switch off ${what}`, path, fault: after.fault };
    const trusted = after.trusted?.find((one) => !before.trusted?.includes(one));
    if (trusted) return { what: `trust ${trusted}`, path, fault: null };
  }
  return null;
}
