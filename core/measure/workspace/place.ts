// A trial's arms in a copy of the repository.
import { realPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import type { Case } from "../../cases/case.ts";
import type { RunResult, Stage, Target } from "../../host/client.ts";
import type { Calls } from "../../host/spender.ts";
import type { Arm, PerArm } from "../counts.ts";
import type { Conditions } from "../keys.ts";
import { pathFrom } from "./source.ts";

/** What a copy needs of a trial. */
interface Trial {
  root: Root;
  case: Case;
  conditions: Conditions;
  sources: { name: string; path: string }[];
  stages: PerArm<Stage>;
  texts: PerArm<Target[]>;
}

/** Why a case that asks for the repository cannot run there, or null. */
export function whyNotInCopy({ case: { workspace, plugins }, stages }: Trial): string | null {
  const needsMore = plugins.length + stages.with.programs.length + stages.with.tools.length > 0;
  return workspace && needsMore ? "a run in the repository loads rule files only: no hook, skill or plugin" : null;
}

export async function runInCopy(trial: Trial, arm: Arm, calls: Calls): Promise<RunResult> {
  const { case: { prompt, maxTurns, timeoutSeconds }, conditions: { model, workspace }, root, texts } = trial;
  const reason = whyNotInCopy(trial);
  if (reason !== null || !workspace?.run) {
    const failure = { reason: reason ?? "it needs a copy of the repository: use trimwrit run" };
    return { answer: { text: "", toolCalls: [], created: new Map() }, failure, costUsd: 0, modelUsage: {} };
  }
  const removed = texts.with.flatMap(({ path, text }) => {
    const left = new Set(texts[arm].flatMap((file) => file.text?.split("\n") ?? []));
    return text?.split("\n").filter((line) => !left.has(line) && !line.startsWith("#")).map((text) => ({
      path,
      text,
    })) ?? [];
  });
  const result = await workspace.run({ prompt, model, maxTurns, timeoutSeconds, files: texts[arm], removed }, calls);
  const loaded = result.answer.work?.loaded;
  const missed = arm === "with" && loaded &&
    trial.sources.find(({ path }) => !loaded.includes(pathFrom(realPath(root.dir), realPath(path))));
  if (!missed || result.failure) return result;
  return { ...result, failure: { reason: `the rule did not reach the model: the client did not load ${missed.name}` } };
}
