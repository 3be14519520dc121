import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { isDocument } from "./discover.ts";

describe("isDocument", () => {
  it("takes READMEs, docs and ADRs in any letter case", () => {
    const files = ["README", "a/Readme.fr.MD", "Docs/a/b.rst", "docs/agents.md", "adr/0001.md", "ADR-002-queue.md"];
    assertEquals(files.filter(isDocument), files);
  });

  it("leaves code, rule files and other people's docs", () => {
    const files = ["readme.ts", "notes.md", "docs/CLAUDE.md", "docs/requirements.txt", "vendor/a/README.md"];
    assertEquals(files.filter(isDocument), []);
  });
});
