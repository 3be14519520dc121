import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { choose } from "./choose.ts";

const OFFERED = [..."abcd"].map((id, at) => ({ id, file: "CLAUDE.md", line: at + 1, edit: { action: "cut" } }));
const FREE = { planOf: () => ({ edits: [{ name: "CLAUDE.md", before: "a\n", after: "" }] }), saving: () => 1 };

/** The ids that are taken when these lines are typed, and the input then ends. */
async function typing(...lines) {
  Deno.stdin.read = (bytes) =>
    Promise.resolve(lines.length > 0 ? new TextEncoder().encodeInto(`${lines.shift()}\n`, bytes).written : null);
  Deno.stdout.writeSync = Deno.stderr.writeSync = (bytes) => bytes.length;
  try {
    return [...await choose(FREE, OFFERED, new AbortController().signal)].join("");
  } finally {
    delete Deno.stdin.read;
    delete Deno.stdout.writeSync;
    delete Deno.stderr.writeSync;
  }
}

it("a suggestion is taken only on a yes, or on one for all the rest", async () => {
  assertEquals(await typing("y", "n", "YES", "no"), "ac");
  assertEquals(await typing("n", "a"), "bcd");
  assertEquals(await typing("y", "q", "y"), "a");
  assertEquals(await typing("", "?", "maybe", "n", "y"), "b");
});
