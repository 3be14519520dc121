// What gates make of events that Claude Code never sends and another host would.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../core/host/claude/hooks.ts";
import { gateWorld } from "../tools/testing/gate_cases.ts";
import { verdictOf } from "../tools/testing/verdicts.ts";
import { OWN_FILES } from "./kit/own_files.ts";
import { decideObjections } from "./kit/decide.ts";
import { NO_TURN, Simulation } from "./kit/simulation.ts";
import { GATES } from "./registry.ts";

function eventOf(cwd, details) {
  const call = { name: "patch", input: {}, aliases: [], description: "", changes: [], ...details };
  return { ...toEvent({ hook_event_name: "BeforeAnything", cwd }), name: "beforeTool", call };
}

function play(name, event, world) {
  const gate = [...GATES, OWN_FILES].find((gate) => gate.name === name);
  return new Simulation(event.cwd, world.env).play(gate, event);
}

const whole = (path, text = "") => ({ path, kind: "whole", text });
const moved = (source, path, to) => [
  { path: source, kind: "delete" },
  { path, kind: "edit", source, replacements: [{ from: "1", to, all: false }] },
];

const PATCHES = [
  ["credential-guard", "plain", [whole(".env")], "refuses"],
  ["credential-guard", "plain", [whole("b.txt")], "passes"],
  ["no-em-dash", "plain", [whole("b.txt", "a \u2014 b")], "refuses"],
  ["own-files", "plain", [{ path: ".claude/trimwrit-gates.json", kind: "delete" }], "refuses"],
  ["worktree-kit", "worktree", [{ path: "../main/a.txt", kind: "delete" }], "refuses"],
  ["check-gate", "plain", moved("old.json", "new.json", "1,"), "refuses"],
  ["check-gate", "plain", moved("old.json", "new.json", "2"), "passes"],
];

describe("another host's call", () => {
  it("is judged by every file of a patch, from a tool or from a shell line", async () => {
    using world = await gateWorld();
    Deno.writeTextFileSync(world.path("plain/old.json"), '{"a": 1}');
    for (const [name, where, last, verdict] of PATCHES) {
      const changes = [whole("first.txt"), ...last];
      const line = `apply_patch <<'E'\n${last.map(({ path, text = "" }) => `${path}\n${text}`).join("\n")}\nE`;
      for (const details of [{ kind: "edit" }, { kind: "shell", line, dialect: "bash", dir: "" }]) {
        const result = await play(name, eventOf(world.path(where), { ...details, changes }), world);
        assertEquals(verdictOf(result), verdict, `${name} ${details.kind}`);
      }
    }
  });

  it("is judged in the line's own folder", async () => {
    using world = await gateWorld();
    const details = { kind: "shell", line: "git stash", dialect: "bash", dir: world.path("main") };
    const { refuse } = await play("main-checkout-guard", eventOf(world.path("worktree"), details), world);
    assertStringIncludes(refuse.reason, world.path("main"));
  });

  it("is refused in place of a question that the host cannot ask", async () => {
    const outcomes = [{ gate: { name: "g" }, result: { ask: { reason: "?", class: "c" } }, config: { values: {} } }];
    const store = { read: () => undefined, update: (_, change) => change() };
    for (const [canAsk, action] of [[true, "asked"], [false, "refused"]]) {
      const event = { ...eventOf("/", { kind: "other" }), host: { canAsk } };
      assertEquals((await decideObjections(event, outcomes, store, () => NO_TURN)).objections[0].action, action);
    }
  });
});
