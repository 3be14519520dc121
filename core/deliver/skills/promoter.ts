// The only way from a model's proposal to a skill on disk.
import { join } from "@std/path";
import { unlessFixable } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { withoutSecrets } from "../../base/store/committed.ts";
import { readText, writeAtomic } from "../../base/store/files.ts";
import { appendJsonl } from "../../base/store/jsonl.ts";
import { excerpt, oneLine } from "../../base/text.ts";
import { utcStamp } from "../../base/time.ts";
import { comparable, indexOfUnnegated } from "../../base/verbatim.ts";
import { formatDocument } from "../../base/front_matter.ts";
import { archiveMoves, copyFolder, type Move, moveAll, record, type SkillEvent, withSkillsLock } from "./changes.ts";
import { type Draft, isCarriedPath, type Rejection, Rejections } from "./content.ts";
import { requestsPath, total } from "./counters.ts";
import type { Intent } from "./intent.ts";
import { HISTORY_FILE, type Layers, SKILL_FILE } from "./layers.ts";
import { folderHash, skillFiles, writeSidecar } from "./library.ts";
import type { Limits } from "./limits.ts";
import { leaveNote } from "./note.ts";
import { type Change, planChanges } from "./plan.ts";
import { addCounts, resetCounts, restartProbation } from "./probation.ts";

/** What the model was shown, in which a proposal's evidence must be verbatim. */
interface Source {
  text: string;
  session: string;
}

/** `ok` when the change was made, which is when there are no findings. */
export interface IntentResult {
  action: Intent["action"];
  name: string;
  ok: boolean;
  findings: Rejection[];
}

const MAX_REASON = 1000;
const MAX_EVIDENCE = 4000;
const MIN_WORDS = 3;

/**
 * What is wrong with a quote of a `comparable` text, or null. Letter case counts, and white space does not.
 * Unlike a mined rule's quote, it may be a tool's output.
 */
function evidenceFault(text: string, given: string): string | null {
  if (given.length > MAX_EVIDENCE) return "the evidence is over 4,000 characters";
  const quote = comparable(given);
  const parts = new Intl.Segmenter("en", { granularity: "word" }).segment(quote.replace(/\[redacted[^\]]*\]/gi, ""));
  if ([...parts].filter(({ isWordLike }) => isWordLike).length < MIN_WORDS) return "the evidence is under 3 words";
  if (!text.includes(quote)) return "the evidence is not verbatim in the transcript";
  return indexOfUnnegated(text, quote) === -1 ? "the evidence leaves out the negation in front of it" : null;
}

function writeDraft(folder: string, { name, description, category, body, files }: Draft): void {
  for (const { path } of skillFiles(folder)) {
    if (isCarriedPath(path) && !files.has(path)) Deno.removeSync(join(folder, path));
  }
  for (const [path, text] of files) {
    if (readText(join(folder, path)) !== text) writeAtomic(join(folder, path), text);
  }
  writeAtomic(join(folder, SKILL_FILE), formatDocument({ name, description, category }, body));
}

/** Makes the skill as the change leaves it in a new folder, with a line of history that cites the quote. */
function buildFolder(folder: string, { layer, name, uid, old, draft }: Change, line: object, quote: string): void {
  if (old) copyFolder(old.folder, folder);
  else Deno.mkdirSync(folder);
  if (draft) writeDraft(folder, draft);
  const evidence = `references/evidence-${sha256(quote).slice(0, 8)}.md`;
  writeAtomic(join(folder, evidence), `${quote}\n`);
  appendJsonl(join(folder, HISTORY_FILE), [{ ...line, evidence, at: utcStamp() }]);
  writeSidecar(folder, {
    created_by: "agent",
    verification: null,
    ...old?.sidecar,
    use: old?.uses ?? 0,
    view: old?.views ?? 0,
    patch: (old?.sidecar.patch ?? 0) + (draft && old ? 1 : 0),
    anchor: Math.max(0, old?.anchor ?? total(requestsPath(layer))),
    trimwrit: { uid, sha256: folderHash(folder, name) },
  });
}

