import { projectOf } from "../../core/base/git/project.ts";
import type { Trustable } from "../../core/base/trust.ts";
import { GATES } from "../registry.ts";
import { guardedKeys, readConfig } from "./config.ts";
import { configTrustable, trustFolder } from "./config_trust.ts";

/** What the gates would run or be loosened by in a project, with the folder that trust is given for. */
export async function gateTrustables(projectDir: string): Promise<{ dir: string; items: Trustable[] }[]> {
  const { layers } = await readConfig(projectDir, projectDir);
  const configs = layers.filter((layer) => layer.project !== null && Object.keys(guardedKeys(layer)).length > 0)
    .map((layer) => ({ dir: trustFolder(layer.project!), items: [configTrustable(guardedKeys(layer))] }));
  const { dir } = projectOf(projectDir);
  const files = await Promise.all(GATES.map((gate) => gate.trustables?.(dir) ?? []));
  return [...configs, { dir, items: files.flat() }];
}
