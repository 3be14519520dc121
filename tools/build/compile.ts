import { dirname, join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { REPOSITORY, say } from "../task.ts";
import { pack } from "./pack.ts";
import { runStep } from "./step.ts";
import { PLATFORM } from "../../core/base/platform.ts";

/** This Deno's own executable can stand in for the runtime that `deno compile` downloads. From 1.45 on, none can. */
const FALLBACK_VERSION = "1.41.0";
const FALLBACK_FOLDER = join(REPOSITORY, ".cache", `deno-${FALLBACK_VERSION}`);

/** A refused download fails at once. This bounds one that stalls, and leaves room for a slow line. */
const DOWNLOAD_TIMEOUT_MS = 90_000;

/**
 * A hook ends before the work that these put off could pay: a first garbage collection, baseline machine code, and
 * machine code for a regex that has run only a few times.
 */
export const SHORT_RUN = "--v8-flags=--min-semi-space-size=4,--no-sparkplug,--regexp-tier-up-ticks=50";

const COMPILE = ["compile", "--quiet", "--allow-all", "--no-config", "--no-check", SHORT_RUN];

/** The folder of `output` is scratch. */
async function compileWithFallback(script: string, output: string): Promise<void> {
  const deno = join(FALLBACK_FOLDER, "bin", "deno");
  if (!statOf(deno)) {
    say(`Installing Deno ${FALLBACK_VERSION} from conda-forge into .cache/`);
    const create = ["create", "--yes", "--quiet", "--prefix", FALLBACK_FOLDER, "--channel", "conda-forge"];
    await runStep(`Installing Deno ${FALLBACK_VERSION}`, ["micromamba", ...create, `deno=${FALLBACK_VERSION}`]);
  }
  const packed = pack(script, deno, dirname(output));
  // File locks are behind --unstable-fs there.
  const argv = [deno, ...COMPILE, "--unstable-fs", "--output", output, packed.script];
  await runStep(`deno compile on ${FALLBACK_VERSION}`, argv, { env: { DENORT_BIN: packed.runtime } });
}

/** Null when it compiled, else the reason why not. */
async function tryCurrent(script: string, output: string, flags: string[] = []): Promise<string | null> {
  if (Deno.env.get("TRIMWRIT_BUILD_FALLBACK")) return "TRIMWRIT_BUILD_FALLBACK is set.";
  try {
    const argv = [Deno.execPath(), ...COMPILE, ...flags, "--output", output, script];
    await runStep(`deno compile on ${Deno.version.deno}`, argv, { timeoutMs: DOWNLOAD_TIMEOUT_MS });
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

async function compileWithEither(script: string, output: string): Promise<string> {
  const reason = await tryCurrent(script, output);
  if (reason === null) return Deno.version.deno;
  say(`Falling back to the runtime of Deno ${FALLBACK_VERSION}: that of ${Deno.version.deno} is not available.`);
  try {
    await compileWithFallback(script, output);
    return FALLBACK_VERSION;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      `neither runtime could be used.\n\n${reason}\n\n${error.message}\n\n` +
        "Let deno compile download its runtime, or install micromamba, or put the executable of " +
        `Deno ${FALLBACK_VERSION} at .cache/deno-${FALLBACK_VERSION}/bin/deno.`,
    );
  }
}

/**
 * Compiles plain JavaScript, with the chunks that it imports, into a self-contained executable. Returns the version of
 * the Deno inside it: the current one when its runtime can be had, else the fallback.
 */
export async function compile(script: string, output: string): Promise<string> {
  Deno.mkdirSync(dirname(output), { recursive: true });
  // A running executable cannot be written to, but it can be replaced.
  const scratch = Deno.makeTempDirSync({ dir: dirname(output), prefix: ".compile-" });
  try {
    const fresh = join(scratch, `program${PLATFORM.exe}`);
    const runtime = await compileWithEither(script, fresh);
    // The fallback writes it with mode 0777.
    if (PLATFORM.posix) Deno.chmodSync(fresh, 0o755);
    Deno.renameSync(fresh, output + PLATFORM.exe);
    return runtime;
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

/** Compiles for the platform `triple`, such as `aarch64-apple-darwin`. It never falls back. */
export async function crossCompile(script: string, output: string, triple: string): Promise<void> {
  const reason = await tryCurrent(script, output, ["--target", triple]);
  if (reason === null) return;
  throw new Refusal(
    `a release needs the runtime of Deno ${Deno.version.deno} for ${triple}, and never uses the fallback.\n\n` +
      `${reason}\n\nLet deno compile download its runtime, or give --local for private packages of this platform.`,
  );
}
