import { createHash } from "node:crypto";

/** Letters and digits that look random, and are the same for one seed. Made at run time, so that no file holds one. */
export function randomValue(seed: number, length = 32): string {
  return createHash("sha512").update(`${seed}`).digest("base64").replace(/[^A-Za-z\d]/g, "").slice(0, length);
}
