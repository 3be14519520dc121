import { layersAt } from "../../core/deliver/skills/layers.ts";
import { applyReview, reviewSkills } from "../../core/deliver/skills/lifecycle.ts";
import { clearNote, pendingNote } from "../../core/deliver/skills/note.ts";
import type { Task } from "../kit/gate.ts";
import type { Config } from "./gate.ts";

/** Applies the lifecycle, and clears the note. The arguments are those of its files that were shown. */
const tidy: Task<Config> = ({ args: shown, config, projectDir, say }) => {
  const layers = layersAt(projectDir);
  const note = pendingNote(layers);
  if (note) clearNote({ ...note, files: note.files.filter((file) => shown.includes(file)) });
  const { archived, troubles } = applyReview(reviewSkills(layers, config));
  const names = archived.map(({ name }) => name).join(", ");
  if (names) say(`trimwrit skill-keeper: archived ${names}. To bring one back: trimwrit skill restore NAME`);
  for (const { name, reason } of troubles) say(`trimwrit skill-keeper: ${name} is left alone: ${reason}`);
};

export default tidy;
