import { assertEquals, assertMatch, assertRejects } from "@std/assert";
import { resolve } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { Refusal } from "../../core/base/errors.ts";
import { otherHostsOf } from "../../core/measure/prune/proof.ts";
import { jobEnvironment } from "../../core/upkeep/schedule/environment.ts";
import { setEnv, shareHome } from "../../tools/testing/env.ts";
import { MODEL } from "../../tools/testing/harness.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { lab, rule } from "./testdata/lab.ts";

describe("trim with several hosts", () => {
  it("deletes a line that two hosts load only when it is inert for each, or for the one named", async () => {
    using p = await lab("@AGENTS.md\n");
    p.box.write({ "AGENTS.md": rule("alpha") + rule("beta") + rule("gamma"), "~/.codex/config.toml": "" });
    const trim = (...args) => p.json("trim", "AGENTS.md", "--model", MODEL, "--yes", "--budget", "300", ...args);
    p.knows = () => ["alpha", "gamma"];
    const first = await trim("--apply");
    assertEquals([first.removed, first.kept.length], [[], 2]);
    assertMatch(first.kept[0].why, /Codex CLI loads AGENTS.md too.*--host codex.*--host claude/);
    assertEquals((await trim("--host", "claude")).removable.length, 2);

    // The same model's name, so that only the host keeps their runs apart.
    p.knows = () => ["alpha"];
    const second = await trim("--host", "codex");
    assertEquals(second.units.map(({ state }) => state), ["inert", "keep", "keep"]);
    await trim("--apply");
    assertEquals(p.box.read("AGENTS.md"), rule("beta") + rule("gamma"));
    await assertRejects(() => trim("--host", "codex", "--max-usd", "1"), Refusal, "Use --max-tokens");
  });

  it("tells a scheduled job where each host's folder is", () => {
    using _ = setEnv({ CODEX_HOME: "codex", GEMINI_CLI_HOME: "above" });
    const { CODEX_HOME, GEMINI_CLI_HOME } = jobEnvironment();
    assertEquals([CODEX_HOME, GEMINI_CLI_HOME], [resolve("codex"), resolve("above")]);
  });

  it("keeps a deferred rule whose trigger line another host loads", () => {
    using box = new Sandbox({ "AGENTS.md": "When canning, read the page.\n", "~/.codex/config.toml": "" });
    using _ = shareHome(box);
    const file = { path: box.path(".claude/on-demand/R1.md"), name: ".claude/on-demand/R1.md" };
    const why = (trigger_in) => otherHostsOf(box.dir, () => [])({ file, rule: { id: "R1", details: { trigger_in } } });
    assertMatch(why("AGENTS.md"), /Codex CLI loads AGENTS.md too/);
    assertEquals(why("CLAUDE.md"), null);
  });
});
