import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { trustedConfigs } from "./settings.ts";

it("counts a folder's config.toml when Codex trusts that folder or its repository", async () => {
  using box = new Sandbox({ "repo/a/b/notes.md": "" });
  await box.git("init", "-q", "repo");
  for (const [trusted, folders] of [[".", []], ["repo", ["repo", "repo/a", "repo/a/b"]], ["repo/a", ["repo/a"]]]) {
    const user = { projects: { [box.path(trusted)]: { trust_level: "trusted" } } };
    assertEquals(trustedConfigs(user, box.path("repo/a/b")), folders.map((at) => box.path(`${at}/.codex/config.toml`)));
  }
});
