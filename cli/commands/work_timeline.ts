import { count, excerpt } from "../../core/base/text.ts";
import { localStamp } from "../../core/base/time.ts";
import type { Damage } from "../../core/store/jsonl.ts";
import { chooseSession, UNSEEN, workState } from "../../core/work/sessions.ts";
import { readConfig, TRACE } from "../../gates/kit/config.ts";
import { logPaths } from "../../gates/kit/log_paths.ts";
import { readTimeline } from "../../gates/work-gate/timeline.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warnDamage } from "../output.ts";

export default defineCommand({
  args: ["[SESSION_ID]"],
  flags: { json: JSON_FLAG },
  example: "trimwrit work timeline",
  async run({ args: [named], flags, root }): Promise<void> {
    const session = chooseSession(named, root.dir);
    const log = logPaths((await (await readConfig(root.dir, root.dir)).resolve(TRACE)).values).refusals;
    const damage: Damage[] = [];
    const timeline = readTimeline(session, log, (line) => damage.push(line));
    warnDamage(damage);
    if (timeline.events.length === 0 && !workState(session).seen) note(UNSEEN);
    if (flags.json) return printJson({ session, ...timeline });
    for (const { at, kind, detail } of timeline.events) {
      const time = localStamp(new Date(at)).slice(0, 19).replace("T", " ");
      print(`${time}  ${kind.padEnd(11)}  ${excerpt(detail, 120)}`, kind === "forged" ? "red" : undefined);
    }
    const { refusals, questions, overrides, forged } = timeline;
    const counts = [count(refusals, "refusal"), count(questions, "question"), count(overrides, "override")];
    print(`session ${session}: ${counts.join(", ")}, ${count(forged, "forged attempt")}`);
  },
});
