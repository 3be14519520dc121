import { join } from "@std/path";
import { sha256 } from "../../../base/hash.ts";
import { readText, writeAtomic } from "../../../base/store/files.ts";
import { entriesOf } from "../../../base/store/folders.ts";
import { excerpt } from "../../../base/text.ts";
import { copyFolder, rulesOf, withSkillsLock } from "../changes.ts";
import type { Intent } from "../intent.ts";
import type { Layers } from "../layers.ts";
import { liveSkills, type Skill } from "../library.ts";
import { type IntentResult, promote } from "../promoter.ts";
import { askForIntents, type Job, NO_CALL, type Report } from "./ask.ts";
import { curationPrompt, libraryText } from "./prompts.ts";

interface Curation extends Report {
  /** The folder that holds the skills as they were. Null when no merge was tried. */
  snapshot: string | null;
}

function candidates(layers: Layers): Skill[] {
  return layers.flatMap((layer) => {
    const rules = rulesOf(layer);
    return liveSkills([layer]).filter(({ edited, uid }) => !edited && rules.get(uid)?.status !== "pinned");
  });
}

function digest(skills: readonly Skill[]): string {
  return sha256(JSON.stringify(skills.map(({ name, description, body }) => [name, description, body])));
}

function digestPath([layer]: Layers): string {
  return join(layer.state, "curated");
}

/** Whether the model has already seen just these skills, and so has nothing new to fold. */
export function isCurated(layers: Layers): boolean {
  return readText(digestPath(layers)) === digest(candidates(layers));
}

function refused({ action, name }: Intent, detail: string): IntentResult {
  return { action, name: excerpt(name, 64), ok: false, findings: [{ check: "shape", detail }] };
}

/** Folds near-duplicates among the learned skills, in at most one call. */
export async function curate(job: Job): Promise<Curation> {
  const { layers, limits } = job;
  const skills = candidates(layers);
  if (skills.length < 2) return { ...NO_CALL, snapshot: null };
  const library = libraryText(skills);
  const { report, intents } = await askForIntents(job, curationPrompt(library, limits));
  if (report.outcome !== "answered") return { ...report, snapshot: null };
  return withSkillsLock(() => {
    // A merged body that was written from older words would undo a lesson that was stored during the call.
    if (digest(candidates(layers)) !== digest(skills)) {
      const verdicts = intents.map((intent) => refused(intent, "the skills changed while the model was reading them"));
      return { ...report, verdicts, snapshot: null };
    }
    const merges = intents.filter(({ action }) => action === "merge");
    const folder = merges.length === 0 ? null : snapshot(layers, limits.snapshots);
    const verdicts = [
      ...promote(layers, merges, [{ text: library, session: "" }], limits),
      ...intents.filter(({ action }) => action !== "merge").map((intent) => refused(intent, "a curation only merges")),
    ];
    writeAtomic(digestPath(layers), digest(candidates(layers)));
    return { ...report, verdicts, snapshot: folder };
  });
}

/**
 * Copies the live learned skills to `<scope>/<name>` in a new private folder, and returns that folder. Only the newest
 * `keep` stay. A merge rewrites the skill that stays, and this is the way back to its old words.
 */
export function snapshot(layers: Layers, keep: number): string {
  return withSkillsLock(() => {
    const parent = join(layers[0].state, "snapshots");
    const earlier = (entriesOf(parent) ?? []).map(({ name }) => name).filter((name) => /^\d+$/.test(name));
    const folder = join(parent, String(Number(earlier.at(-1) ?? 0) + 1).padStart(6, "0"));
    Deno.mkdirSync(folder, { recursive: true });
    // No merge touches an edited skill, and a person may keep a key in one.
    for (const skill of liveSkills(layers).filter(({ edited }) => !edited)) {
      copyFolder(skill.folder, join(folder, skill.layer.scope, skill.name));
    }
    for (const name of earlier.reverse().slice(keep - 1)) Deno.removeSync(join(parent, name), { recursive: true });
    return folder;
  });
}
