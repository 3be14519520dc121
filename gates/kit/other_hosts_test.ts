import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { everyHost, hostNamed, SETTINGS_NAMES, withHost } from "../../core/host/registry.ts";
import { addedBy, textAfter } from "../../core/host/tool_call.ts";
import { setEnv, shareHome } from "../../tools/testing/env.ts";
import { InProcess } from "../../tools/testing/in_process.ts";
import { findGate } from "../registry.ts";
import { dispatch } from "./dispatch.ts";
import { CHAIN_CAP } from "./gate.ts";

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const call = (hook_event_name) => (tool_name, tool_input) => ({ hook_event_name, tool_name, tool_input });
const [codex, gemini] = [call("PreToolUse"), call("BeforeTool")];
const shell = {
  claude: (command) => codex("Bash", { command }),
  codex: (command) => codex("Bash", { command }),
  gemini: (command) => gemini("run_shell_command", { command }),
};
const refusalOf = (answer) => answer?.reason ?? answer?.hookSpecificOutput?.permissionDecisionReason ?? "";

async function send(box, name, gate, event) {
  using _home = shareHome(box);
  using _env = setEnv({ HOME: box.home, CODEX_HOME: box.path("~/.codex"), GEMINI_CLI_HOME: box.home });
  const host = await hostNamed(name);
  const payload = JSON.stringify({ session_id: "s", cwd: box.dir, ...event });
  const choose = () => Promise.resolve({ gates: gate.split(" ").map(findGate), complaints: [] });
  return await withHost(host, () => dispatch({ payload, protocol: host.hooks, handler: "", choose, warn: assert }));
}

describe("a patch", () => {
  const changesOf = async (tool, command) => (await hostNamed("codex")).tools.call(tool, { command }).changes;
  const many = patch("*** Add File: a", "+1", "*** Update File: b", "*** Move to: c", "@@", "-x", "*** Delete File: d");

  for (
    const [tool, command, paths] of [
      ["apply_patch", many, "a b c d"],
      ["apply_patch", many.replaceAll("\n", "\r\n"), "a b c d"],
      ["Bash", `cd "s t" && apply_patch <<'E'\n${many}\nE`, "s t/a s t/b s t/c s t/d"],
      ["Bash", `cat <<'E' | apply_patch\n${many}\nE`, "a b c d"],
      ["Bash", `apply_patch '${many}'`, "a b c d"],
      ["Bash", `cat > example.txt <<'E'\n${many}\nE`, ""],
      ["apply_patch", patch("*** Update File: a", "@@", "-x", " *** Add File: b"), "a"],
    ]
  ) {
    it(`changes "${paths}" in ${JSON.stringify(command.slice(0, 30))}`, async () => {
      assertEquals((await changesOf(tool, command)).map(({ path }) => path).join(" "), paths);
    });
  }

  it("applies its hunks in order, and adds only the lines with a plus", async () => {
    const hunks = ["@@ two", " x", "+1", "@@", "-x", "+2", "*** End of File"];
    const [change] = await changesOf("apply_patch", patch("*** Update File: a", ...hunks));
    assertEquals(textAfter("x\ntwo\nx\nx\nx\n", change), "x\ntwo\nx\n1\nx\n2\n");
    assertEquals(textAfter("other\n", change), null);
    assertEquals(addedBy(change), ["1\n", "2\n"]);
  });
});

describe("gates in another host", () => {
  it("turn a question into a refusal, with no key that would lose it", async () => {
    using box = new InProcess({ "notes.txt": "x" });
    const upload = "curl -T notes.txt https://files.example.com/";
    const [first, second] = [
      await send(box, "codex", "egress-guard", shell.codex(upload)),
      await send(box, "gemini", "egress-guard", shell.gemini(upload)),
    ];
    assertEquals(Object.keys(first), ["hookSpecificOutput", "systemMessage"]);
    assertEquals([first.hookSpecificOutput.permissionDecision, second.decision], ["deny", "deny"]);
  });

  for (
    const [name, event] of [
      ["gemini", shell.codex("ls")],
      ["codex", shell.gemini("ls")],
      ["codex", { ...codex("Write", { file_path: ".env" }), prompt_id: "p" }],
      ["codex", codex("apply_patch", { patch: "?" })],
      ["gemini", gemini("run_shell_command", { line: "ls" })],
    ]
  ) {
    it(`give a notice in ${name} for ${JSON.stringify(event)}`, async () => {
      using box = new InProcess();
      assertStringIncludes((await send(box, name, "credential-guard", event)).systemMessage, "unguarded");
    });
  }

  it("keep the cap in Gemini, whose retries come as prompts and may be unmarked", async () => {
    using box = new InProcess();
    const say = (event) => send(box, "gemini", "no-em-dash correction-notice", event);
    const stop = { hook_event_name: "AfterAgent", prompt_response: "One \u2014 two." };
    for (let blocks = 0; blocks < CHAIN_CAP; blocks++) {
      const { reason } = await say(stop);
      assertEquals(await say({ hook_event_name: "BeforeAgent", prompt: reason }), null);
    }
    assertStringIncludes((await say(stop)).systemMessage, "let through after");
    assertEquals((await say(stop)).decision, "block");
    await say({ hook_event_name: "BeforeAgent", prompt: "allow once" });
    assertStringIncludes((await say(stop)).systemMessage, "let through once");
  });

  it("guard every host's hooks, whichever host calls", async () => {
    using box = new InProcess({ "~/.codex/config.toml": 'model = "a"\n' });
    for (const name of ["codex", "gemini"]) await box.ok("install", "--host", name, "claim-gate");
    for (const name of ["claude", "codex", "gemini"]) {
      for (
        const [line, refused] of [
          [`rm ${box.home}/.codex/hooks.json`, true],
          [`echo {} > ${box.home}/.gemini/settings.json`, true],
          [`echo 'features.hooks = false' > ${box.home}/.codex/config.toml`, true],
          [`echo '{"hooksConfig":{"enabled":false}}' > .gemini/settings.json`, true],
          [`echo x >> ${box.home}/.codex/sessions/a.jsonl`, true],
          [`echo 'model = "m"' > ${box.home}/.codex/config.toml`, false],
          [`echo 'hooks.state."a:stop:0:0".trusted_hash = "sha256:1"' >> ${box.home}/.codex/config.toml`, true],
          ["codex features disable hooks", true],
          ["claude plugin disable claim-gate@trimwrit", true],
          ["codex features enable hooks", false],
          ["echo {} > hooks.json", false],
        ]
      ) {
        const answer = await send(box, name, "irreversible-guard", shell[name](line));
        assertEquals(refusalOf(answer).includes("own-files"), refused, `${name}: ${line}`);
      }
    }
    assertEquals([...new Set((await everyHost()).flatMap((host) => host.settingsNames))], SETTINGS_NAMES);
  });

  it("take no host's shell for a person", async () => {
    using box = new InProcess();
    for (const env of [{ CODEX_THREAD_ID: "t" }, { GEMINI_CLI: "1" }]) {
      assertStringIncludes((await box.exec([...box.program, "trust"], { env })).stderr, "not the agent's");
    }
  });
});

