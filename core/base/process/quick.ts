// For a system's own program that ends at once and starts no other. Everything else goes through `runProcess`.
import { ifReachable } from "../errors.ts";
import { command } from "./command.ts";

/** Gives and takes bytes, whatever their encoding. `env` is added to ours. Throws when it cannot be started. */
export function runWithBytes(
  argv: readonly string[],
  input: Uint8Array,
  env: Record<string, string>,
): Promise<Deno.CommandOutput> {
  const child = command(argv, { env, stdin: "piped", stdout: "piped", stderr: "piped" }).spawn();
  // A program that fails may exit without reading its input.
  new Blob([input.slice()]).stream().pipeTo(child.stdin).catch(() => {});
  return child.output();
}

/** Whether it exits 0, for a caller that cannot wait. It gets no input. Throws when it cannot be started. */
export function succeeds(argv: readonly string[]): boolean {
  return command(argv, { stdin: "null" }).outputSync().success;
}

/** What it prints, or null when it fails or cannot be started. `env` is all of its environment. */
export function outputOf(argv: readonly string[], env: Record<string, string>): string | null {
  const result = ifReachable(() => command(argv, { env, clearEnv: true, stdin: "null" }).outputSync());
  return result?.success ? new TextDecoder().decode(result.stdout) : null;
}
