import { assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { setEnv } from "../../tools/testing/env.ts";
import { InProcess } from "../../tools/testing/in_process.ts";
import { Sandbox } from "../../tools/testing/sandbox.ts";
import { hostsInUse } from "./all_hosts.ts";
import { host, HOST_NAMES, hostNamed, ownUserDir, withHost } from "./registry.ts";
import { defaultJudgeModel } from "./runner.ts";

describe("the current host", () => {
  it("holds across awaits, nests, and ends with the work, however that ends", async () => {
    const [codex, gemini] = [await hostNamed("codex"), await hostNamed("gemini")];
    const seen = await withHost(codex, async () => {
      await new Promise((wake) => setTimeout(wake));
      return [withHost(gemini, () => host.name), host.name];
    });
    assertEquals(seen, ["gemini", "codex"]);
    assertThrows(() => withHost(codex, () => JSON.parse("")));
    await assertRejects(() => withHost(codex, () => Promise.reject(new Error())));
    assertEquals(host.name, "claude");
  });

  it("is followed by parts that were imported before and after the host was loaded", async () => {
    const hosts = await Promise.all(HOST_NAMES.map(hostNamed));
    const { transcriptsDir } = await withHost(hosts[1], () => import("./transcript/list.ts"));
    using _ = setEnv({ CLAUDE_CONFIG_DIR: "/a" });
    assertEquals(transcriptsDir(), "/a/projects");
    assertEquals(hosts.map((one) => withHost(one, defaultJudgeModel).split("-")[0]), ["claude", "gpt", "gemini"]);
  });

  it("does not move our own settings", async () => {
    assertEquals(withHost(await hostNamed("codex"), ownUserDir), host.userDir());
  });
});

describe("the hosts in use", () => {
  for (
    const [files, expected, named] of [
      [[], "claude"],
      [["AGENTS.md", ".gemini/styleguide.md"], "claude"],
      [["AGENTS.md", "~/.codex/auth.json", "~/.claude/.trimwrit/ledger.jsonl"], "codex"],
      [["CLAUDE.md", "GEMINI.md", "~/.codex/config.toml"], "claude codex gemini"],
      [["GEMINI.md"], "gemini"],
      [["CLAUDE.md"], "codex", "codex"],
    ]
  ) {
    it(`${files} ${named ?? ""}: ${expected}`, async () => {
      using box = new Sandbox(Object.fromEntries([...files, "sub/a"].map((name) => [name, ""])));
      using _ = setEnv({ HOME: box.home });
      await box.git("init");
      for (const dir of [box.dir, box.path("sub")]) {
        assertEquals(hostsInUse(dir, named).map(({ name }) => name).join(" "), expected);
      }
    });
  }
});

describe("--host", () => {
  it("refuses an unknown name", async () => {
    using box = new InProcess();
    assertStringIncludes((await box.run("gate", "--list", "--host", "x")).stderr, "must be claude or codex or gemini");
  });

  it("gives a notice in a hook for an unknown name, and for a payload that is not understood", async () => {
    using box = new Sandbox();
    const stop = JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: box.dir });
    for (const [flag, stdin, notice] of [["--host=x", stop, 'not "x"'], ["--host=gemini", "[]", "trimwrit"]]) {
      const { code, stdout } = await box.exec([...box.program, "gate", flag, "no-em-dash"], { stdin });
      assertEquals(code, 0);
      assertStringIncludes(JSON.parse(stdout).systemMessage, notice);
    }
  });
});
