import { structuredPatch } from "diff";
import { plainText } from "../core/base/text.ts";
import { print } from "./output.ts";

/** Shows a change to a file as a unified diff. */
export function printDiff({ name, before, after }: { name: string; before: string; after: string }): void {
  print(`--- ${name}\n+++ ${name}`, "bold");
  for (const hunk of structuredPatch(name, name, plainText(before), plainText(after), "", "", { context: 2 }).hunks) {
    print(`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, "cyan");
    for (const line of hunk.lines) print(line, line[0] === "-" ? "red" : line[0] === "+" ? "green" : undefined);
  }
}
