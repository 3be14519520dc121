import { countRequest, countUse, countView } from "../../core/deliver/skills/counters.ts";
import { layersAt } from "../../core/deliver/skills/layers.ts";
import { userPath } from "../../core/base/store/paths.ts";
import type { GateTask } from "../kit/gate.ts";

/** Takes `request`, `use NAME` or `view CWD PATH...`. */
const count: GateTask = ({ args: [what, subject = "", ...paths], projectDir }) => {
  const layers = layersAt(projectDir);
  if (what === "request") countRequest(layers);
  else if (what === "use") countUse(layers, subject);
  else for (const path of paths) countView(layers, userPath(subject, path));
};

export default count;
