import { messageOf, Refusal } from "../../base/errors.ts";

/** One row of `doctor`. Only `fail` means that something is broken. */
export interface Diagnosis {
  status: "ok" | "warn" | "fail";
  detail: string;
  /** What to do about it. Null when all is well. */
  fix: string | null;
}

/** Looks at one thing, and changes nothing. */
export type Check = () => Diagnosis[] | Promise<Diagnosis[]>;

export function ok(detail: string): Diagnosis {
  return { status: "ok", detail, fix: null };
}

export function warning(detail: string, fix: string): Diagnosis {
  return { status: "warn", detail, fix };
}

export function failure(detail: string, fix: string): Diagnosis {
  return { status: "fail", detail, fix };
}

/** The findings, or when there are none, one that says all is well. */
export function orOk(findings: Diagnosis[], detail: string): Diagnosis[] {
  return findings.length > 0 ? findings : [ok(detail)];
}

function crashed(error: unknown): Diagnosis {
  const fix = error instanceof Refusal ? "Put that right" : "Check any file that it names, or report this as a bug";
  return failure(`the check could not finish: ${messageOf(error)}`, `${fix}, then run trimwrit doctor again.`);
}

/** The findings of all the checks, in their order. One that throws becomes a failure, and stops no other. */
export async function runChecks(checks: Record<string, Check>): Promise<(Diagnosis & { name: string })[]> {
  const rows = [];
  for (const [name, check] of Object.entries(checks)) {
    const findings = await Promise.resolve().then(check).catch((error) => [crashed(error)]);
    rows.push(...findings.map(({ status, detail, fix }) => ({ status, name, detail, fix })));
  }
  return rows;
}
