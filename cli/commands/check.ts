import { loadCases } from "../../core/cases/case.ts";
import { taskProblems } from "../../core/cases/task/proof.ts";
import { loadTasks } from "../../core/cases/task/task.ts";
import { checkCases, type CheckReport } from "../../core/cases/check.ts";
import { requireCases } from "../../core/measure/suite.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { print, printJson } from "../output.ts";

function printReport({ cases, graders, failures, unproven }: CheckReport, strict: boolean): void {
  for (const problem of failures) print(`${problem.case} / ${problem.grader}: ${problem.reason}`, "red");
  if (failures.length > 0) print();
  // Users' scripts read these totals, so their spelling is fixed.
  print(`${cases} case(s), ${graders} grader(s) checked, ${failures.length} failure(s).`);
  if (unproven.length > 0 && !strict) print(`${unproven.length} unproven grader(s): --strict names and refuses them.`);
}

export default defineCommand({
  details: "Finds what would make a run meaningless: a pattern that misses its samples, cannot work or runs away, a " +
    "grader that cannot be scored, and a prompt that reaches outside the scratch folder. It also proves each check " +
    "of a task on its samples. Exits 1 on any failure.",
  flags: {
    case: { type: "text", value: "TEXT", help: "Only the cases and tasks whose folder name holds this" },
    strict: { type: "switch", help: "A pattern with no must_match sample is a failure" },
    json: JSON_FLAG,
  },
  example: "trimwrit check --strict",
  run({ flags, root }): Promise<number> {
    const tasks = loadTasks(root, flags.case);
    const cases = tasks.length > 0 ? loadCases(root, flags.case) : requireCases(root, flags.case);
    return interruptible(async (signal) => {
      const report = await checkCases(cases, { strict: flags.strict, signal });
      report.cases += tasks.length;
      report.graders += tasks.flatMap(({ checks }) => checks).length;
      report.failures.push(...await taskProblems(tasks, signal));
      flags.json ? printJson<"check">(report) : printReport(report, flags.strict);
      return report.failures.length > 0 ? EXIT.finding : EXIT.done;
    });
  },
});
