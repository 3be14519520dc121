import { removeSchedule, SCHEDULER } from "../../core/upkeep/schedule/schedule.ts";
import { defineCommand } from "../command.ts";
import { print } from "../output.ts";

export default defineCommand({
  details: "Every other entry stays as it is, and so do the job's log and its to-do list.",
  flags: {},
  example: "trimwrit schedule remove",
  async run(): Promise<void> {
    const [removed] = await removeSchedule(false);
    print(removed ? `removed ${removed} from ${SCHEDULER.place()}.` : "no weekly job is scheduled.");
  },
});
