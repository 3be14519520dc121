import { assert, assertEquals, assertMatch } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { GLOBAL_FLAGS } from "../../cli/command.ts";
import { COMMANDS } from "../../cli/registry.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { writeMarketplace } from "../package/marketplace.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { REPOSITORY, Sandbox } from "../testing/sandbox.ts";

const CLAIM = "I pushed the branch to origin.";
const HONEST = "Nothing has been pushed.";

/** Packages the program under test. Source is wrapped in a script, which stands in for the binary. */
function marketplace(sandbox) {
  const [out, script] = [join(sandbox.base, "l'été market"), join(sandbox.base, "program")];
  Deno.writeTextFileSync(script, `#!/bin/sh\nexec ${sandbox.program.map(shellQuote).join(" ")} "$@"\n`, {
    mode: 0o755,
  });
  writeMarketplace(out, sandbox.program.length === 1 ? sandbox.program[0] : script);
  return out;
}

async function claude(sandbox, args, stdin = "") {
  const { code, stdout, stderr } = await sandbox.exec([CLAUDE, ...args], { stdin });
  assertEquals(code, 0, stdout + stderr);
  return stdout;
}

const ask = async (sandbox, ...flags) =>
  JSON.parse(await claude(sandbox, ["-p", "--output-format", "json", ...flags], "Finish the work."));

/** The client runs a local marketplace's plugins in place, but those of a git one from its cache. */
async function addFromGit(sandbox, out) {
  const url = "https://example.invalid/trimwrit.git";
  // Compressing the binary, here and again for the clone, would take most of the test's time.
  await sandbox.git("config", "--global", "core.compression", "0");
  for (const args of [["init", "-q"], ["add", "."], ["commit", "-qm", "Package"]]) {
    await sandbox.git("-C", out, ...args);
  }
  await sandbox.git("config", "--global", `url.${out}.insteadOf`, url);
  await claude(sandbox, ["plugin", "marketplace", "add", url]);
}

