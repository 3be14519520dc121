import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { runProcess } from "../process/spawn.ts";
import { shellQuote } from "./quote.ts";

it("a quoted word reaches the program as it was", async () => {
  const words = ["plain", "", "two words", "it's", "$HOME `id` $(id)", "a\nb", "~", "*", "A=1", "é;&|<>#", "\\"];
  const { stdout } = await runProcess(["sh", "-c", `printf '%s\\0' ${words.map(shellQuote).join(" ")}`]);
  assertEquals(stdout.split("\0").slice(0, -1), words);
});
