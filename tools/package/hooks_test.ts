import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { toEvent } from "../../core/host/claude/hooks.ts";
import { TOOLS_OF } from "../../core/host/claude/tools.ts";
import { handles } from "../../gates/kit/gate.ts";
import { withOwnFiles } from "../../gates/kit/own_files.ts";
import { GATES } from "../../gates/registry.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { coreHooks } from "./hooks.ts";

const { hooks } = coreHooks(GATES);
const TOOLS = [...Object.values(TOOLS_OF).flat(), "mcp__github__create_pull_request", "mcp__db__query", "Bashful"];

function handlersFor(event, tool) {
  const fits = ({ matcher = "" }) =>
    /^[\w|]+$/.test(matcher) ? matcher.split("|").includes(tool) : new RegExp(matcher).test(tool);
  return hooks[event].filter(fits).flatMap((group) => group.hooks);
}

describe("the core plugin's hooks", () => {
  it("give a call to one handler, which looks for just the gates that it concerns", () => {
    for (const event of ["PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"]) {
      for (const tool of TOOLS) {
        const sent = toEvent({ hook_event_name: event, tool_name: tool, cwd: "/" });
        const concerned = GATES.filter((gate) => withOwnFiles([gate]).some((one) => handles(one, sent)));
        const sought = handlersFor(event, tool).map(({ command }) => command.match(/(?<=\$d\/)[\w-]+/g));
        assertEquals(sought, [concerned.map(({ name }) => name)], `${event} ${tool}`);
      }
    }
  });

  it("start the program when a gate that is on is concerned, or when the markers cannot be found", async () => {
    using box = new Sandbox({
      "a b/bin/trimwrit": '#!/bin/sh\necho "$@"',
      "state/sessions/s/plugins-1/claim-gate": "",
    });
    Deno.chmodSync(box.path("a b/bin/trimwrit"), 0o755);
    const started = async (event, tool, session = "s") => {
      const env = [`CLAUDE_PLUGIN_ROOT=${box.path("a b")}`, `TRIMWRIT_HOME=${box.path("state")}`, "CLAUDE_PID=1"];
      const [{ command }] = handlersFor(event, tool);
      const { code, stdout } = await box.exec([
        "env",
        ...env,
        `CLAUDE_CODE_SESSION_ID=${session}`,
        "sh",
        "-c",
        command,
      ]);
      return [code, stdout.trim()];
    };
    assertEquals(await started("Stop", ""), [0, "gate --enabled"]);
    assertEquals(await started("PreToolUse", "Read"), [0, ""]);
    assertEquals(await started("PostToolUse", "Bash"), [0, ""]);
    assertEquals(await started("PreToolUse", "Read", "unknown"), [0, "gate --enabled"]);
  });
});
