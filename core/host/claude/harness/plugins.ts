// The installed plugins, and where they keep their skills.
import { join, resolve } from "@std/path";
import * as v from "valibot";
import { projectOf } from "../../../base/git/project.ts";
import { readText } from "../../../base/store/files.ts";
import { realPath } from "../../../base/store/paths.ts";
import { validateJson } from "../../../base/validate.ts";
import { isRecord } from "../../event.ts";
import { claudeConfigDir } from "../environment.ts";
import { settingsPaths, valuesIn } from "../settings.ts";

const Install = v.object({ installPath: v.string(), projectPath: v.optional(v.string()) });
const Installed = v.object({ plugins: v.optional(v.record(v.string(), v.union([v.array(Install), Install])), {}) });
const Manifest = v.object({
  name: v.optional(v.string()),
  skills: v.optional(v.union([v.string(), v.array(v.string())]), []),
});

interface Plugin {
  /** `name@marketplace` */
  id: string;
  dir: string;
  enabled: boolean;
}

function readJson<S extends v.GenericSchema>(schema: S, path: string): v.InferOutput<S> {
  return validateJson(schema, readText(path) ?? "{}", path);
}

function installsByPlugin(): Map<string, v.InferOutput<typeof Install>[]> {
  const { plugins } = readJson(Installed, join(claudeConfigDir(), "plugins", "installed_plugins.json"));
  return new Map(Object.entries(plugins).map(([id, installs]) => [id, [installs].flat()]));
}

/** The folder that the client installed a plugin in, for this project or for all. Null when it has not. */
export function pluginFolder(id: string, projectDir: string): string | null {
  const copies = installsByPlugin().get(id) ?? [];
  const own = copies.find(({ projectPath }) => projectPath && realPath(projectPath) === realPath(projectDir));
  return (own ?? copies.find(({ projectPath }) => !projectPath) ?? copies[0])?.installPath ?? null;
}

/** The plugins installed for the user, or for the project at `dir`. */
export function installedPlugins(dir: string): Plugin[] {
  const switches = settingsPaths(dir).map((path) => valuesIn(path).enabledPlugins).filter(isRecord);
  const enabled: Record<string, unknown> = Object.assign({}, ...switches);
  const here = projectOf(dir).id;
  return [...installsByPlugin()].flatMap(([id, installs]) => {
    const install = installs.findLast(({ projectPath }) => !projectPath || projectOf(projectPath).id === here);
    return install ? { id, dir: install.installPath, enabled: Boolean(enabled[id]) } : [];
  });
}

/** What its skills' names start with, and the folders that are a skill or hold some. */
export function skillPlaces({ id, dir }: Plugin): { prefix: string; folders: string[] } {
  const { name, skills } = readJson(Manifest, join(dir, ".claude-plugin", "plugin.json"));
  return {
    prefix: `${name ?? id.split("@")[0]}:`,
    folders: ["skills", skills].flat().map((path) => resolve(dir, path)),
  };
}
