import { plainText } from "../base/text.ts";
import { fingerprint } from "../base/store/session.ts";

/** Tells one plan from another. Ticked boxes, line ends and trailing spaces are no change. */
export function planFingerprint(text: string): string {
  const lines = plainText(text).split("\n").map((line) =>
    line.trimEnd().replace(/^(\s*(?:[-*+]|\d+[.)])\s+)\[x\]/i, "$1[ ]")
  );
  return fingerprint(lines.join("\n").trim());
}
