import { join } from "@std/path";
import * as v from "valibot";
import { validateJson } from "../../base/validate.ts";
import { readText } from "../../base/store/files.ts";
import { realPath } from "../../base/store/paths.ts";
import { host } from "../../host/registry.ts";

const Installed = v.object({
  plugins: v.record(v.string(), v.array(v.object({ installPath: v.string(), projectPath: v.optional(v.string()) }))),
});

/** The folder that the client installed a plugin in, for this project or for all. Null when it has not. */
export function pluginFolder(id: string, projectDir: string): string | null {
  const path = join(host.userDir(), "plugins", "installed_plugins.json");
  const copies = validateJson(Installed, readText(path) ?? '{"plugins": {}}', path).plugins[id] ?? [];
  const own = copies.find(({ projectPath }) => projectPath && realPath(projectPath) === realPath(projectDir));
  return (own ?? copies.find(({ projectPath }) => !projectPath) ?? copies[0])?.installPath ?? null;
}
