import type { Ledger } from "../../core/rules/ledger/ledger.ts";
import type { History } from "../../core/measure/history.ts";
import type { Conditions } from "../../core/measure/keys.ts";
import type { Foreign } from "../../core/measure/suite.ts";
import type { Targets, Trial } from "../../core/measure/trial.ts";
import { print } from "../output.ts";
import type { Spending } from "./session.ts";
import { printForeign } from "./shared.ts";

/** What one invocation of `run` has prepared, whichever way it then measures. */
export interface Pass {
  spending: Omit<Spending, "budget">;
  conditions: Conditions;
  clientModel: string | null;
  ledger: Ledger;
  targets: Targets & { foreign: Foreign[] };
  history: History;
  /** One for each selected case that is not skipped, unchecked ones too. */
  trials: Trial[];
  runnable: Trial[];
  /** The cases that are not run, because they fail `check` or could show nothing. */
  unchecked: { name: string; reason: string }[];
  skipped: { name: string; kind: "unclaimed" | "needs-repository"; reason: string }[];
  sharded: boolean;
  /** Whether to wait for a yes before spending. */
  ask: boolean;
  json: boolean;
  failOnUnmeasured: boolean;
}

export function printLeftOut({ skipped, targets }: Pass): void {
  for (const { name, kind, reason } of skipped) print(`${kind} ${name}: ${reason}`, "dim");
  printForeign(targets.foreign);
}
