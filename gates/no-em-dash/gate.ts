import { addedBy, lineOf } from "../../core/host/tool_call.ts";
import type { Gate } from "../kit/gate.ts";
import { type ConfigOf, setting } from "../kit/settings.ts";

function fault(codepoints: number[]): string | null {
  if (codepoints.length === 0) return "must not be empty";
  return codepoints.every((point) => point >= 0 && point <= 0x10ffff) ? null : "must hold numbers from 0 to 1114111";
}

export const SETTINGS = {
  codepoints: setting("integers", [8212, 8211, 8210, 8213], "The characters to refuse, in place of the four dashes", {
    guarded: true,
    fault,
    limits: { minItems: 1, items: { type: "integer", minimum: 0, maximum: 0x10ffff } },
  }),
};

export type Config = ConfigOf<typeof SETTINGS>;

const gate: Gate<Config> = {
  name: "no-em-dash",
  summary: "Refuses long dashes in the final message and in text written to files",
  events: { stop: [], beforeTool: ["edit", "shell"] },
  settings: SETTINGS,
  async concerns({ name, call }, { config, message }): Promise<boolean> {
    const texts = name === "stop" ? [await message()] : [lineOf(call), ...call.changes.flatMap(addedBy)];
    return config.codepoints.some((point) => texts.some((text) => text.includes(String.fromCodePoint(point))));
  },
  load: () => import("./check.ts"),
};

export default gate;
