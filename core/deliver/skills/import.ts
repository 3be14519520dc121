// Takes over the skills that AutoHarness made. Of its files only each sidecar changes, and only strays move.
import { dirname, join } from "@std/path";
import * as v from "valibot";
import { Refusal } from "../../base/errors.ts";
import { git } from "../../base/git/run.ts";
import { redactFully } from "../../base/secrets.ts";
import { readText } from "../../base/store/files.ts";
import { newUid, readJsonl } from "../../base/store/jsonl.ts";
import { displayPath, statOf } from "../../base/store/paths.ts";
import { excerpt } from "../../base/text.ts";
import { moveAll, record, type SkillEvent, withSkillsLock } from "./changes.ts";
import { HISTORY_FILE, type Layer, type Layers, SIDECAR_FILE } from "./layers.ts";
import {
  folderHash,
  folderNames,
  isolated,
  isTaken,
  linkIn,
  MAX_COUNT,
  readSidecar,
  readSkillText,
  skillFiles,
  type Trouble,
  writeSidecar,
} from "./library.ts";
import { addCounts, restartProbation } from "./probation.ts";
import { expandsShell } from "./safety.ts";

/** These keys are those of `--json`. */
export interface Imported {
  name: string;
  scope: Layer["scope"];
  archived: boolean;
  edited: boolean;
  requests: number;
  uses: number;
  views: number;
  /** The subfolder's `.claude` that it leaves for the project's, or null. */
  moved_from: string | null;
}

/** A skill's folder in one of AutoHarness's states. */
interface Found {
  /** The `.claude` or config folder that it is in. */
  dir: string;
  folder: string;
  name: string;
  archived: boolean;
}

const OWN_KEYS = ["name", "description", "category"];
const WRITE_SPAN_MS = 60_000;

function requestsOf(dir: string): number {
  const path = join(dir, "autoharness", "requests");
  const text = readText(path)?.trim() || "0";
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new Refusal(`${path} holds "${excerpt(text, 20)}". Put a whole number there, or delete it to count from 0.`);
}

/** AutoHarness keeps no hash, but it adds a line of history whenever it writes a skill. */
function seemsEdited(folder: string): boolean {
  const savedAt = (path: string): number | undefined => statOf(join(folder, path))?.mtime?.getTime();
  const logged = savedAt(HISTORY_FILE) ?? Infinity;
  return skillFiles(folder).some(({ path }) => (savedAt(path) ?? 0) - logged > WRITE_SPAN_MS);
}

function foundIn(dir: string): Found[] {
  return [false, true].flatMap((archived) => {
    const parent = join(dir, "skills", archived ? ".archive" : "");
    return folderNames(parent).map((name) => ({ dir, folder: join(parent, name), name, archived }));
  });
}

/** `earlier` is what this layer has taken so far, which a dry run has not moved. */
function importOne(layer: Layer, found: Found, earlier: readonly Imported[], apply: boolean): Imported | null {
  const { dir, folder, name, archived } = found;
  const sidecar = readSidecar(folder);
  if (sidecar?.created_by !== "agent" || sidecar.trimwrit) return null;
  const { description, body, fields } = readSkillText(folder);
  const link = linkIn(folder);
  const extra = Object.keys(fields).find((key) => !OWN_KEYS.includes(key)) ??
    (expandsShell(body) ? "a shell expansion" : link && `a link (${link})`);
  if (extra) {
    throw new Refusal(`it has ${extra}, which a learned skill may not. Take that out, or keep it as your own.`);
  }
  // Before it told uses from views, AutoHarness had one count for both.
  const { calls = 0 } = sidecar;
  if (typeof calls !== "number" || !Number.isInteger(calls) || calls < 0 || calls > MAX_COUNT) {
    throw new Refusal(`${join(folder, SIDECAR_FILE)}: calls must be a whole number, up to ${MAX_COUNT}.`);
  }
  const [uses, views] = [sidecar.use + calls, sidecar.view];
  const requests = Math.max(0, requestsOf(dir) - sidecar.anchor);
  const edited = seemsEdited(folder);
  const place = join(archived ? layer.archive : layer.skills, name);
  const moved_from = dir === layer.dir ? null : displayPath(layer.rootDir, dir);
  const isFree = (): boolean =>
    !(archived ? statOf(place) : isTaken(layer, name)) &&
    !earlier.some((other) => other.name === name && other.archived === archived);
  if (moved_from && !isFree()) {
    throw new Refusal(`it is in ${moved_from}, and the project has another of that name. Rename or delete one.`);
  }
  const imported = { name, scope: layer.scope, archived, edited, requests, uses, views, moved_from };
  if (!apply) return imported;

  const history = [...readJsonl(join(folder, HISTORY_FILE), v.object({ reason: v.string() }), () => {})];
  const event = (now: SkillEvent["now"], reason = "imported from AutoHarness"): SkillEvent => (
    { skill: { name, uid, description }, now, reason: excerpt(redactFully(reason), 1000) }
  );
  const uid = newUid();
  const trimwrit = { uid, sha256: edited ? "" : folderHash(folder, name) };
  moveAll(moved_from ? [[folder, place]] : [], () => writeSidecar(place, { ...sidecar, trimwrit }));
  if (!archived) {
    restartProbation(layer, name, uid, requests);
    addCounts(layer, name, imported);
  }
  record(layer, [event("live", history[0]?.reason)]);
  if (archived) record(layer, [event("archived", "archived by AutoHarness")]);
  return imported;
}

/** Each skill keeps its age, counts and history. A second run finds nothing new. Without `apply`, it only looks. */
export async function importSkills(
  layers: Layers,
  apply: boolean,
): Promise<{ imported: Imported[]; troubles: Trouble[] }> {
  const troubles: Trouble[] = [];
  const strays = await Promise.all(layers.map(strayFolders));
  const imported = withSkillsLock(() =>
    layers.flatMap((layer, at) => {
      const taken: Imported[] = [];
      for (const found of [layer.dir, ...strays[at]!].flatMap(foundIn)) {
        const one = isolated(troubles, layer, found.name, () => importOne(layer, found, taken, apply));
        if (one) taken.push(one);
      }
      return taken;
    })
  );
  return { imported, troubles };
}

const STRAY_SIDECARS = [":(glob)*/**/.claude/skills/**/.sidecar.json", ":(exclude,glob)**/node_modules/**"];

/**
 * The `.claude` folders below a project's top that hold a sidecar, ignored ones too. Outside git there are none.
 * AutoHarness starts a state of its own in every folder where a session is opened. A project here has one.
 */
async function strayFolders({ scope, rootDir }: Layer): Promise<string[]> {
  if (scope === "global") return [];
  const { stdout } = await git(rootDir, ["ls-files", "-z", "--cached", "--others", "--", ...STRAY_SIDECARS]);
  const folders = stdout.split("\0").flatMap((path) => /^.+?\/\.claude\/skills(?=\/)/.exec(path) ?? []);
  return [...new Set(folders)].sort().map((skills) => join(rootDir, dirname(skills)));
}
