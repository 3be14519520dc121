// Defaults, then the user's file, then the project's. A later layer replaces a key whole, unless it lists
// what is protected.
import { dirname, join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { didYouMean } from "../../core/base/nearest.ts";
import { isRecord } from "../../core/host/event.ts";
import { GATES } from "../registry.ts";
import { homeDir, stateDir, userPath } from "../../core/base/store/paths.ts";
import { type Layer, readLayers, repeatedKeys } from "./config_files.ts";
import {
  defaultsOf,
  finalValue,
  FOLDERS,
  GUARDED,
  GUARDED_PATHS,
  setting,
  type Settings,
  valueFault,
} from "./settings.ts";
import type { Gate } from "./gate.ts";

type Section = Pick<Gate, "name" | "settings">;

const MODE = setting("text", "refuse", "`warn` records and shows a refusal, and lets the action through", {
  ...GUARDED,
  fault: (mode) => mode === "refuse" || mode === "warn" ? null : 'must be "refuse" or "warn"',
  limits: { enum: ["refuse", "warn"] },
});

export const TRACE: Section = {
  name: "trace",
  settings: {
    ledger: setting("text", "", "The health log. The refusal log sits beside it", GUARDED_PATHS),
    on_crash_command: setting("argv", [], "Started when a gate crashes or recovers", GUARDED),
    witness_module: setting("text", "", "Not supported", {
      fault: (path) =>
        path === "" ? null : "names a Python module, which trimwrit cannot load. Have your program read " +
          "door-refusals.jsonl, which now records took_effect; trace.ledger chooses its folder",
      limits: { const: "" },
    }),
  },
};

/** The two logs, given the values of the `trace` section. */
export function logPaths(trace: Record<string, unknown>): { health: string; refusals: string } {
  const health = trace.ledger ? userPath(homeDir(), `${trace.ledger}`) : join(stateDir(), "hook-health.jsonl");
  return { health, refusals: join(dirname(health), "door-refusals.jsonl") };
}

/** A section's values, with the default wherever a key was wrong or not trusted. */
export interface Resolved {
  values: Record<string, unknown>;
  /** The file that each key that is set comes from. */
  sources: Map<string, string>;
  /** Mistakes, each naming its file and key. */
  faults: string[];
  /** Why keys that are right were left out. */
  withheld: string[];
}

export function settingsOf(section: Section): Settings {
  return section === TRACE ? section.settings : { ...section.settings, mode: MODE };
}

/** The keys of a layer that need trust, as `section.key`. */
export function guardedKeys({ sections }: Layer): Record<string, unknown> {
  const guarded: Record<string, unknown> = {};
  for (const section of [...GATES, TRACE]) {
    const given = sections[section.name];
    if (!isRecord(given)) continue;
    for (const [key, setting] of Object.entries(settingsOf(section))) {
      // Asking for a refusal loosens nothing.
      const tightens = setting === MODE && given[key] === "refuse";
      if (setting.guarded && key in given && !tightens) guarded[`${section.name}.${key}`] = given[key];
    }
  }
  return guarded;
}

export class GateConfig {
  #trusted: boolean | undefined;

  constructor(readonly layers: readonly Layer[]) {}

  /** Why a whole file cannot be used, or null. */
  get unreadable(): string | null {
    return this.layers.find(({ fault }) => fault)?.fault ?? null;
  }

  /** The same for the user's own file. A project's could come from anyone, so it cannot take the gates down with it. */
  get fatal(): string | null {
    return this.layers.find(({ project }) => project === null)?.fault ?? null;
  }

  /** A message for each part that no gate reads: a section of no gate, or a key that is written again. */
  get strays(): string[] {
    const known = [...GATES, TRACE].map(({ name }) => name);
    return this.layers.flatMap((layer) =>
      [
        ...Object.keys(layer.sections).filter((name) => !known.includes(name) && name !== "$schema")
          .map((name) => `there is no gate "${name}", so that section does nothing.${didYouMean(name, known)}`),
        ...repeatedKeys(layer).map((name) => `"${name}" is written twice, and the last replaces the first. Join them.`),
      ].map((message) => `${layer.path}: ${message}`)
    );
  }

  async resolve(section: Section): Promise<Resolved> {
    const settings = settingsOf(section);
    const resolved: Resolved = { values: defaultsOf({ settings }), sources: new Map(), faults: [], withheld: [] };
    const folders: Record<string, string> = {};
    const take = (key: string, value: unknown, { path, project }: Layer): void => {
      const [setting, earlier] = [settings[key]!, resolved.values[key]];
      const final = finalValue(setting, value, project);
      resolved.values[key] = setting.protects ? [...new Set([earlier, final].flat())] : final;
      resolved.sources.set(key, path);
      if (project !== null) Object.assign(resolved.values, { [FOLDERS]: Object.assign(folders, { [key]: project }) });
    };
    // The kit's own gate is no section, so nothing can loosen it.
    for (const layer of section.name === "own-files" ? [] : this.layers) {
      const given = layer.sections[section.name] ?? {};
      const faultsBefore = resolved.faults.length;
      if (!isRecord(given)) resolved.faults.push(`${layer.path}: ${section.name} must be an object`);
      for (const [key, value] of Object.entries(isRecord(given) ? given : {})) {
        const name = `${section.name}.${key}`;
        const setting = Object.hasOwn(settings, key) ? settings[key] : undefined;
        const fault = setting
          ? await valueFault(setting, value)
          : `is not a setting.${didYouMean(key, Object.keys(settings))}`;
        if (fault) resolved.faults.push(`${layer.path}: ${name} ${fault}`);
        else if (setting!.guarded && await this.#lacksTrust(name, layer)) {
          resolved.withheld.push(`${layer.path}: ${name} is ignored until you run trimwrit trust in ${layer.project}`);
        } else take(key, value, layer);
      }
      for (const key of Object.keys(settings).filter((key) => settings[key]!.protects)) {
        const hasMistake = layer.fault || resolved.faults.length > faultsBefore || this.strays.length > 0;
        const meant = hasMistake ? (await import("./config_salvage.ts")).listedUnder(key, layer.text) : [];
        if (meant.length > 0) take(key, meant, layer);
      }
    }
    return resolved;
  }

  /** The section's values. Refuses a config with any mistake in it. */
  async of(section: Section): Promise<Record<string, unknown>> {
    const { values, faults: [fault = this.unreadable] } = await this.resolve(section);
    if (fault) throw new Refusal(fault);
    return values;
  }

  async #lacksTrust(name: string, layer: Layer): Promise<boolean> {
    if (layer.project === null) return false;
    const guarded = guardedKeys(layer);
    if (!(name in guarded)) return false;
    const { isConfigTrusted } = await import("./config_trust.ts");
    return !(this.#trusted ??= isConfigTrusted(layer.project, guarded));
  }
}

export async function readConfig(projectDir: string, cwd: string): Promise<GateConfig> {
  return new GateConfig(await readLayers(projectDir, cwd));
}
