// Every skill that is installed, whoever wrote it, with what it costs and how much it is used. Nothing here writes.
import { sumOf } from "@std/collections/sum-of";
import { basename, join } from "@std/path";
import { entriesOf, kindOf } from "../../base/store/folders.ts";
import { compareText } from "../../base/text.ts";
import { installedPlugins, skillPlaces } from "../../host/claude/harness/plugins.ts";
import { listingTokens } from "../../host/tokens.ts";
import type { Usage } from "../../mine/reports/usage.ts";
import { type Layer, type Layers, SKILL_FILE } from "./layers.ts";
import { isolated, readSidecar, readSkillText, type Trouble } from "./library.ts";

/** These keys are those of `--json`. */
export interface Installed {
  /** As it is typed after the slash. */
  name: string;
  scope: Layer["scope"] | "plugin";
  source: "hand-written" | "learned" | "autoharness" | "marketplace";
  /** `manual` is a skill that only the user can invoke. Only a `live` one is described to the model. */
  status: "live" | "manual" | "disabled" | "archived";
  folder: string;
  description: string;
  /** An estimate of what its name and description add to each request. */
  tokens: number;
  uses: number;
  last_used: string | null;
}

type Place = Pick<Installed, "scope" | "source" | "status" | "folder"> & { prefix: string };

function skillsIn(parent: string): string[] {
  return (entriesOf(parent) ?? []).filter(({ name }) => !name.startsWith(".")).map(({ name }) => join(parent, name))
    .filter(isSkillFolder);
}

function isSkillFolder(folder: string): boolean {
  return kindOf(join(folder, SKILL_FILE)) === "file";
}

function layerPlaces(layer: Layer, archived: boolean, troubles: Trouble[]): Place[] {
  return skillsIn(archived ? layer.archive : layer.skills).map((folder) => {
    const sidecar = isolated(troubles, layer, basename(folder), () => readSidecar(folder));
    const source = sidecar?.created_by !== "agent" ? "hand-written" : sidecar.trimwrit ? "learned" : "autoharness";
    return { scope: layer.scope, source, status: archived ? "archived" : "live", folder, prefix: "" };
  });
}

function pluginPlaces([layer]: Layers, troubles: Trouble[]): Place[] {
  const plugins = isolated(troubles, layer, "plugins", () => installedPlugins(layer.rootDir)) ?? [];
  return plugins.flatMap((plugin) => {
    const { prefix = "", folders = [] } = isolated(troubles, layer, plugin.id, () => skillPlaces(plugin)) ?? {};
    const found = new Set(folders.flatMap((folder) => isSkillFolder(folder) ? folder : skillsIn(folder)));
    const status = plugin.enabled ? "live" : "disabled";
    return [...found].map((folder): Place => ({ scope: "plugin", source: "marketplace", status, folder, prefix }));
  });
}

/** The least used come first, and among those the dearest. With `archived`, the skills of the archives instead. */
export function installedSkills(
  layers: Layers,
  usage: Usage,
  archived: boolean,
): { skills: Installed[]; troubles: Trouble[] } {
  const troubles: Trouble[] = [];
  const used = new Map(usage.skills.map((use) => [use.name, use]));
  const places = [
    ...layers.flatMap((layer) => layerPlaces(layer, archived, troubles)),
    ...archived ? [] : pluginPlaces(layers, troubles),
  ];
  const skills = places.map(({ prefix, ...place }): Installed => {
    const name = prefix + basename(place.folder);
    const { fields = {}, body = "" } = isolated(troubles, layers[0], name, () => readSkillText(place.folder)) ?? {};
    const description = [fields.description ?? body.split("\n", 1)[0], fields.when_to_use].filter(Boolean).join(" - ");
    const isManual = place.status === "live" && String(fields["disable-model-invocation"]).toLowerCase() === "true";
    const status = isManual ? "manual" : place.status;
    const tokens = status === "live" ? listingTokens(name, description) : 0;
    const names = new Set([name, typeof fields.name === "string" ? prefix + fields.name : name]);
    const uses = [...names].flatMap((name) => used.get(name) ?? []);
    const last_used = uses.map(({ last }) => last).sort().at(-1) ?? null;
    return { name, ...place, status, description, tokens, uses: sumOf(uses, (use) => use.uses), last_used };
  });
  skills.sort((a, b) => a.uses - b.uses || b.tokens - a.tokens || compareText(a.name, b.name));
  return { skills, troubles };
}
