import type { History } from "../../core/measure/history.ts";
import type { RunnerOptions } from "../../core/measure/runner.ts";
import type { Foreign, Unchecked } from "../../core/measure/suite.ts";
import type { Trial } from "../../core/measure/trial.ts";
import { print } from "../output.ts";
import { printForeign } from "./shared.ts";

/** What one invocation of `run` has prepared, whichever way it then measures. */
export interface Pass {
  options: Omit<RunnerOptions, "onRun">;
  history: History;
  /** One for each selected case that is not skipped, unchecked ones too. */
  trials: Trial[];
  /** The trials that passed `check`. */
  runnable: Trial[];
  unchecked: Unchecked[];
  skipped: { name: string; kind: "unclaimed"; reason: string }[];
  foreign: Foreign[];
  json: boolean;
  quiet: boolean;
  failOnUnmeasured: boolean;
}

export function printLeftOut({ skipped, foreign }: Pass): void {
  for (const { name, kind, reason } of skipped) print(`${kind} ${name}: ${reason}`, "dim");
  printForeign(foreign);
}
