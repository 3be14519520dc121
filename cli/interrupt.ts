import { PLATFORM } from "../core/base/platform.ts";

const EXIT_BY_SIGNAL = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

/**
 * Runs work that Ctrl-C, a closed terminal or SIGTERM asks to stop, rather than kills, so that it can stop its
 * children and keep what it has. The exit code is then the signal's, as a shell would report it.
 */
export async function interruptible(work: (signal: AbortSignal) => Promise<number>): Promise<number> {
  const controller = new AbortController();
  let exitCode: number | undefined;
  const listeners = PLATFORM.stopSignals.map((name) => {
    const listener = (): void => {
      exitCode ??= EXIT_BY_SIGNAL[name];
      controller.abort();
    };
    Deno.addSignalListener(name, listener);
    return { name, listener };
  });
  try {
    const code = await work(controller.signal);
    return exitCode ?? code;
  } catch (error) {
    if (exitCode === undefined || error !== controller.signal.reason) throw error;
    return exitCode;
  } finally {
    for (const { name, listener } of listeners) Deno.removeSignalListener(name, listener);
  }
}
