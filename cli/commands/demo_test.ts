import { assertEquals, assertMatch } from "@std/assert";
import { it } from "@std/testing/bdd";
import { InProcess } from "../../tools/testing/in_process.ts";

it("demo trims a file and prunes a rule with no client, and leaves nothing behind", async () => {
  using box = new InProcess();
  const shown = await box.ok("demo");
  assertMatch(shown, /simulated[^]*\n-- This project uses pnpm[^]*earns its place[^]*\n-Never use emoji/);
  assertEquals([...Deno.readDirSync(box.dir), ...Deno.readDirSync(box.tmp)], []);
});
