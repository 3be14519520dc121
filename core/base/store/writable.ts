import { dirname } from "@std/path";
import { isSystemError, Refusal } from "../errors.ts";
import { realPath, statOf } from "./paths.ts";

/** Refuses a file that `writeAtomic` could not replace, so that the ledger never records an edit that must fail. */
export function checkWritable(path: string): void {
  const real = realPath(path);
  const mode = statOf(real)?.mode ?? null;
  if (mode !== null && (mode & 0o222) === 0) throw new Refusal(`${path} is read-only. Make it writable first.`);
  let folder = dirname(real);
  while (statOf(folder) === null) folder = dirname(folder);
  try {
    Deno.removeSync(Deno.makeTempFileSync({ dir: folder, prefix: ".trimwrit-" }));
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new Refusal(`${path} cannot be written, because ${folder} is not a writable folder. Make it one first.`);
  }
}
