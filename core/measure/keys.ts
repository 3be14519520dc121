import { sha256 } from "../base/hash.ts";
import { plainText } from "../base/text.ts";
import type { Case } from "../cases/case.ts";
import type { SeedFile, WorkspaceMode } from "../host/client.ts";
import type { PerArm } from "./counts.ts";

/** What a run depends on, apart from its case and its rule. */
export interface Conditions {
  /** What the `without` arm lacks: the whole target files, or only the rule. `none` runs no such arm. */
  ablate: "file" | "rule" | "none";
  model: string;
  judgeModel: string;
  /** The score at which a run passes. */
  threshold: number;
  isolated: boolean;
  sandboxNote: boolean;
  /** Of the copy, for cases that run in the repository. */
  workspace?: { mode: WorkspaceMode };
}

/** What `trim` and `weekly` measure under, on whichever models. */
export const BY_RULE = { ablate: "rule", threshold: 1, isolated: true, sandboxNote: false } as const;

/** One thing that the `without` arm lacks: a rule, or a whole file. */
export interface Ablated {
  /** Stays the same when the text is reworded. */
  identity: string;
  /** The file that holds it. */
  place: string;
  text: string;
}

/**
 * The keys under which each arm's runs add up. Only `with` depends on the words under test, and neither depends on the
 * rest of the file. `brought` are the files that come with those words, such as imports, and are under test with them.
 * `company` stands for which other files both arms have, and is null for none. Stored histories hold these keys, so
 * what goes into them is frozen.
 */
export function armKeys(
  testCase: Case,
  ablated: readonly Ablated[],
  conditions: Conditions,
  brought: readonly SeedFile[] = [],
  company: string | null = null,
): PerArm<string> {
  const { ablate, model, judgeModel, threshold, isolated, sandboxNote } = conditions;
  const shared = [testCase.hash, ablate, model, judgeModel, threshold, isolated, sandboxNote || testCase.sandboxNote];
  if (company !== null) shared.push(company);
  if (testCase.workspace) shared.push(conditions.workspace?.mode ?? "sandboxed");
  const texts = ablated.map(({ identity, place, text }) => JSON.stringify([identity, place, plainText(text).trim()]));
  const files = brought.map(({ path, text }) => [path, plainText(text).trim()]);
  return {
    with: sha256(JSON.stringify(["with", ...shared, texts.sort(), ...files])),
    without: sha256(JSON.stringify(["without", ...shared, ablated.map(({ identity }) => identity).sort()])),
  };
}

/** One key for the pair, which is the `key` of history lines and summaries. */
export function pairKey(keys: PerArm<string>): string {
  return sha256(keys.with + keys.without);
}