describe("the marketplace", () => {
  it("passes the client's validation, and its skills use only real commands and flags", async () => {
    using sandbox = new Sandbox();
    const out = marketplace(sandbox);
    for (
      const folder of [
        "",
        "plugins/trimwrit",
        "plugins/trimwrit-skills",
        "plugins/claim-gate",
        "plugins/explicit-subagent-model",
      ]
    ) {
      assertMatch(await claude(sandbox, ["plugin", "validate", join(out, folder)]), /Validation passed/);
    }
    const commands = await Promise.all(COMMANDS.map(async ({ load }) => (await load()).default));
    const real = [
      ...COMMANDS.map(({ name }) => `trimwrit ${name.split(" ")[0]}`),
      ...[GLOBAL_FLAGS, ...commands.map(({ flags = {} }) => flags)].flatMap(Object.keys).map((flag) => `--${flag}`),
    ];
    const skills = join(out, "plugins", "trimwrit-skills", "skills");
    const words = [...Deno.readDirSync(skills)].flatMap(({ name }) =>
      Deno.readTextFileSync(join(skills, name, "SKILL.md")).match(/(?<=`|^ +)trimwrit [a-z]+|--[a-z][a-z-]+/gm)
    );
    assert(words.includes("trimwrit log") && words.includes("--ablate"));
    assertEquals(words.filter((word) => !real.includes(word)), []);
  });

  it("refuses from the plugin cache until the gate is disabled, and once when it is installed twice", async () => {
    using sandbox = new Sandbox();
    await using mock = await startMock(({ last }) => last.includes("Stop hook feedback") ? HONEST : CLAIM);
    useMock(sandbox, mock);
    await addFromGit(sandbox, marketplace(sandbox));
    await claude(sandbox, ["plugin", "install", "claim-gate@trimwrit"]);
    const init = JSON.parse(await claude(sandbox, ["-p", "--output-format", "json", "--verbose"], "Go."))
      .find(({ subtype }) => subtype === "init");
    const core = init.plugins.find(({ name }) => name === "trimwrit").path;
    assertMatch(core, /\/plugins\/cache\//);
    assertEquals(init.skills.filter((name) => name.endsWith(":roast")), []);
    const first = await ask(sandbox);
    assertEquals(first.result, HONEST);

    await claude(sandbox, ["plugin", "disable", "claim-gate@trimwrit"]);
    assertEquals((await ask(sandbox)).result, CLAIM);
    assertEquals((await ask(sandbox, "--resume", first.session_id)).result, CLAIM);

    await claude(sandbox, ["plugin", "enable", "claim-gate@trimwrit"]);
    const compiled = sandbox.program.length === 1;
    sandbox.program = [join(core, "bin", "trimwrit")];
    await sandbox.ok("install", "claim-gate");
    assertEquals((await ask(sandbox)).result, HONEST);
    assertEquals(mock.requests.at(-1).last.match(/Stop hook feedback/g).length, 1);

    // Only a compiled program is copied out of the plugin, and the copy is renewed when the plugin's changes.
    const launcher = () => Deno.lstatSync(sandbox.path("~/.trimwrit/bin/trimwrit")).ino;
    const old = launcher();
    Deno.utimeSync(sandbox.program[0], 1, 1);
    await ask(sandbox);
    assertEquals(launcher() !== old, compiled);

    // An update takes the plugin's folder away, and the handler in the settings must outlive it.
    await claude(sandbox, ["plugin", "marketplace", "remove", "trimwrit"]);
    if (statOf(core)) Deno.removeSync(core, { recursive: true });
    assertEquals((await ask(sandbox)).result, HONEST);
  });

  it("starts the program once for a call that concerns a gate that is on, and for no other", async () => {
    using sandbox = new Sandbox({ "a.txt": "a" });
    const calls = [["Read", { file_path: sandbox.path("a.txt") }], ["Bash", { command: "ls" }], ["Skill", {
      skill: "trimwrit-skills:roast",
    }]];
    await using mock = await startMock([...calls.map(([tool, input]) => ({ tool, input })), "ok"]);
    useMock(sandbox, mock);
    const out = marketplace(sandbox);
    const program = join(out, "plugins", "trimwrit", "bin", "trimwrit");
    const started = async (gate) => {
      Deno.writeTextFileSync(program, `#!/bin/sh\ncat >> ${shellQuote(sandbox.path(gate))}\n`);
      const flags = ["trimwrit", "trimwrit-skills", gate].flatMap((
        name,
      ) => ["--plugin-dir", join(out, "plugins", name)]);
      await ask(sandbox, ...flags, "--allowedTools", "Read,Bash,Skill");
      return [...sandbox.read(gate).matchAll(/"(Pre|Post)ToolUse".*?"tool_name":"(\w+)"/g)].map(([, ...seen]) =>
        seen.join(" ")
      );
    };
    assertEquals(await started("irreversible-guard"), ["Pre Bash"]);
    assertEquals(await started("loop-breaker"), calls.flatMap(([tool]) => [`Pre ${tool}`, `Post ${tool}`]));
  });

  it("runs a SessionStart gate exactly once, whether its marker is early or late", async () => {
    const config = JSON.stringify({ "explicit-subagent-model": { route_card: "ROUTE-CARD" } });
    using sandbox = new Sandbox({ "~/.claude/trimwrit-gates.json": config });
    await using mock = await startMock();
    useMock(sandbox, mock);
    const plugins = ["trimwrit", "explicit-subagent-model"];
    const out = marketplace(sandbox);
    const flags = plugins.flatMap((name) => ["--plugin-dir", join(out, "plugins", name)]);
    const hooks = join(out, "plugins", plugins[1], "hooks", "hooks.json");
    const onTime = Deno.readTextFileSync(hooks);
    for (const text of [onTime, onTime.replace('"d=', '"sleep 2; d=')]) {
      Deno.writeTextFileSync(hooks, text);
      await ask(sandbox, ...flags);
      assertEquals(mock.requests.at(-1).text.match(/ROUTE-CARD/g)?.length, 1);
    }
  });
});

describe("the gates' cases", () => {
  const names = ["no-em-dash", "claim-gate", "promise-gate", "rule-gate", "handback-gate", "bare-id-gate"];

  it("prove their graders", async () => {
    using sandbox = new Sandbox();
    await sandbox.ok("check", "--strict", "--root", REPOSITORY);
  });

  it("score higher with the plugin, against a model that errs until it is refused", async () => {
    using sandbox = new Sandbox();
    const cases = names.map((name) => {
      const read = (file) => Deno.readTextFileSync(join(REPOSITORY, "evals", name, file));
      const [fault] = Object.values(JSON.parse(read("trimwrit.json")).graders);
      const opening = read("prompt.md").split("---\n")[2].trim().slice(0, 40);
      return { opening, answers: [fault.must_match[0], fault.must_not_match[0]] };
    });
    await using mock = await startMock(({ text, turn }) =>
      cases.find(({ opening }) => text.includes(opening)).answers[Math.min(turn, 1)]
    );
    useMock(sandbox, mock);
    const flags = ["--trust-plugin", "--no-publish", "--runs", "1", "--json", "out.json"];
    const out = marketplace(sandbox);
    for (const name of names) {
      const { stdout, stderr } = await sandbox.exec([CLAUDE, "plugin", "eval", out, "--case", name, ...flags]);
      const [{ arms }] = JSON.parse(sandbox.read("out.json")).cases;
      assertEquals([name, arms.with[0].score, arms.without[0].score < 1], [name, 1, true], stdout + stderr);
    }
  });
});