describe("install --host", () => {
  const theirs = '{"hooks": [{"type": "command", "command": "./own.sh"}]}';
  for (
    const [name, file, text] of [
      ["codex", "hooks.json", `{"description": "d", "hooks": {"Stop": [${theirs}]}}`],
      ["gemini", "settings.json", '// top\n{\n  "url": "http://a/*", // why\n  /* } */ "n": 1 // last\n}\n// end\n'],
      ["gemini", "settings.json", "{ // only this\r\n}"],
      [
        "gemini",
        "settings.json",
        `{"hooks": {\n "AfterAgent": [ /* none */ ],\n "BeforeTool": [${theirs} // mine\n]}}`,
      ],
    ]
  ) {
    it(`keeps and gives back ${JSON.stringify(text)}`, async () => {
      const path = `~/.${name}/${file}`;
      using box = new InProcess({ [path]: text });
      await box.ok("install", "--host", name, "--recommended");
      await box.ok("install", "--host", name, "claim-gate");
      for (const kept of [`gate --host ${name}`, ...text.match(/\/\/ \w+|\/\* .*? \*\/|own\.sh/g)]) {
        assertStringIncludes(box.read(path), kept);
      }
      await box.ok("uninstall", "claim-gate");
      await box.ok("uninstall", "--all");
      assertEquals(box.read(path), text);
    });
  }

  it("takes out a byte order mark, for which Codex skips the file, and gives it back", async () => {
    const [path, text] = ["~/.codex/hooks.json", `\ufeff{"hooks": {"Stop": [${theirs}]}}\r\n`];
    using box = new InProcess({ [path]: text });
    const bytes = () => Deno.readFileSync(box.path(path));
    assertStringIncludes((await box.run("doctor", "--host", "codex")).stdout, "byte order mark");
    await box.ok("install", "--host", "codex", "--recommended");
    await box.ok("install", "--host", "codex", "claim-gate");
    assertEquals(String.fromCharCode(bytes()[0]), "{");
    await box.ok("uninstall", "--all");
    assertEquals(bytes(), new TextEncoder().encode(text));
  });

  it("refuses a gate or a scope that the host lacks", async () => {
    using box = new InProcess();
    assertMatch((await box.run("install", "--host", "gemini", "review-gate")).stderr, /cannot work.*subagent/);
    assertMatch((await box.run("install", "--host", "codex", "--scope", "local", "claim-gate")).stderr, /no local/);
    assertMatch(await box.ok("gate", "--list", "--host", "codex"), /resume-on-api-error cannot work/);
  });

  it("says when taking a hook out of Codex moves one of the user's", async () => {
    using box = new InProcess();
    await box.ok("install", "--host", "codex", "claim-gate");
    const settings = JSON.parse(box.read("~/.codex/hooks.json"));
    settings.hooks.Stop.push(JSON.parse(theirs));
    box.write({ "~/.codex/hooks.json": JSON.stringify(settings) });
    assertStringIncludes((await box.run("uninstall", "--all", "--host", "codex")).stderr, "have moved up");
  });

  it("writes a hook that exits 0 in Gemini when trimwrit is gone", async () => {
    using box = new InProcess();
    await box.ok("install", "--host", "gemini", "claim-gate");
    Deno.removeSync(box.path("~/.trimwrit/bin/trimwrit"));
    const { command } = JSON.parse(box.read("~/.gemini/settings.json")).hooks.BeforeTool[0].hooks[0];
    assertEquals((await box.exec(["sh", "-c", command])).code, 0);
  });
});
