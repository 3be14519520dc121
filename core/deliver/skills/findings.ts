type CheckName =
  | "routing"
  | "shape"
  | "safety"
  | "grants"
  | "secret"
  | "structure"
  | "files"
  | "completeness"
  | "altitude"
  | "description"
  | "trigger"
  | "global_repo_agnostic"
  | "led"
  | "evidence"
  | "self_produced"
  | "absorbed_into"
  | "category"
  | "landing";

/** One reason to reject a proposal. */
export interface Finding {
  check: CheckName;
  detail: string;
}

/** Collects findings: `expect` adds one unless the condition holds. */
export class Findings {
  readonly all: Finding[] = [];

  add(check: CheckName, detail: string): void {
    this.all.push({ check, detail });
  }

  expect(holds: boolean, check: CheckName, detail: string): boolean {
    if (!holds) this.add(check, detail);
    return holds;
  }
}
