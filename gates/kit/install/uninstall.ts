import { basename, dirname } from "@std/path";
import { gitOutput } from "../../../core/base/git/run.ts";
import { ifReachable, isFixable, Refusal } from "../../../core/base/errors.ts";
import { removeLauncher } from "../../../core/base/install/launcher.ts";
import { forgetInstallation, type Installation, installations } from "../../../core/base/install/record.ts";
import { GIT_HOOK_KIND, removeHookAt } from "../../../core/work/memory/decisions/hook.ts";
import { removeSchedule, SCHEDULE_KIND } from "../../../core/upkeep/schedule/schedule.ts";
import { installedIn, settingsKind, uninstallGates } from "./install.ts";
import { noteOnMoved, settingsFile } from "../../../core/host/installer.ts";
import type { Scope } from "../../../core/host/settings.ts";
import type { HostName } from "../../../core/host/host.ts";
import { HOST_NAMES, hostNamed, withHost } from "../../../core/host/registry.ts";
import { readExact } from "../../../core/base/store/files.ts";

/** What was taken out of one place, or in a dry run would be. */
export interface Removal {
  kind: string;
  place: string;
  removed: string[];
  /** Why the place was left as it is, or null. */
  fault: string | null;
}

/** One place that cannot be changed does not hold up the others. */
async function removal(kind: string, place: string, work: () => string[] | Promise<string[]>): Promise<Removal> {
  try {
    return { kind, place, removed: await work(), fault: null };
  } catch (error) {
    if (!isFixable(error)) throw error;
    return { kind, place, removed: [], fault: error.message };
  }
}

/** A settings file, and the host whose it is. */
export interface Place {
  host: HostName;
  path: string;
}

/** What a removal may be told to do. `warn` hears of what it does to the user's own hooks. */
interface Options {
  dryRun: boolean;
  warn(text: string): void;
}

/** The settings files of a project and of the user. Of a host that was not named, only those that mention us. */
export async function settingsAround(projectDir: string, named?: HostName, scope?: Scope): Promise<Place[]> {
  const places: Place[] = [];
  for (const name of named ? [named] : HOST_NAMES) {
    const host = await hostNamed(name);
    const scopes = host.scopes.filter((each) => each === (scope ?? each));
    for (const path of new Set(withHost(host, () => scopes.map((each) => settingsFile(each, projectDir))))) {
      if (name === (named ?? "claude") || ifReachable(() => readExact(path))?.includes("trimwrit")) {
        places.push({ host: name, path });
      }
    }
  }
  return places;
}

async function takeOut({ host, path }: Place, names: readonly string[] | "all", options: Options): Promise<string[]> {
  return withHost(await hostNamed(host), () => {
    const { before, after, removed } = uninstallGates(names, path, options.dryRun);
    const moved = before && after && noteOnMoved(before, after, path);
    if (moved) options.warn(moved);
    return removed;
  });
}

/** Takes gates out of each of these settings files. */
export async function uninstallFrom(
  places: readonly Place[],
  names: readonly string[] | "all",
  options: Options,
): Promise<Removal[]> {
  const removals: Removal[] = [];
  for (const place of places) {
    removals.push(await removal(settingsKind(place.host), place.path, () => takeOut(place, names, options)));
  }
  return removals;
}

/** Whether the file holds gates of the project scope, and git tracks it. */
async function isTeams({ host, path }: Place): Promise<boolean> {
  const { handlers } = withHost(await hostNamed(host), () => installedIn("project", path));
  return handlers.some(({ launcher }) => launcher === null) &&
    Boolean(gitOutput(dirname(path), ["ls-files", "--", basename(path)]));
}

/** Takes out an installation that is no settings file, and names what went. It copes with one that is already gone. */
function removeOther({ kind, place }: Installation, dryRun: boolean): string[] | Promise<string[]> {
  if (kind === SCHEDULE_KIND) return removeSchedule(dryRun);
  if (kind === GIT_HOOK_KIND) return removeHookAt(place, dryRun);
  throw new Refusal(`a newer trimwrit installed ${place} (${kind}). Uninstall with that version.`);
}

/**
 * Takes out all that is recorded on this machine, and whatever this project's settings hold, or with `named` only that
 * host's hooks. The user's data stays, and so does a team's file unless `mayChange` agrees.
 */
export async function uninstallEverything(
  projectDir: string,
  options: Options & { mayChange(teams: Place): Promise<boolean> },
  named?: HostName,
): Promise<Removal[]> {
  const { dryRun } = options;
  const remove = async (item: Installation): Promise<string[]> => {
    const host = HOST_NAMES.find((name) => settingsKind(name) === item.kind);
    const place = host && { host, path: item.place };
    if (place && await isTeams(place) && !await options.mayChange(place)) return [];
    const removed = await (place ? takeOut(place, "all", options) : removeOther(item, dryRun));
    if (!dryRun) forgetInstallation(item);
    return removed;
  };
  const removals: Removal[] = [];
  const recorded = installations().filter(({ kind }) => !named || kind === settingsKind(named));
  for (const item of recorded) removals.push(await removal(item.kind, item.place, () => remove(item)));
  for (const { host, path } of await settingsAround(projectDir, named)) {
    if (recorded.some(({ place }) => place === path)) continue;
    const item = { kind: settingsKind(host), place: path, details: {} };
    removals.push(await removal(item.kind, path, () => remove(item)));
  }
  // What is left may still start the launcher.
  if (!dryRun && !named && removals.every(({ fault }) => fault === null)) removeLauncher();
  return removals;
}
