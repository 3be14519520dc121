import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { join } from "@std/path";
import { lintFiles, lintLines } from "../../../../tools/testing/lint.ts";
import { handlerHazard } from "./hook_hazards.ts";

const lint = (handler, { event = "PreToolUse", group = {}, env = {} } = {}) => {
  const hooks = { [event]: [{ ...group, hooks: [{ type: "command", command: "true", ...handler }] }] };
  return lintLines({ "bin/a.sh": "", ".claude/settings.json": JSON.stringify({ env, hooks }) }, { ci: true });
};

describe("hooks that break", () => {
  const BROKEN = [
    ...["sh bin/a.sh", "uv run --quiet ./bin/a.sh", "cat | bash bin/a.sh || true", "sh -e bin/a.sh x"],
    ...['echo "$CLAUDE_TOOL_INPUT"', 'fmt "${CLAUDE_FILE_PATHS}"', "echo ${TOOL_NAME:-}", "$CLAUDE_PLUGIN_ROOT/a"],
  ].map((command) => [{ command }]).concat([
    [{ command: "sh", args: ["bin/a.sh"] }],
    [{ timeout: 5000 }],
    [{ timeout_ms: 5 }],
    [{ timeoutSeconds: 5 }],
    [{}, { group: { timeout: 5 } }],
  ]);
  for (const given of BROKEN) {
    it(`finds ${JSON.stringify(given)}`, async () => assertEquals(await lint(...given), ["1 broken-hook"]));
  }

  const SOUND = [
    ...['cd "$CLAUDE_PROJECT_DIR" && sh bin/a.sh', "sh $CLAUDE_PROJECT_DIR/bin/a.sh", "echo bin/a.sh"],
    ...['TOOL_NAME=$(jq -r .tool_name); echo "$TOOL_NAME"', "# not $CLAUDE_FILE\ntrue", "echo ${CLAUDE_FILE:-a}"],
  ].map((command) => [{ command }]).concat([
    [{ command: "sh bin/a.sh" }, { event: "SessionStart" }],
    [{ command: "echo $CLAUDE_PROJECT_ROOT" }, { env: { CLAUDE_PROJECT_ROOT: "/a" } }],
    ...[600, 1800, 18_000].map((timeout) => [{ timeout }]),
  ]);
  for (const given of SOUND) {
    it(`passes ${JSON.stringify(given)}`, async () => assertEquals(await lint(...given), []));
  }

  it("wants quotes where the project's path has a space", () => {
    const remedy = (command) =>
      handlerHazard("Stop", { type: "command", command }, join("/", "a b"), new Set())?.remedy;
    assertEquals(remedy("sh ${CLAUDE_PROJECT_DIR}/a.sh"), 'Quote it: "$CLAUDE_PROJECT_DIR".');
    assertEquals(remedy('sh "$CLAUDE_PROJECT_DIR/a.sh"'), undefined);
  });
});

it("does not ask for a permission rule that is there already", async () => {
  const allow = ["Edit(out/**)", "MultiEdit(out/**)", "Write(src/**)"];
  const { findings } = await lintFiles({ ".claude/settings.json": JSON.stringify({ permissions: { allow } }) });
  assertEquals(findings.map(({ remedy }) => remedy), [
    "Delete it: Edit(out/**) is there already.",
    "Write Edit(src/**).",
  ]);
});
