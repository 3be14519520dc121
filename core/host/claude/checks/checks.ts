import type { HostFinding, InstructionFile, SettingsReview } from "../../harness/faults.ts";
import { textOrNote, type Unreadable } from "../../harness/piece.ts";
import { settingsFile } from "../settings.ts";
import { faultyHooks } from "./hooks.ts";
import { ignoredScopes, neverLoaded } from "./loading.ts";
import { deadPermissions } from "./permissions.ts";
import { readSettingsFiles } from "./settings.ts";

export function loadingFaults(dir: string, files: readonly InstructionFile[]): HostFinding[] {
  return [...neverLoaded(dir, files), ...ignoredScopes(files)];
}

export function reviewSettings(dir: string, ci: boolean): SettingsReview {
  const unreadable: Unreadable[] = [];
  const { files, broken } = readSettingsFiles(dir, unreadable);
  return {
    findings: [...faultyHooks(files, dir, ci), ...deadPermissions(files, dir), ...broken],
    unreadable,
    restrictsLoading: files.some(({ claudeMdExcludes, permissions: { deny, ask } }) =>
      claudeMdExcludes.length > 0 || [...deny, ...ask].some((rule) => rule === "Skill" || rule === "Skill(*)")
    ),
    namesPlugins: textOrNote(settingsFile("project", dir), [])?.includes("enabledPlugins") ?? false,
  };
}
