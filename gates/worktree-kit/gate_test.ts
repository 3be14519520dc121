import { assertEquals, assertStringIncludes } from "@std/assert";
import { after, describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { gateWorld, judge } from "../../tools/testing/gate_cases.ts";
import { toolCall } from "../../tools/testing/hooks.ts";
import { Simulation } from "../kit/simulation.ts";
import gate from "./gate.ts";

const world = await gateWorld();
world.write({ "main/.gitignore": ".env\n*.log\ndist/\n", "main/.env": "", "main/a.ts": "" });
await world.git("-C", "main", "worktree", "add", "-q", ".claude/worktrees/inner");
await world.git("-C", "main", "-c", "protocol.file.allow=always", "submodule", "add", "-q", world.path("plain"), "sub");
for (const name of [".env", "a.ts"]) Deno.symlinkSync(world.path(`main/${name}`), world.path(`worktree/${name}`));

const write = (where, file_path, tool = "Write") => judge(gate, { where, tool, input: { file_path } }, world);
const play = (payload, config) => new Simulation("/").play(gate, toEvent(payload), { config });
const start = (dir, config) =>
  play({ hook_event_name: "SessionStart", source: "startup", cwd: world.path(dir) }, config);

describe("worktree-kit", () => {
  after(() => world[Symbol.dispose]());

  for (
    const [where, path, refused] of [
      ["main", "{MAIN}/new/deep/b.ts", true],
      ["main", "a.ts", true],
      ["main", "{MAIN}/.env", true],
      ["main", "{MAIN}/.claude/../a.ts", true],
      ["main", "{MAIN}/.claude-notes/a.md", true],
      ["main", "{MAIN}/sub/a.txt", true],
      ["worktree", "{MAIN}/a.ts", true],
      ["worktree", "{WORKTREE}/a.ts", true],
      ["plain", "{MAIN}/a.ts", true],
      ["main", "{MAIN}/.claude/settings.json", false],
      ["main", "{MAIN}/.claude/worktrees/inner/a.ts", false],
      ["main", "{MAIN}-notes/a.md", false],
      ["main", "{WORKTREE}/b.ts", false],
      ["worktree", "{WORKTREE}/.env", false],
      ["plain", "a.txt", false],
    ]
  ) {
    it(`${refused ? "refuses" : "passes"} a write to ${path} from ${where}`, async () => {
      assertEquals(Boolean((await write(where, path)).refuse), refused);
    });
  }

  for (
    const [where, command, refused] of [
      ["main", "echo x > a.ts", true],
      ["main", "sed -i s/a/b/ a.ts", true],
      ["main", "rm a.ts", true],
      ["main", "make > out.log; cat > b.ts <<'EOF'\nx\nEOF", true],
      ["worktree", "cp b.ts {MAIN}/", true],
      ["plain", "cd ../main && echo x | tee b.ts", true],
      ["main", "grep -r x . 2>/dev/null > ../found.txt", false],
      ["main", "echo 'x > a.ts'", false],
      ["main", "rm -rf dist; make > out.log", false],
      ["main", "rm .git/index.lock", false],
      ["main", "cd {WORKTREE} && echo x > b.ts", false],
      ["main", 'echo x > "$OUT"', false],
      ["worktree", "rm a.ts; cp {MAIN}/a.ts b.ts", false],
    ]
  ) {
    it(`${refused ? "refuses" : "passes"} ${JSON.stringify(command)} in ${where}`, async () => {
      assertEquals(Boolean((await judge(gate, { where, input: { command } }, world)).refuse), refused);
    });
  }

  it("gives a way forward that fits where the session is", async () => {
    assertStringIncludes((await write("main", "a.ts", "MultiEdit")).refuse.reason, "EnterWorktree");
    assertStringIncludes((await write("worktree", "{MAIN}/b.ts")).refuse.reason, world.path("worktree/b.ts"));
  });

  it("does not load its check for an edit outside a guarded checkout", async () => {
    const loads = (dir) =>
      gate.concerns(toEvent({ cwd: world.path(dir), ...toolCall("Write", { file_path: "b.ts" }) }), {});
    assertEquals(await Promise.all(["plain", "worktree", "main"].map(loads)), [false, false, true]);
  });

  it("sends only a session in the main checkout to a worktree", async () => {
    assertStringIncludes((await start("main")).context[0].text, "task worktree-kit post-enter");
    assertEquals([(await start("worktree")).context, await start("plain")], [undefined, {}]);
  });

  it("warns of a listed repository with no marker, however the roster was saved", async () => {
    world.write({ roster: `\ufeff${world.path("plain")}/ \r\n\r\n` });
    assertStringIncludes(
      (await start("plain", { roster: world.path("roster") })).notice,
      "has no .claude/auto-worktree",
    );
    assertEquals(await start("foreign", { roster: world.path("roster") }), {});
  });

  it("does nothing at the end of a session that is resumed or has not opted in", async () => {
    const end = (dir, reason) => play({ hook_event_name: "SessionEnd", reason, cwd: world.path(dir) });
    assertEquals([await end("worktree", "resume"), await end("plain", "other")], [{}, {}]);
    assertEquals((await end("worktree", "other")).effects[0].detached, true);
  });

  it("passes everything while it is switched off", async () => {
    world.write({ "main/.claude/auto-worktree-off": "" });
    assertEquals([await write("main", "a.ts"), (await start("main")).context], [{}, undefined]);
  });
});
