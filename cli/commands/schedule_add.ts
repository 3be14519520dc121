import { Refusal } from "../../core/base/errors.ts";
import { dollars } from "../../core/base/numbers.ts";
import { kindOf } from "../../core/base/store/folders.ts";
import { scanRoots } from "../../core/inspect/inventory/walk.ts";
import {
  guardedAmong,
  jobEnvironment,
  locate,
  loginFault,
  loginLeftBehind,
} from "../../core/upkeep/schedule/environment.ts";
import { addSchedule, logPath, SCHEDULER } from "../../core/upkeep/schedule/schedule.ts";
import { clockTime, DAYS, parseWhen } from "../../core/upkeep/schedule/when.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { displayPath, homeDir } from "../../core/base/store/paths.ts";
import { defineCommand } from "../command.ts";
import { print, warn } from "../output.ts";
import { checkWeeklyFlags, WEEKLY_FLAGS, type WeeklyInvocation } from "../weekly/flags.ts";

const LOGIN_REMEDY = "Run claude auth login, or put the variables under env in your Claude settings.json.";
const GUARDED_REMEDY = "Keep your projects in another folder, such as ~/Code, and name that with --roots.";

/** The typed flags again, with every path in full, since the job starts in another folder. */
function weeklyArgs(
  { flags, given, root }: WeeklyInvocation,
  roots: readonly string[],
  claude: string | null,
): string[] {
  const missing = flags.roots.length > 0 && roots.find((path) => kindOf(path) !== "folder");
  if (missing) throw new Refusal(`${missing} is not a folder. Check --roots.`);
  const plain = (Object.keys(WEEKLY_FLAGS) as (keyof typeof WEEKLY_FLAGS)[])
    .filter((name) => given.has(name) && !["roots", "laptop", "claude"].includes(name));
  return [
    ...["--roots", ...roots],
    ...plain.flatMap((name) => flags[name] === true ? [`--${name}`] : [`--${name}`, `${flags[name]}`]),
    ...given.has("evals") ? ["--evals", displayPath(root.dir, root.evals)] : [],
    ...claude ? ["--claude", claude] : [],
  ];
}

export default defineCommand({
  details:
    "Adds one marked crontab line (a launchd agent on macOS, a task on Windows) that runs trimwrit weekly with " +
    "these flags, or replaces the one that is there. It checks the login of claude with no paid call.",
  flags: {
    day: { type: "text", value: "DAY", default: "monday", help: "The day of the week" },
    time: { type: "text", value: "HH:MM", default: "09:00", help: "The local time" },
    ...WEEKLY_FLAGS,
  },
  example: "trimwrit schedule add --day fri --time 18:00 --roots ~/Code --measure --budget 60",
  async run(invocation): Promise<void> {
    const { flags } = invocation;
    checkWeeklyFlags(invocation);
    const when = parseWhen(flags.day, flags.time);
    const [claude, env, spends] = [locate(flags.claude), jobEnvironment(), flags.distill || flags.measure];
    const roots = scanRoots(flags.roots, flags.laptop, invocation.root.dir);
    const args = weeklyArgs(invocation, roots, claude);
    const names = loginLeftBehind().join(", ");
    const without = names && ` The job does not get ${names}.`;
    const fault = claude && await loginFault(claude, env);
    const obstacle = claude
      ? fault && `${fault}.${without} ${LOGIN_REMEDY}`
      : `${flags.claude} was not found. Install Claude Code, or name it with --claude.`;
    if (obstacle && spends) throw new Refusal(obstacle);
    if (obstacle) warn(`--measure and --distill would not work: ${obstacle}`);
    else if (spends && names) warn(`claude will use its stored login.${without}`);
    const guarded = guardedAmong(roots, homeDir());
    if (guarded.length > 0) {
      warn(`macOS keeps a scheduled job out of ${guarded.join(", ")}, or holds it at a prompt. ${GUARDED_REMEDY}`);
    }

    const replaced = await addSchedule({ when, args, env, claude: spends ? claude : null });
    print(`${replaced ? "replaced" : "added"} in ${SCHEDULER.place()}: every ${DAYS[when.day]} at ${clockTime(when)}`);
    print(`  trimwrit weekly ${args.map(shellQuote).join(" ")}`);
    const most = `at most ${flags.budget} paid runs a week, under a cap of ${dollars(flags["max-usd"])}`;
    print(`It makes ${spends ? most : "no paid call"}. Its log is ${logPath()}`);
  },
});
