import { join } from "@std/path";
import { oneLine } from "../base/text.ts";
import { utcStamp } from "../base/time.ts";
import { writeAtomic } from "../base/store/files.ts";
import type { Root } from "../base/store/root.ts";
import { isPrivateRun, privateResults, writingResults } from "./results_folder.ts";
import type { Run } from "./run.ts";
import type { Answer } from "../host/client.ts";
import { host } from "../host/registry.ts";

type Field = [name: string, value: unknown];

function fieldsOf(run: Run): Field[] {
  const { trial, arm, failure, judgeUsage } = run;
  const { conditions } = trial;
  return [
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
}

/** Writes what the model said and how it was graded, so that a number can be traced to the answers behind it. */
export function writeEvidence(root: Root, folder: string, name: string, fields: Field[], answer: Answer): void {
  const head = fields.flatMap(([key, value]) => (value ?? null) === null ? [] : [oneLine(`${key}: ${value}`)]);
  const json = (title: string, value: unknown): string =>
    `\n## ${title}\n\n\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\`\n`;
  const text = `---\n${head.join("\n")}\n---\n\n## final message\n\n${answer.text}\n${json("tools", answer.toolCalls)}${
    answer.work ? json("changes", answer.work.changes) : ""
  }`;
  const results = isPrivateRun(root, folder, []) ? privateResults(root) : root.results;
  const file = `${host.name === "claude" ? "" : `${host.name}-`}${name}.md`;
  writingResults(root, () => writeAtomic(join(results, "runs", folder, file), text));
}

export function saveEvidence(root: Root, run: Run): void {
  const { trial, arm, index, answer } = run;
  writeEvidence(root, trial.case.name, `${trial.role ?? arm}-${index}`, fieldsOf(run), answer);
}
