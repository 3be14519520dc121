import { count, excerpt } from "../../core/base/text.ts";
import { localStamp } from "../../core/base/time.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import { chooseSession, UNSEEN, workState } from "../../core/work/sessions.ts";
import { readTimeline } from "../../gates/work-gate/timeline.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warnDamage } from "../output.ts";
import { refusalLog } from "../refusals.ts";
import { printTable } from "../table.ts";

export default defineCommand({
  args: ["[SESSION_ID]"],
  flags: { json: JSON_FLAG },
  example: "trimwrit work timeline",
  async run({ args: [named], flags, root }): Promise<void> {
    const session = chooseSession(named, root.dir);
    const log = await refusalLog(root);
    const damage: Damage[] = [];
    const timeline = readTimeline(session, log, (line) => damage.push(line));
    warnDamage(damage);
    if (timeline.events.length === 0 && !workState(session).seen) note(UNSEEN);
    if (flags.json) return printJson<"work timeline">({ session, ...timeline });
    printTable(
      [{}, { width: 11, gap: 2 }, { gap: 2 }],
      timeline.events.map(({ at, kind, detail }) =>
        [localStamp(new Date(at)).slice(0, 19).replace("T", " "), kind, excerpt(detail, 120)]
          .map((text) => ({ text, color: kind === "forged" ? "red" : undefined }))
      ),
    );
    const { refusals, questions, overrides, forged } = timeline;
    const counts = [count(refusals, "refusal"), count(questions, "question"), count(overrides, "override")];
    print(`session ${session}: ${counts.join(", ")}, ${count(forged, "forged attempt")}`);
  },
});
