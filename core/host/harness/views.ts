// What each of several hosts loads in one folder, and so where a rule reaches them all.
import { dirname } from "@std/path";
import { displayPath, realPath, userPath } from "../../base/store/paths.ts";
import { EVERY_HOST, hostsInUse } from "../all_hosts.ts";
import type { Host } from "../host.ts";
import { host, ownUserDir, withHost } from "../registry.ts";
import { harnessAt, mainRuleFile } from "./harness.ts";
import type { Harness, HarnessOptions, LoadedPiece } from "./piece.ts";

export interface View {
  host: Host;
  harness: Harness;
}

export function viewsOf(hosts: readonly Host[], dir: string, options?: HarnessOptions): View[] {
  return hosts.map((host) => ({ host, harness: withHost(host, () => harnessAt(dir, options)) }));
}

/** Those of the hosts in use other than the current one. */
export function otherViews(dir: string): View[] {
  return viewsOf(hostsInUse(dir).filter(({ name }) => name !== host.name), dir);
}

/** For a folder where the current host has no rule file: names another that has one, or null. */
export function otherHostAdvice(dir: string): string | null {
  const others = EVERY_HOST.filter(({ name }) => name !== host.name);
  const { host: other, harness } = leadingView(viewsOf(others, dir, { subfolders: false }));
  const [file] = harness.ruleFiles.atStart;
  return file ? `${other.title} loads ${file}: pass --host ${other.name}.` : null;
}

/** The view that a report leads with: the first whose host has a rule file of the project. */
export function leadingView(views: readonly View[]): View {
  return views.find(({ harness }) => harness.ruleFiles.atStart.length > 0) ?? views[0]!;
}

/** The file as the host loads it under any name, at the start or with work in its folder. */
export function loadedAs({ harness: { pieces, others } }: View, path: string): LoadedPiece | undefined {
  const real = realPath(path);
  return [...pieces, ...others].find((piece) => !piece.hidden && realPath(piece.path) === real);
}

/** Whether words at the end of the file would arrive. The file may be empty, or not there yet. */
function readsEndOf(view: View, path: string): boolean {
  const piece = loadedAs(view, path);
  if (piece) return piece.cutAt === undefined;
  const { dir } = view.harness;
  const own = withHost(view.host, () => mainRuleFile(dir, displayPath(dir, realPath(path))));
  return [dir, view.host.userDir()].some((folder) => realPath(userPath(folder, own)) === realPath(path));
}

/** Whether some host would send this file's comments to the model. In use or not, so that a team writes alike. */
export function areCommentsSent(dir: string, path: string): boolean {
  const senders = EVERY_HOST.filter(({ sendsComments }) => sendsComments);
  return [...new Set([dir, dirname(path)])].flatMap((folder) => viewsOf(senders, folder, { subfolders: false }))
    .some((view) => loadedAs(view, path) || readsEndOf(view, path));
}

/** Of the global files of the hosts in use, the one that most of them load. */
function sharedGlobalFile(dir: string): string {
  const views = hostsInUse(dir).flatMap((host) => viewsOf([host], host.userDir(), { subfolders: false }));
  const names = views.map(({ host }) => {
    const name = withHost(host, () => mainRuleFile(host.userDir()));
    return host.userDir() === ownUserDir() ? name : displayPath(dir, userPath(host.userDir(), name));
  });
  return mostRead(views, dir, names);
}

function mostRead(views: readonly View[], dir: string, names: readonly string[]): string {
  const readers = (name: string): number => views.filter((view) => readsEndOf(view, userPath(dir, name))).length;
  return names.toSorted((a, b) => readers(b) - readers(a))[0]!;
}

/** The file for a root's new rules: of the main files of the hosts in use, the one that most of them load. */
export function sharedRuleFile(dir: string): string {
  if (realPath(dir) === realPath(ownUserDir())) return sharedGlobalFile(dir);
  const views = viewsOf(hostsInUse(dir), dir, { subfolders: false });
  const names = [leadingView(views), ...views].map(({ host }) => withHost(host, () => mainRuleFile(dir)));
  return mostRead(views, dir, names);
}

/**
 * A sentence for each host in use at `dir` that will not see a rule at the end of this file, and how to change that.
 * There is none for a user of Claude Code alone.
 */
export function whoWillNotSee(dir: string, path: string): string[] {
  const hosts = hostsInUse(dir);
  if (hosts.every(({ name }) => name === "claude")) return [];
  const name = displayPath(realPath(dir), realPath(path));
  return viewsOf(hosts, dir).filter((view) => !readsEndOf(view, path)).map((view) => {
    const cut = loadedAs(view, path)?.cutAt;
    const why = cut ? `it stops reading ${name} at line ${cut}` : `it does not load ${name}`;
    return `${view.host.title} will not see this rule: ${why}. trimwrit lint --host ${view.host.name} lists what it loads.`;
  });
}
