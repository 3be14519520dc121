import { join } from "@std/path";
import { oneLine } from "../base/text.ts";
import { utcStamp } from "../base/time.ts";
import { writeAtomic } from "../base/store/files.ts";
import type { Root } from "../base/store/root.ts";
import { isPrivateRun, privateResults, writingResults } from "./results_folder.ts";
import type { Run } from "./run.ts";

function evidenceText(run: Run): string {
  const { trial, arm, failure, judgeUsage } = run;
  const { conditions } = trial;
  const fields: [string, unknown][] = [
    ["case", trial.case.name],
    ["arm", trial.role ?? arm],
    ["run", run.index],
    ["timestamp", utcStamp(run.at)],
    ["passed", run.passed],
    ["score", Number.isInteger(run.score) ? run.score.toFixed(1) : run.score],
    ["key", trial.keys[arm]],
    ["error", failure?.reason],
    ["unmeasured", failure !== null],
    ["model", conditions.model],
    ["model_usage", JSON.stringify(Object.keys(run.modelUsage))],
    ["judge_model", judgeUsage && conditions.judgeModel],
    ["judge_model_usage", judgeUsage && JSON.stringify(Object.keys(judgeUsage))],
    ["seeded_sha256", trial.stages[arm].hash],
    ["cost_usd", Number(run.costUsd.toFixed(6))],
    ...run.grades.map(({ name, passed, detail }): [string, string] => [name, `${passed ? "PASS" : "FAIL"} ${detail}`]),
  ];
  const head = fields.flatMap(([key, value]) => (value ?? null) === null ? [] : [oneLine(`${key}: ${value}`)]);
  const tools = JSON.stringify(run.answer.toolCalls, null, 2);
  return `---\n${
    head.join("\n")
  }\n---\n\n## final message\n\n${run.answer.text}\n\n## tools\n\n\`\`\`json\n${tools}\n\`\`\`\n`;
}

/** Writes what the model said and how it was graded, so that a number can be traced to the answers behind it. */
export function saveEvidence(root: Root, run: Run): void {
  const isPrivate = isPrivateRun(root, run.trial.case.name, []);
  const path = join(
    isPrivate ? privateResults(root) : root.results,
    "runs",
    run.trial.case.name,
    `${run.trial.role ?? run.arm}-${run.index}.md`,
  );
  writingResults(root, () => writeAtomic(path, evidenceText(run)));
}
