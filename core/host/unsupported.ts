import { Refusal } from "../base/errors.ts";

/** Stands for a part that a host lacks. It loads like any other, and each of its functions refuses. */
export function unsupported<Part extends object>(job: string): Part {
  function refuse(): never {
    throw new Refusal(`this version of trimwrit cannot ${job}.`);
  }
  return new Proxy({} as Part, { get: () => refuse });
}
