// Proving, storing and clearing a guard.
import { Refusal } from "../../base/errors.ts";
import { redact } from "../../base/redact.ts";
import { excerpt } from "../../base/text.ts";
import { localStamp } from "../../base/time.ts";
import { analyseCall } from "../../host/tool_call.ts";
import { appendRows } from "../../rules/ledger/append.ts";
import { ruleRow } from "../../rules/ledger/ledger.ts";
import { compilePatterns } from "../../base/linear_pattern.ts";
import type { ListedRule } from "../../rules/catalog.ts";
import type { Guard } from "../../rules/ledger/details.ts";
import { hasGuard } from "../../rules/ledger/rule.ts";
import type { LoadedGuard } from "./in_force.ts";
import { toolsOf, violationOf } from "./match.ts";
import { functionsOf, host } from "../../host/registry.ts";
import { agentStartedUs } from "../../host/calling_agent.ts";

const { whyNoCallHas } = await functionsOf("names");

/** Why the guard could never fire on a tool that it names, as whole sentences, or null. */
export function whyNeverFires(guard: Guard): string | null {
  const names = guard.path ? [] : toolsOf(guard);
  return names.map((name) => whyNoCallHas(name, guard.field)).find(Boolean) ?? null;
}

/** A sample is a path for a glob, and otherwise the value of the field. */
async function refusesSample(loaded: LoadedGuard, sample: string, dir: string): Promise<boolean> {
  const { guard } = loaded;
  const cwd = loaded.base ?? dir;
  const call = host.tools.sample(guard.path ? null : toolsOf(guard)[0]!, guard.field, sample);
  return await violationOf(loaded, { call, projectDir: cwd, analysis: () => analyseCall(call, cwd) }) !== null;
}

/** Refuses a guard that could never fire, lacks a sample of each kind, misjudges one, or does not run in linear time. */
export async function proveGuard(loaded: LoadedGuard, dir: string): Promise<void> {
  const { pattern, refuses, passes } = loaded.guard;
  const dead = whyNeverFires(loaded.guard);
  if (dead) throw new Refusal(`this guard could never fire: ${dead}`);
  if (pattern) await compilePatterns([pattern]);
  if (![refuses, passes].every((samples) => samples.some((sample) => sample.trim()))) {
    throw new Refusal("a guard needs one sample that it refuses and one that it passes. Give --refuses and --passes.");
  }
  for (const sample of refuses) {
    if (await refusesSample(loaded, sample, dir)) continue;
    const mentioned = pattern &&
      await refusesSample({ ...loaded, guard: { ...loaded.guard, mentions: true } }, sample, dir);
    const remedy = mentioned ? "It only mentions the text: --mentions refuses that too." : "Change one of the two.";
    throw new Refusal(`the guard passes \`${excerpt(sample, 80)}\`, which it should refuse. ${remedy}`);
  }
  for (const sample of passes) {
    if (!await refusesSample(loaded, sample, dir)) continue;
    throw new Refusal(`the guard refuses \`${excerpt(sample, 80)}\`, which it should pass. Narrow it.`);
  }
}

/** Gives the rule this guard, or none. The agent may add a guard, but neither clear nor replace one. */
export function storeGuard(rule: ListedRule, guard: Guard | null): void {
  if (hasGuard(rule) && agentStartedUs()) {
    throw new Refusal(`the guard of ${rule.name} is yours to change, not the agent's. Run this in your own terminal.`);
  }
  const stored = guard &&
    { ...guard, refuses: guard.refuses.map(redact), passes: guard.passes.map(redact), at: localStamp() };
  appendRows(rule.root, [ruleRow(rule, { details: { guard: stored } })]);
}
