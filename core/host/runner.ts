// The host's headless run. Importing it loads that part of the host.
import type { Trustable } from "../base/trust.ts";
import type { CopyFiles, LoginSource, SpendingUnit } from "./client.ts";
import { currentPart, functionsOf } from "./registry.ts";

export const { checkModel, clientFor, defaultModel, judgeModelIn, stageHarness } = await functionsOf("runner");

export async function loginSource(program: string, rootDir: string): Promise<LoginSource | null> {
  return await currentPart("runner").loginSource?.(program, rootDir) ?? null;
}

export function loginTrustables(rootDir: string): Trustable[] {
  return currentPart("runner").loginTrustables?.(rootDir) ?? [];
}

export function copyFiles(): CopyFiles {
  return currentPart("runner").copyFiles;
}

export function spendingUnit(): SpendingUnit {
  return currentPart("runner").unit;
}

export function defaultJudgeModel(): string {
  return currentPart("runner").defaultJudgeModel;
}
