import { structuredPatch } from "diff";
import { plainText } from "../core/base/text.ts";
import { printExact } from "./output.ts";

/** Shows a change to a file as a unified diff. */
export function printDiff({ name, before, after }: { name: string; before: string; after: string }): void {
  printExact(`--- ${name}\n+++ ${name}`, "bold");
  for (const hunk of structuredPatch(name, name, plainText(before), plainText(after), "", "", { context: 2 }).hunks) {
    printExact(`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, "cyan");
    for (const line of hunk.lines) printExact(line, line[0] === "-" ? "red" : line[0] === "+" ? "green" : undefined);
  }
}
