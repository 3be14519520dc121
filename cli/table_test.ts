import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { runProcess } from "../core/base/process/spawn.ts";

async function printed(columns, rows) {
  const script = `import { printTable } from "./table.ts"; printTable(...${JSON.stringify([columns, rows])});`;
  return (await runProcess([Deno.execPath(), "eval", script], { cwd: import.meta.dirname })).stdout.split("\n");
}

describe("printTable", () => {
  it("aligns by the width on screen, with no colour in a pipe", async () => {
    const columns = [{ title: "tag" }, { title: "n", align: "right", width: 3, gap: 2 }, { title: "note" }];
    const rows = [["日本語", "1", ""], [{ text: "e\u0301", color: "red" }, "20", "x"], ["\x1b", "3"]];
    assertEquals(await printed(columns, rows), [
      "tag       n note",
      "-".repeat(72),
      "日本語    1",
      "e\u0301        20 x",
      "\\u001b    3",
      "",
    ]);
  });

  it("keeps a cell with a line break or a tab on its row", async () => {
    assertEquals(await printed([{}, {}], [["a\nb\tc", "x"], ["d", "y"]]), ["a b c x", "d     y", ""]);
  });
});
