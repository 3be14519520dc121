import type { LintInput } from "../../core/rules/lint/check.ts";
import { lintHarness, type LintResult } from "../../core/rules/lint/lint.ts";
import { openRoot } from "../../core/base/store/root.ts";
import { shareHome } from "./env.ts";
import { Sandbox } from "./sandbox.ts";

type Files = Record<string, string | Uint8Array>;
type Options = Partial<Pick<LintInput, "installed">> & { ci?: boolean };

const INSTALLED = [{ scope: "project", gates: ["no-em-dash", "irreversible-guard", "credential-guard"] }];

/** Lints a sandbox in this process. */
export async function lintBox(box: Sandbox, options: Options = {}): Promise<LintResult> {
  using _ = shareHome(box);
  return await lintHarness(openRoot(box.dir), { installed: INSTALLED, ...options });
}

/** Lints a new git repository that holds these files, uncommitted. */
export async function lintFiles(files: Files, options: Options = {}): Promise<LintResult> {
  using box = new Sandbox(files);
  await box.git("init", "--quiet", "--template=");
  return await lintBox(box, options);
}

/** The findings of `lintFiles`, each as `LINE KIND`. */
export async function lintLines(files: Files, options: Options = {}): Promise<string[]> {
  return (await lintFiles(files, options)).findings.map(({ line, kind }) => `${line} ${kind}`);
}
