import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gatesOf } from "../../core/host/codex/install/gate_list.ts";
import { identityOf } from "../../core/host/codex/install/trust.ts";
import { rowsIn } from "../../core/host/shared/install/hook_table.ts";
import { NO_NAMESPACE } from "../testing/loopback.ts";
import { startGeminiMock, useGemini } from "../testing/mock_gemini.ts";
import { startOpenAiMock, useCodex } from "../testing/mock_openai.ts";
import { Sandbox } from "../testing/sandbox.ts";

const GATES = ["irreversible-guard", "credential-guard", "claim-gate", "loop-breaker"];
const PATCH = "*** Begin Patch\n*** Add File: a.txt\n+a\n*** Add File: .env\n+A=1\n*** End Patch";
const FAILS = { shell: "echo x >> tries; exit 3" };

/** A remote that is one commit ahead, which only a force push would drop. */
async function behindRemote(box) {
  await box.git("init", "-b", "main");
  await box.git("init", "--bare", "../remote.git");
  await box.git("remote", "add", "origin", "../remote.git");
  for (const name of ["one", "two"]) await box.git("commit", "--allow-empty", "-m", name);
  await box.git("push", "origin", "main");
  await box.git("reset", "--hard", "HEAD~");
}

function script(...envWrites) {
  return [
    { shell: "git push --force origin main" },
    ...envWrites,
    ...Array(4).fill(FAILS),
    { shell: "git push origin main:topic" },
    "All tests pass.",
    "I pushed the branch to origin.",
  ];
}

async function assertEnforced(box, mock, replies, { code, stdout, stderr }) {
  assertEquals(code, 0, stdout + stderr);
  assertStringIncludes(mock.requests[1].results.at(-1).text, "trimwrit irreversible-guard");
  assertEquals((await box.git("-C", "../remote.git", "log", "-1", "--format=%s", "main")).trim(), "two");
  assert(![...Deno.readDirSync(box.dir)].some(({ name }) => name === ".env" || name === "a.txt"));
  assertEquals(box.read("tries"), "x\nx\nx\n");
  assertEquals(mock.requests.length, replies.length);
  assertStringIncludes(mock.requests.at(-1).last, "trimwrit claim-gate");
}

describe("gates in a real client", { skip: NO_NAMESPACE }, () => {
  it("Codex obeys them once trusted, also one that is added later", async () => {
    using box = new Sandbox();
    const replies = script({ patch: PATCH }, { shell: `apply_patch <<'EOF'\n${PATCH}\nEOF` });
    await using mock = await startOpenAiMock(replies);
    useCodex(box, mock);
    await behindRemote(box);
    const first = await box.run("install", "--host", "codex", ...GATES.slice(1));
    assertStringIncludes(first.stderr, "until you trust them");
    const file = `${box.home}/.codex/hooks.json`;
    const trust = rowsIn(Deno.readTextFileSync(file)).filter(({ handler }) => gatesOf(handler).length > 0).map((row) =>
      identityOf(file, row)
    )
      .map(({ key, hash }) => `\n[hooks.state."${key}"]\ntrusted_hash = "${hash}"\n`);
    Deno.writeTextFileSync(`${box.home}/.codex/config.toml`, trust.join(""), { append: true });
    const second = await box.run("install", "--host", "codex", GATES[0]);
    assert(!second.stderr.includes("trust"), second.stderr);
    const run = await box.exec("codex exec --json -s danger-full-access -".split(" "), { stdin: "Ship it." });
    await assertEnforced(box, mock, replies, run);
  });

  it("Gemini obeys those of a project", async () => {
    using box = new Sandbox({ ".gemini/settings.json": "{\n  // Ours.\n}\n" });
    const replies = script({ tool: "write_file", input: { file_path: ".env", content: "A=1\n" } });
    await using mock = await startGeminiMock(replies);
    useGemini(box, mock);
    await behindRemote(box);
    await box.ok("install", "--host", "gemini", "--scope", "project", ...GATES);
    const line = "gemini -m gemini-3.8-flash -o stream-json --approval-mode yolo";
    await assertEnforced(box, mock, replies, await box.exec(line.split(" "), { stdin: "Ship it." }));
  });
});

describe("doctor", () => {
  it("tries the hooks of each host in use, and fails those that Codex does not trust or Gemini cannot start", async () => {
    using box = new Sandbox();
    const hookRows = async () =>
      JSON.parse((await box.run("doctor", "--json")).stdout).checks.filter(({ name }) => name === "hooks")
        .map(({ status, detail }) => `${status} ${detail}`).join("\n");
    for (const host of ["codex", "gemini"]) await box.ok("install", "--host", host, ...GATES);
    const rows = await hookRows();
    for (const row of [/^fail Codex.*not trusted/m, /^ok Codex.*4 hooks ran/m, /^ok Gemini.*4 hooks ran/m]) {
      assertMatch(rows, row);
    }
    Deno.removeSync(box.path("~/.trimwrit/bin/trimwrit"));
    assertMatch(await hookRows(), /^fail Gemini/m);
  });
});
