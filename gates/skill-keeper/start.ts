import { layersAt } from "../../core/deliver/skills/layers.ts";
import { startupIndex } from "../../core/deliver/skills/library.ts";
import { applyReview, needsAction, reviewSkills } from "../../core/deliver/skills/lifecycle.ts";
import { clearNotes, pendingNote } from "../../core/deliver/skills/note.ts";
import type { HookEvent } from "../../core/host/event.ts";
import type { GateContext, GateTask, Result } from "../kit/gate.ts";
import type { Config, State } from "./gate.ts";

const PRIORITY = 10;

/** Gives the index as it will be once the lifecycle is applied, and the note. */
export function atStart({ cause }: HookEvent, { config, projectDir }: GateContext<Config, State>): Result<State> {
  const layers = layersAt(projectDir);
  const { skills, troubles } = reviewSkills(layers, config);
  // A compaction loses the index, but is the middle of a task: no time to take a skill away.
  const fresh = cause !== "compact";
  const staying = skills.filter(({ archive }) => !archive || !fresh).map(({ skill }) => skill);
  const note = fresh ? pendingNote(layers) : null;
  const texts = [note?.text ?? "", startupIndex(staying, config)].filter(Boolean);
  const hasWork = fresh && (note !== null || troubles.length > 0 || skills.some(needsAction));
  return {
    ...texts.length > 0 && { context: texts.map((text) => ({ text, priority: PRIORITY })) },
    ...note && { notice: `trimwrit skill-keeper: ${note.text}` },
    ...hasWork && { effects: [{ kind: "task", name: "tidy", args: note?.files ?? [], detached: false }] },
  };
}

/** Applies the lifecycle, and clears the note. The arguments are those of its files that were shown. */
const tidy: GateTask<Config> = ({ args: shown, config, projectDir, say }) => {
  const layers = layersAt(projectDir);
  clearNotes(layers, shown);
  const { archived, troubles } = applyReview(reviewSkills(layers, config));
  const names = archived.map(({ name }) => name).join(", ");
  if (names) say(`trimwrit skill-keeper: archived ${names}. To bring one back: trimwrit skill restore NAME`);
  for (const { name, reason } of troubles) say(`trimwrit skill-keeper: ${name} is left alone: ${reason}`);
};

export default tidy;
