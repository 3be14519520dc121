import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { it } from "@std/testing/bdd";
import { renderPages } from "./cli_docs.ts";
import { REPOSITORY } from "./task.ts";

it("the generated pages of the reference are current", async () => {
  for (const [page, text] of Object.entries(await renderPages())) {
    assertEquals(Deno.readTextFileSync(join(REPOSITORY, page)), text, "run `deno task docs`");
  }
});
