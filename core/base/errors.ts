/** Something the user can put right. The message gives the cause and the remedy; it is shown with no stack trace. */
export class Refusal extends Error {
  override name = "Refusal";
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether the operating system raised it (no space, no permission), which is the machine's state and not a bug. */
export function isSystemError(error: unknown): error is Error {
  return error instanceof Error && /\(os error \d+\)/.test(error.message);
}
