import { basename, dirname } from "@std/path";
import { gitOutput } from "../../../core/base/git/run.ts";
import { ifReachable, isFixable, orRefusal, Refusal } from "../../../core/base/errors.ts";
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

type Place = Pick<Installation, "kind" | "place">;

interface Options {
  dryRun: boolean;
  /** Is told what a removal does to the user's own hooks. */
  warn(text: string): void;
  /** When set, it has to agree before a team's committed file changes. */
  mayChange?(host: HostName, path: string): Promise<boolean>;
}

/** A file that is not text may, and is then reported in its turn. */
function mayMentionUs(path: string): boolean {
  const text = orRefusal(() => ifReachable(() => readExact(path)));
  return text instanceof Refusal || Boolean(text?.includes("trimwrit"));
}

/** The settings files of a project and of the user. Of a host that was not named, only those that mention us. */
export async function settingsAround(projectDir: string, named?: HostName, scope?: Scope): Promise<Place[]> {
  const places: Place[] = [];
  for (const name of named ? [named] : HOST_NAMES) {
    const host = await hostNamed(name);
    const scopes = host.scopes.filter((each) => each === (scope ?? each));
    for (const path of new Set(withHost(host, () => scopes.map((each) => settingsFile(each, projectDir))))) {
      if (name === (named ?? "claude") || mayMentionUs(path)) {
        places.push({ kind: settingsKind(name), place: path });
      }
    }
  }
  return places;
}

/** Whether the file holds gates of the project scope, and git tracks it. */
function isTeams(path: string): boolean {
  return installedIn("project", path).handlers.some(({ launcher }) => launcher === null) &&
    Boolean(gitOutput(dirname(path), ["ls-files", "--", basename(path)]));
}

/** Takes out an installation that is no settings file, and names what went. It copes with one that is already gone. */
async function removeOther({ kind, place }: Place, dryRun: boolean): Promise<string[]> {
  if (kind !== SCHEDULE_KIND && kind !== GIT_HOOK_KIND) {
    throw new Refusal(`a newer trimwrit installed ${place} (${kind}). Uninstall with that version.`);
  }
  const removed = await (kind === SCHEDULE_KIND ? removeSchedule(dryRun) : removeHookAt(place, dryRun));
  if (!dryRun) forgetInstallation({ kind, place });
  return removed;
}

async function remove({ kind, place }: Place, names: string[] | "all", options: Options): Promise<string[]> {
  const { dryRun, warn, mayChange } = options;
  const name = HOST_NAMES.find((name) => settingsKind(name) === kind);
  if (!name) return removeOther({ kind, place }, dryRun);
  const host = await hostNamed(name);
  if (mayChange && withHost(host, () => isTeams(place)) && !await mayChange(name, place)) return [];
  return withHost(host, () => {
    const { before, after, removed } = uninstallGates(names, place, dryRun);
    const moved = before && after && noteOnMoved(before, after, place);
    if (moved) warn(moved);
    return removed;
  });
}

/** Takes gates out of each place. One that cannot be changed does not hold up the others. */
export async function uninstallFrom(places: Place[], names: string[] | "all", options: Options): Promise<Removal[]> {
  const removals: Removal[] = [];
  for (const { kind, place } of places) {
    try {
      removals.push({ kind, place, removed: await remove({ kind, place }, names, options), fault: null });
    } catch (error) {
      if (!isFixable(error)) throw error;
      removals.push({ kind, place, removed: [], fault: error.message });
    }
  }
  return removals;
}

/**
 * Takes out all that is recorded on this machine, and whatever this project's settings hold, or with `named` only that
 * host's hooks. The user's data stays.
 */
export async function uninstallEverything(projectDir: string, options: Options, named?: HostName): Promise<Removal[]> {
  const recorded = installations().filter(({ kind }) => !named || kind === settingsKind(named));
  const found = (await settingsAround(projectDir, named)).filter((one) =>
    !recorded.some(({ place }) => place === one.place)
  );
  const removals = await uninstallFrom([...recorded, ...found], "all", options);
  // What is left may still start the launcher.
  if (!options.dryRun && !named && removals.every(({ fault }) => fault === null)) removeLauncher();
  return removals;
}
