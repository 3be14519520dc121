import { EDIT_TOOLS, SHELL_TOOLS } from "../../core/host/event.ts";
import type { Gate } from "../kit/gate.ts";
import { type Config, SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "no-em-dash",
  summary: "Refuses long dashes in the final message and in text written to files",
  events: { Stop: [], PreToolUse: [...EDIT_TOOLS, ...SHELL_TOOLS] },
  settings: SETTINGS,
  async concerns({ name, toolInput }, { config, message }): Promise<boolean> {
    const json = JSON.stringify(name === "Stop" ? await message() : toolInput);
    const spelt = (point: number): string => JSON.stringify(String.fromCodePoint(point)).slice(1, -1);
    return (config as Config).codepoints.some((point) => json.includes(spelt(point)));
  },
  load: () => import("./check.ts"),
};

export default gate;
