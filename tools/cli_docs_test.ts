import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { readText } from "../core/base/store/files.ts";
import { CLI_PAGE, renderCliPage } from "./cli_docs.ts";

describe("docs/reference/commands.md", () => {
  it("is current", async () => {
    assertEquals(readText(CLI_PAGE), await renderCliPage(), "run `deno task docs`");
  });
});
