import { isFixable, Refusal } from "../../../core/base/errors.ts";
import { removeLauncher } from "../../../core/base/install/launcher.ts";
import { forgetInstallation, type Installation, installations } from "../../../core/base/install/record.ts";
import { GIT_HOOK_KIND, removeHookAt } from "../../../core/work/memory/decisions/hook.ts";
import { removeSchedule, SCHEDULE_KIND } from "../../../core/upkeep/schedule/schedule.ts";
import { SETTINGS_KIND, uninstallGates } from "./install.ts";
import { settingsFile } from "../../../core/host/installer.ts";
import { SCOPES } from "../../../core/host/settings.ts";

/** What was taken out of one place, or in a dry run would be. */
export interface Removal {
  kind: string;
  place: string;
  removed: string[];
  /** Why the place was left as it is, or null. */
  fault: string | null;
}

/** Takes one installation out, and names what went. It copes with one that is already gone. */
type Remover = (item: Installation, dryRun: boolean) => string[] | Promise<string[]>;

/** One line for each kind in the record of installations. */
const REMOVERS: Record<string, Remover> = {
  [SETTINGS_KIND]: ({ place }, dryRun) => uninstallGates("all", place, dryRun).removed,
  [SCHEDULE_KIND]: (_, dryRun) => removeSchedule(dryRun),
  [GIT_HOOK_KIND]: ({ place }, dryRun) => removeHookAt(place, dryRun),
};

/** One place that cannot be changed does not hold up the others. */
async function attempt(kind: string, place: string, work: () => string[] | Promise<string[]>): Promise<Removal> {
  try {
    return { kind, place, removed: await work(), fault: null };
  } catch (error) {
    if (!isFixable(error)) throw error;
    return { kind, place, removed: [], fault: error.message };
  }
}

/** Takes gates out of each of these settings files. */
export function uninstallFrom(
  paths: readonly string[],
  names: readonly string[] | "all",
  dryRun: boolean,
): Promise<Removal[]> {
  return Promise.all(
    [...new Set(paths)].map((path) => attempt(SETTINGS_KIND, path, () => uninstallGates(names, path, dryRun).removed)),
  );
}

/** Takes out all that is recorded on this machine, and whatever this project's settings hold. The user's data stays. */
export async function uninstallEverything(projectDir: string, dryRun: boolean): Promise<Removal[]> {
  const recorded = installations();
  const removals: Removal[] = [];
  for (const item of recorded) {
    removals.push(
      await attempt(item.kind, item.place, async () => {
        if (!Object.hasOwn(REMOVERS, item.kind)) {
          throw new Refusal(`a newer trimwrit installed ${item.place} (${item.kind}). Uninstall with that version.`);
        }
        const removed = await REMOVERS[item.kind]!(item, dryRun);
        if (!dryRun) forgetInstallation(item);
        return removed;
      }),
    );
  }
  const unrecorded = SCOPES.map((scope) => settingsFile(scope, projectDir))
    .filter((path) => !recorded.some(({ place }) => place === path));
  removals.push(...await uninstallFrom(unrecorded, "all", dryRun));
  // What is left may still start the launcher.
  if (!dryRun && removals.every(({ fault }) => fault === null)) removeLauncher();
  return removals;
}
