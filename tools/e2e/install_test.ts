import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { statOf } from "../../core/base/store/paths.ts";
import { Sandbox } from "../testing/sandbox.ts";

const [USER, PROJECT, LOCAL] = ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"];
const GATE = "explicit-subagent-model";
const CALL = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "s", tool_name: "Agent", tool_input: {} });

const hooksOf = (sandbox, file) => JSON.parse(sandbox.read(file).trim()).hooks;

/** Runs a file's PreToolUse handler as the client would. */
function fire(sandbox, file, env = {}) {
  const { command, args } = hooksOf(sandbox, file).PreToolUse[0].hooks[0];
  return sandbox.exec(args ? [command, ...args] : ["/bin/sh", "-c", command], { stdin: CALL, env });
}

describe("install", () => {
  it("keeps one handler per event, is idempotent, and uninstall gives every byte back", async () => {
    const original = '\ufeff{\r\n\t"hooks": {\r\n\t\t"Stop": [ {"hooks": [{"command": "mine"}]} ]\r\n\t}\r\n}';
    using sandbox = new Sandbox({ "~/dotfiles/s.json": original, "~/.claude/CLAUDE.md": "" });
    Deno.chmodSync(sandbox.path("~/dotfiles/s.json"), 0o600);
    Deno.symlinkSync(sandbox.path("~/dotfiles/s.json"), sandbox.path(USER));
    await sandbox.ok("install", "claim-gate");
    const first = sandbox.read(USER);
    await sandbox.ok("install", "no-em-dash");
    const { Stop } = hooksOf(sandbox, USER);
    assertEquals(Stop.map(({ hooks }) => hooks[0].args), [undefined, ["gate", "claim-gate", "no-em-dash"]]);
    assert(!/[^\r]\n/.test(sandbox.read(USER)));
    assertMatch(await sandbox.ok("install", "no-em-dash"), /^already installed/);
    await sandbox.ok("uninstall", "no-em-dash");
    assertEquals(sandbox.read(USER), first);
    await sandbox.ok("uninstall", "claim-gate");
    assertEquals(sandbox.read(USER), original);
    assert(Deno.lstatSync(sandbox.path(USER)).isSymlink);
    assertEquals(Deno.statSync(sandbox.path(USER)).mode & 0o777, 0o600);
  });

  it("has the client wait for guards alone, unless it waits at every call anyway", async () => {
    using sandbox = new Sandbox();
    const before = () =>
      hooksOf(sandbox, USER).PreToolUse.map(({ matcher, hooks: [{ args, async }] }) => [matcher, args.slice(1), async]);
    await sandbox.ok("install", GATE, "skill-keeper");
    const [apart, [[matcher]]] = [sandbox.read(USER), before()];
    assertMatch(matcher, /^Agent\|/);
    assertEquals(before(), [[matcher, [GATE], undefined], [undefined, ["skill-keeper"], true]]);
    await sandbox.ok("install", "rule-guard");
    assertEquals(before(), [[undefined, [GATE, "rule-guard", "skill-keeper"], undefined]]);
    await sandbox.ok("uninstall", "rule-guard");
    assertEquals(sandbox.read(USER), apart);
    await sandbox.ok("uninstall", GATE, "skill-keeper");
    assertEquals(statOf(sandbox.path(USER)), null);
  });

  it("writes handlers that run from any path, and none of this machine's in the project", async () => {
    using sandbox = new Sandbox();
    sandbox.env.TRIMWRIT_HOME = join(sandbox.base, `l'été "à" $HOME`);
    for (const [scope, file] of [["project", PROJECT], ["local", LOCAL]]) {
      await sandbox.ok("install", GATE, "--scope", scope);
      assertStringIncludes((await fire(sandbox, file)).stdout, '"deny"');
    }
    assert(!sandbox.read(PROJECT).includes(sandbox.base));
    const missing = await fire(sandbox, PROJECT, { TRIMWRIT_HOME: sandbox.tmp });
    assertEquals([missing.code, missing.stdout, missing.stderr], [0, "", ""]);
  });

  it("keeps a teammate's unknown gate, with its tools, until it is named", async () => {
    using sandbox = new Sandbox();
    await sandbox.ok("install", GATE, "--scope", "project");
    sandbox.write({ [PROJECT]: sandbox.read(PROJECT).replaceAll(GATE, "newer-gate").replace("Agent|", "Novel|") });
    await sandbox.ok("install", "claim-gate", "--scope", "project");
    await sandbox.ok("uninstall", "claim-gate");
    const { PreToolUse: [group], Stop } = hooksOf(sandbox, PROJECT);
    assertMatch(`${group.matcher} ${group.hooks[0].command}`, /^Novel\|.* gate newer-gate \|\|/);
    assertEquals(Stop, undefined);
    await sandbox.ok("uninstall", "newer-gate");
    assertEquals(statOf(sandbox.path(".claude")), null);
  });

  for (
    const [settings, cause] of [
      ['{"permissions":{"defaultMode":"accept-edits"}}', /will not run yet: .*defaultMode.*skips the whole file/],
      ['{"disableAllHooks":true}', /will not run while disableAllHooks in /],
      ["{}", null],
    ]
  ) {
    it(`says whether the client would start a gate beside ${settings}`, async () => {
      using sandbox = new Sandbox({ [USER]: settings });
      const { code, stderr } = await sandbox.run("install", GATE);
      assertEquals([code, stderr.includes("will not run")], [0, cause !== null]);
      if (cause) assertMatch(stderr, cause);
    });
  }

  it("writes nothing for a dry run, an unknown gate or a file that it cannot parse", async () => {
    using sandbox = new Sandbox({ [PROJECT]: '{"hooks": {},}' });
    assertMatch(await sandbox.ok("install", GATE, "--dry-run"), /^\+ +"PreToolUse"/m);
    assertMatch((await sandbox.run("install", GATE, "claim-gat")).stderr, /Did you mean claim-gate/);
    assertEquals([...Deno.readDirSync(sandbox.home)], []);
    const { code, stderr } = await sandbox.run("install", GATE, "--scope", "project");
    assertEquals([code, sandbox.read(PROJECT)], [2, '{"hooks": {},}']);
    assertMatch(stderr, /settings\.json is not valid JSON/);
  });
});

describe("uninstall --all", () => {
  it("reaches other projects, goes on past a broken file, and keeps the user's data", async () => {
    using sandbox = new Sandbox({ "~/other/.claude/settings.json": "\n", "~/.trimwrit/refusals.jsonl": "{}\n" });
    await sandbox.ok("install", GATE);
    await sandbox.ok("install", GATE, "--scope", "project", "--root", sandbox.path("~/other"));
    const installed = sandbox.read(USER);
    sandbox.write({ [USER]: `${installed},` });
    assertEquals((await sandbox.run("uninstall", "--all")).code, 2);
    assertEquals(sandbox.read("~/other/.claude/settings.json"), "\n");
    assert(statOf(sandbox.path("~/.trimwrit/bin/trimwrit")));

    sandbox.write({ [USER]: installed });
    assertMatch(await sandbox.ok("uninstall", "--all", "--dry-run"), /^would remove/);
    assertEquals(sandbox.read(USER), installed);
    await sandbox.ok("uninstall", "--all");
    assertEquals([USER, "~/.trimwrit/bin/trimwrit"].map((file) => statOf(sandbox.path(file))), [null, null]);
    assertEquals(sandbox.read("~/.trimwrit/refusals.jsonl"), "{}\n");
  });
});
