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

/** Whether the user can put it right, so that it is no bug of ours. */
export function isFixable(error: unknown): error is Error {
  return error instanceof Refusal || isSystemError(error);
}

/** Makes a system error name its file, which those of an open file do not. Returns it, to be thrown. */
export function namingFile(error: unknown, path: string): unknown {
  if (isSystemError(error) && error.message.endsWith(")")) error.message += `: '${path}'`;
  return error;
}

const REMEDIES: readonly [cause: RegExp, remedy: string][] = [
  [/No space left|quota exceeded|not enough space/i, "Free some space, then run the command again."],
  [/Permission denied|Access is denied|Read-only file system/, "Check its owner and mode, and its folder's."],
];

/** Whether this process runs in Claude Code's sandbox. */
export function inSandbox(): boolean {
  return Deno.env.get("SANDBOX_RUNTIME") === "1";
}

export const SANDBOX_REMEDY: string = "This ran in Claude Code's sandbox, which bars the network and writes to " +
  'settings or outside the project. Run it in your own terminal, or add "trimwrit *" to sandbox.excludedCommands in ' +
  "your settings.";

/** How a barred write fails on Linux and macOS, and one onto a masked path. */
const BARRED = /Permission denied|Read-only file system|not permitted|resource busy|Not a directory|File exists/;

/** A system error's message, with what to do about it where that is known. */
export function withRemedy({ message }: Error): string {
  const remedy = inSandbox() && BARRED.test(message)
    ? SANDBOX_REMEDY
    : REMEDIES.find(([cause]) => cause.test(message))?.[1];
  return remedy ? `${message}. ${remedy}` : message;
}

/** What `look` finds, or null when the system bars the way: another user's folder, a name that is too long. */
export function ifReachable<T>(look: () => T): T | null {
  try {
    return look();
  } catch (error) {
    if (isSystemError(error)) return null;
    throw error;
  }
}

/** Returns a refusal and throws anything else, as in `await work().catch(asRefusal)`. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  throw error;
}

/** What `work` gives, or the refusal that it throws. */
export function orRefusal<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    return asRefusal(error);
  }
}

/** What `work` gives. When it throws what the user can put right, what `instead` makes of the message. */
export function unlessFixable<T, U>(work: () => T, instead: (message: string) => U): T | U {
  try {
    return work();
  } catch (error) {
    if (!isFixable(error)) throw error;
    return instead(error.message);
  }
}

/** What `work` gives, or undefined when it throws anything at all. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** What `work` gives within the time, or else undefined. The work is not stopped. */
export function unlessLate<T>(work: Promise<T>, ms: number): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), ms);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}
