import { assertEquals, assertMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { useMock } from "../testing/client.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const SETTINGS = "~/.claude/settings.json";

/** One session of the real client that makes these calls in turn. Gives the text of each result. */
async function session(box, ...calls) {
  await using mock = await startMock(({ turn }) => calls[turn] ?? "done");
  useMock(box, mock);
  await box.exec(["claude", "-p", "go", "--allowedTools", "Bash,Read,Write"]);
  return mock.requests.flatMap(({ results }) => results.map(({ text }) => text));
}

describe("a settings edit that makes the client skip the file", () => {
  it("is refused, since the gates in it would stop", async () => {
    using box = new Sandbox();
    await box.ok("install", "credential-guard");
    const file_path = box.path(SETTINGS);
    const content = JSON.stringify({ ...JSON.parse(box.read(SETTINGS)), cleanupPeriodDays: "90" });
    const secret = { tool: "Write", input: { file_path: box.path(".env"), content: "A=1" } };
    const [, edit, guarded] = await session(box, { tool: "Read", input: { file_path } }, {
      tool: "Write",
      input: { file_path, content },
    }, secret);
    assertMatch(edit, /would switch off credential-guard[^]*cleanupPeriodDays/);
    assertMatch(guarded, /credential path/);
    box.write({ [SETTINGS]: content });
    await session(box, secret);
    assertEquals(box.read(".env"), "A=1");
  });
});

describe("the client's sandbox", () => {
  it("masks missing settings with a device, which is no broken file, and is named when it bars a write", async () => {
    using box = new Sandbox({ ".claude/rules/a.md": "- Use pnpm.\n", "barred": "" });
    Deno.symlinkSync("/dev/null", box.path(".claude/settings.json"));
    box.env.SANDBOX_RUNTIME = "1";
    assertMatch((await box.run("doctor")).stdout, /settings +0 files read/);
    box.env.TRIMWRIT_HOME = box.path("barred/state");
    assertMatch((await box.run("mine", "scan")).stderr, /sandbox[^]*excludedCommands/);
  });
});
