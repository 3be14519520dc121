// Carries out a checked plan. Each folder is built aside and then moved in, so a failure leaves the skills as they were.
import { join } from "@std/path";
import { sha256 } from "../../base/hash.ts";
import { oneLine } from "../../base/text.ts";
import { utcStamp } from "../../base/time.ts";
import { formatDocument } from "../../base/front_matter.ts";
import { withoutSecrets } from "../../base/store/committed.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import { appendJsonl, newUid } from "../../base/store/jsonl.ts";
import { type Draft, isCarriedPath } from "./content.ts";
import { countsPath, raise, requestsPath, total } from "./counters.ts";
import { archiveMoves, copyFolder, type Move, moveAll } from "./folders.ts";
import type { Intent } from "./intent.ts";
import { HISTORY_FILE, SKILL_FILE } from "./layers.ts";
import type { Skill } from "./library.ts";
import type { Plan } from "./plan.ts";
import { type Happened, record } from "./record.ts";
import { folderHash, skillFiles, writeSidecar } from "./sidecar.ts";
import { resetCounts, startProbation } from "./probation.ts";

function writeDraft(folder: string, { name, description, category, body, files }: Draft): void {
  for (const { path } of skillFiles(folder)) {
    if (isCarriedPath(path) && !files.has(path)) Deno.removeSync(join(folder, path));
  }
  for (const [path, text] of files) {
    if (readText(join(folder, path)) !== text) writeAtomic(join(folder, path), text);
  }
  writeAtomic(join(folder, SKILL_FILE), formatDocument({ name, description, category }, body));
}

function writeHistory(folder: string, line: object, quote: string): void {
  const evidence = `references/evidence-${sha256(quote).slice(0, 8)}.md`;
  writeAtomic(join(folder, evidence), `${quote}\n`);
  appendJsonl(join(folder, HISTORY_FILE), [{ ...line, evidence, at: utcStamp() }]);
}

function seal(
  folder: string,
  { layer, name, uid }: Pick<Skill, "layer" | "name" | "uid">,
  old: Skill | null,
  patches: number,
): void {
  writeSidecar(folder, {
    created_by: "agent",
    verification: null,
    ...old?.sidecar,
    use: old?.uses ?? 0,
    view: old?.views ?? 0,
    patch: (old?.sidecar.patch ?? 0) + patches,
    anchor: Math.max(0, old?.anchor ?? total(requestsPath(layer))),
    trimwrit: { uid, sha256: folderHash(folder, name) },
  });
}

export function writeSkills({ writes, archives }: Plan, intent: Intent, session: string): void {
  const check = (text: string): string => withoutSecrets((writes[0]?.draft ?? archives[0])?.layer.skills ?? ".", text);
  const reason = oneLine(check(intent.reason));
  const absorbedInto = intent.action === "merge" ? intent.name : undefined;
  const steps = [
    ...writes.map(({ draft, old }) => ({ skill: { ...draft, uid: old?.uid ?? newUid() }, draft, old })),
    ...archives.map((old) => ({ skill: old, draft: null, old })),
  ];
  const scratchFolders: string[] = [];
  const moves: Move[] = [];
  try {
    for (const { skill: { layer, name, uid }, draft, old } of steps) {
      // On the same disk as the skill, and one level deeper than the client looks.
      Deno.mkdirSync(layer.skills, { recursive: true });
      const scratch = Deno.makeTempDirSync({ dir: layer.skills, prefix: ".trimwrit-" });
      scratchFolders.push(scratch);
      const [fresh, live] = [join(scratch, "new"), join(layer.skills, name)];
      old ? copyFolder(live, fresh) : Deno.mkdirSync(fresh);
      if (draft) writeDraft(fresh, draft);
      const line = draft ? { action: old ? "update" : "create" } : { action: "delete", absorbed_into: absorbedInto };
      writeHistory(fresh, { ...line, reason, session }, check(intent.evidence));
      seal(fresh, { layer, name, uid }, old, draft && old ? 1 : 0);
      if (old) moves.push([live, join(scratch, "old")]);
      moves.push([fresh, live], ...draft ? [] : archiveMoves(layer, name));
    }
    moveAll(moves, () => {
      for (const [layer, own] of Map.groupBy(steps, ({ skill }) => skill.layer)) {
        const gone = absorbedInto ? `merged into ${absorbedInto}: ${reason}` : reason;
        const events = own.map(({ skill, draft }): Happened =>
          draft ? { skill, now: "live", reason } : { skill, now: "archived", reason: gone }
        );
        record(layer, events);
      }
    });
  } finally {
    for (const scratch of scratchFolders) Deno.removeSync(scratch, { recursive: true });
  }
  for (const { skill: { layer, name, uid }, draft, old } of steps) {
    if (!draft || !old) resetCounts(layer, name);
    if (!old) startProbation(layer, name, uid);
  }
  // Or a skill in daily use could be folded into an idle one, and be archived with it.
  for (const { uses, views } of absorbedInto ? archives : []) {
    raise(countsPath(steps[0]!.skill.layer, intent.name, "uses"), uses);
    raise(countsPath(steps[0]!.skill.layer, intent.name, "views"), views);
  }
}
