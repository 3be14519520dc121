import { Refusal } from "../../core/base/errors.ts";
import { didYouMean } from "../../core/base/nearest.ts";
import { chooseSession, setMode, UNSEEN } from "../../core/work/sessions.ts";
import { MODES } from "../../core/work/state.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { note, print, printJson } from "../output.ts";

export default defineCommand({
  args: ["MODE", "[SESSION_ID]"],
  details: `MODE is one of ${MODES.join(", ")}. Setting it ends every approval. The agent's own shell cannot leave ` +
    "work or debug mode. The session defaults to the current one, or else to this project's latest.",
  flags: { json: JSON_FLAG },
  example: "trimwrit work mode debug",
  run({ args: [name = "", named], flags, root }): void {
    const mode = MODES.find((mode) => mode === name.toLowerCase());
    if (!mode) throw new Refusal(`"${name}" is not a mode.${didYouMean(name, MODES)} Use one of: ${MODES.join(", ")}.`);
    const session = chooseSession(named, root.dir);
    const { phase = null, seen } = setMode(session, mode);
    if (!seen) note(UNSEEN);
    if (flags.json) return printJson<"work mode">({ session, mode, phase });
    print(`session ${session} is in ${mode} mode${phase ? `, ${phase} phase` : ""}`);
  },
});
