import { assert, assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { validate } from "../../core/base/validate.ts";
import { GUARD } from "../../core/rules/ledger/details.ts";
import { whyNeverFires } from "../../core/deliver/guard/set.ts";
import { bash, hook, toolCall } from "../../tools/testing/hooks.ts";
import { InProcess } from "../../tools/testing/in_process.ts";

const SAMPLES = ["--pattern", "word", "--refuses", "word", "--passes", "other"];

function withGuard(guard) {
  const set = { status: "live", text: "Never say it.", details: { guard } };
  return new InProcess({
    ".trimwrit/ledger.jsonl": `${JSON.stringify({ kind: "rule", rule: "R1", ref: "u1", set })}\n`,
  });
}

/** What each of the three commands says of the one guard. */
async function inForce(box) {
  const json = async (...words) => JSON.parse((await box.run(...words, "--json")).stdout);
  const [guards, list, doctor] = await Promise.all([
    json("rule", "guard"),
    json("rule", "list", "--delivery", "guard"),
    json("doctor"),
  ]);
  const sound = doctor.checks.every(({ name, status }) => name !== "delivery" || status === "ok");
  return [guards.guarded[0].in_force, list.rules[0].guard.in_force, sound];
}

describe("a guard that could never fire", () => {
  it("is told by its tools and field", () => {
    for (
      const [tool, field, cause] of [
        ["Write", "new_string", /Write has no field new_string/],
        ["Edit,write", "new_string", /Write has no field/],
        ["Bash", "cmd", /It has command/],
        ["Task", "command", /Agent has no field/],
        ["Wirte", "", /Did you mean Write/],
        ["BashTool", "", /Did you mean Bash/],
        ["Tasks", "", /Did you mean Task/],
        ["PreToolUse", "", /is an event/],
        ["Bash(git:*)", "", /no tool's name/],
        ["mcp__github", "", /no tool's name/],
        ["mcp__github__*", "", /no tool's name/],
        ["bash, Task", "description"],
        ["*", "anything"],
        ["mcp__github__create_issue", "title"],
        ["SomethingNew", "text"],
      ]
    ) {
      const why = whyNeverFires(validate(GUARD, { tool, field, pattern: "a" }, "test"));
      if (cause) assertMatch(why, cause);
      else assertEquals(why, null);
    }
  });

  it("is not stored, and Task is Agent", async () => {
    using box = withGuard(null);
    assertEquals((await box.run("rule", "guard", "R1", "--tool", "Wirte", ...SAMPLES)).code, 2);
    await box.ok("rule", "guard", "R1", "--tool", "Task", ...SAMPLES);
    assert((await hook(box, "rule-guard", toolCall("Agent", { prompt: "word" }))).refusal);
  });

  it("is reported when it is already stored", async () => {
    using box = withGuard({ tool: "Write", field: "new_string", pattern: "word" });
    await box.ok("install", "rule-guard");
    assertEquals(await inForce(box), [false, false, false]);
  });
});

describe("a sound guard", () => {
  it("is in force for doctor, rule list and rule guard alike, or for none", async () => {
    using box = withGuard({ tool: "Bash", pattern: "word" });
    assertEquals(await inForce(box), [false, false, false]);
    await box.ok("install", "rule-guard");
    assertEquals(await inForce(box), [true, true, true]);
    box.write({ ".claude/settings.local.json": '{"disableAllHooks": true}' });
    assertEquals(await inForce(box), [false, false, false]);
    box.write({
      ".claude/settings.local.json": "{}",
      "~/.claude/trimwrit-gates.json": '{"rule-guard": {"mode": "warn"}}',
    });
    assertEquals(await inForce(box), [false, false, false]);
  });

  it("needs an administrator's hook under allowManagedHooksOnly", async () => {
    using box = withGuard({ tool: "Bash", pattern: "word" });
    const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "trimwrit gate rule-guard" }] }] };
    const code = `import { guardStatus } from "${import.meta.resolve("./status.ts")}";
      console.log((await guardStatus(Deno.args[0], Deno.args[0])).guards[0].obstacle?.why ?? "in force");`;
    const guardState = async (managed) => {
      box.write({
        ".claude/settings.json": JSON.stringify({ hooks }),
        "managed-settings.json": JSON.stringify(managed),
      });
      return (await box.exec([Deno.execPath(), "eval", code, box.dir], { cwd: import.meta.dirname })).stdout;
    };
    assertMatch(await guardState({ allowManagedHooksOnly: true }), /because of allowManagedHooksOnly/);
    assertMatch(await guardState({ allowManagedHooksOnly: true, hooks }), /^in force/);
  });

  it("holds while the gates' config is broken", async () => {
    using box = withGuard({ tool: "Bash", pattern: "word" });
    box.write({ "~/.claude/trimwrit-gates.json": "{" });
    const { refusal, notice } = await hook(box, "rule-guard", bash("word"));
    assert(refusal);
    assertMatch(notice, /not valid JSON/);
  });
});
