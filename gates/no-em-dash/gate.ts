import { addedBy, lineOf } from "../../core/host/tool_call.ts";
import type { Gate } from "../kit/gate.ts";
import { type Config, SETTINGS } from "./settings.ts";

const gate: Gate = {
  name: "no-em-dash",
  summary: "Refuses long dashes in the final message and in text written to files",
  events: { stop: [], beforeTool: ["edit", "shell"] },
  settings: SETTINGS,
  async concerns({ name, call }, { config, message }): Promise<boolean> {
    const texts = name === "stop" ? [await message()] : [lineOf(call), ...call.changes.flatMap(addedBy)];
    return (config as Config).codepoints.some((point) =>
      texts.some((text) => text.includes(String.fromCodePoint(point)))
    );
  },
  load: () => import("./check.ts"),
};

export default gate;
