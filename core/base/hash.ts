import { createHash } from "node:crypto";

/** Lower-case hex SHA-256. */
export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** 64 bits of it, for an id that must come out the same on every machine. */
export function shortHash(text: string): string {
  return sha256(text).slice(0, 16);
}