/** Each folder is built aside and then moved in, so a failure leaves the skills as they were. */
function makeChanges(changes: readonly Change[], intent: Intent, session: string): void {
  const home = changes[0]!.layer;
  const reason = oneLine(withoutSecrets(home.skills, intent.reason));
  const absorbedInto = intent.action === "merge" ? intent.name : undefined;
  const eventOf = ({ name, uid, old, draft }: Change): SkillEvent =>
    draft
      ? { skill: { name, uid, description: draft.description }, now: "live", reason }
      : { skill: old!, now: "archived", reason: absorbedInto ? `merged into ${absorbedInto}: ${reason}` : reason };
  const scratchFolders: string[] = [];
  const moves: Move[] = [];
  try {
    for (const change of changes) {
      const { layer, name, old, draft } = change;
      // On the same disk as the skill, and one level deeper than the client looks.
      Deno.mkdirSync(layer.skills, { recursive: true });
      const scratch = Deno.makeTempDirSync({ dir: layer.skills, prefix: ".trimwrit-" });
      scratchFolders.push(scratch);
      const [fresh, live] = [join(scratch, "new"), join(layer.skills, name)];
      const line = draft ? { action: old ? "update" : "create" } : { action: "delete", absorbed_into: absorbedInto };
      buildFolder(fresh, change, { ...line, reason, session }, withoutSecrets(home.skills, intent.evidence));
      if (old) moves.push([live, join(scratch, "old")]);
      moves.push([fresh, live], ...draft ? [] : archiveMoves(layer, name));
    }
    moveAll(moves, () => {
      for (const [layer, own] of Map.groupBy(changes, ({ layer }) => layer)) record(layer, own.map(eventOf));
    });
  } finally {
    for (const scratch of scratchFolders) Deno.removeSync(scratch, { recursive: true });
  }
  for (const { layer, name, uid, old, draft } of changes) {
    if (!old) restartProbation(layer, name, uid);
    if (draft) continue;
    resetCounts(layer, name);
    // Or a skill in daily use could be folded into an idle one, and be archived with it.
    if (absorbedInto) addCounts(home, absorbedInto, old!);
  }
}

function summary({ action, name, ok, findings }: IntentResult): string {
  const checks = [...new Set(findings.map(({ check }) => check))].join(", ");
  // A rejected name is unchecked model output, and the note goes into the next session's context.
  return `${ok ? "landed" : "rejected"} ${action} ${name.replace(/[^\w.-]/g, "?")}${ok ? "" : ` (${checks})`}`;
}

/**
 * Judges the proposals in order, each against the skills as the earlier ones left them. One is made whole, with the
 * skills that it absorbs and rewrites, or changes nothing. The verdicts are left as a note for the next session.
 */
export function promote(
  layers: Layers,
  intents: readonly Intent[],
  shown: readonly Source[],
  limits: Limits,
): IntentResult[] {
  const sources = shown.map(({ text, session }) => ({ text: comparable(text), session }));
  const judge = (intent: Intent): IntentResult => {
    const found = new Rejections();
    const { action, name, reason, evidence } = intent;
    // The history names the session that the evidence is from.
    const source = sources.findLast(({ text }) => evidenceFault(text, evidence) === null) ?? sources.at(-1)!;
    found.expect(reason !== "" && reason.length <= MAX_REASON, "led", "it needs a reason of up to 1,000 characters");
    const fault = found.expect(evidence !== "", "led", "it has no evidence") && evidenceFault(source.text, evidence);
    if (fault) found.add("evidence", fault);
    unlessFixable(() => {
      const changes = planChanges(layers, intent, limits, found);
      if (found.all.length === 0) makeChanges(changes, intent, source.session);
    }, (message) => found.add("landing", message));
    return { action, name: excerpt(name, 64), ok: found.all.length === 0, findings: found.all };
  };
  const verdicts = withSkillsLock(() => intents.map(judge));
  leaveNote(layers, verdicts.map(summary));
  return verdicts;
}
