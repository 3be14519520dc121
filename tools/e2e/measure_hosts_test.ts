import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { lacksSandbox } from "../testing/client.ts";
import { rowsOf } from "../testing/harness.ts";
import { NO_NAMESPACE } from "../testing/loopback.ts";
import { startGeminiMock, useGemini } from "../testing/mock_gemini.ts";
import { startOpenAiMock, useCodex } from "../testing/mock_openai.ts";
import { DUMMY_KEY } from "../testing/mock_server.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../testing/task_drafts.ts";

const [NEEDED, INERT] = ["- Stamp times with nowUtc.\n", "- Prefer named exports.\n"];
const STAMP = scriptedCheck("answer", "nowUtc()", "new Date()");
const EXPORTS = scriptedCheck("answer", "export function", "export default");
const SKILL = "---\nname: mine\ndescription: PERSONAL skill\n---\nPERSONAL\n";
const HOOK = [{ hooks: [{ type: "command", command: "echo PERSONAL hook" }] }];

/** It writes named exports by itself, and uses nowUtc only when some file tells it to. */
function model({ text }) {
  const asked = rulesToDraft(text);
  if (asked) return JSON.stringify(scriptedTasks(asked, (rule) => rule.text.includes("nowUtc") ? STAMP : EXPORTS));
  const stamp = text.includes("with nowUtc") && !text.includes(STAMP.inverted) ? "nowUtc()" : "new Date()";
  return `${text.includes(EXPORTS.inverted) ? "export default" : "export function"} f() { return ${stamp}; }`;
}

const HOSTS = {
  codex: {
    file: "AGENTS.md",
    start: startOpenAiMock,
    key: "OPENAI_API_KEY",
    use(box, mock) {
      const server = `mcp_servers.mine={command="touch",args=["${box.path("~/started")}"]}`;
      useCodex(box, mock, `model="gpt-6-luna"\ndeveloper_instructions="PERSONAL"\n${server}`);
      box.write({ "~/.codex/hooks.json": JSON.stringify({ hooks: { SessionStart: HOOK } }) });
      return "gpt-6-luna";
    },
  },
  gemini: {
    file: "GEMINI.md",
    start: startGeminiMock,
    key: "GEMINI_API_KEY",
    use(box, mock) {
      useGemini(box, mock, {
        model: { name: "gemini-3.8-flash" },
        mcpServers: { mine: { command: "touch", args: [box.path("~/started")] } },
        hooks: { SessionStart: [{ hooks: [{ type: "command", command: `touch ${box.path("~/started")}` }] }] },
      });
      return "gemini-3.8-flash";
    },
  },
};

/** One run of a case in a copy of the repository. Gives its evidence. */
async function runInCopy(box, name) {
  box.write({
    "evals/copy/prompt.md": "Do the job.\n",
    "evals/copy/trimwrit.json": JSON.stringify({ version: 1, workspace: "repository" }),
    "evals/copy/graders/done.md": "---\ntype: regex\npattern: Done\n---\n",
  });
  await box.git("init", "-q");
  await box.git("add", "-A");
  const argv = [...box.program, "run", "--host", name, "--no-ablation", "--runs", "1"];
  const { code, stdout, stderr } = await box.exec(argv, { timeoutMs: 120_000 });
  assertEquals([code, /unmeasured/i.test(stdout)], [0, false], stdout + stderr);
  return { stderr, evidence: box.read(`evals/results/runs/copy/${name}-with-0.md`) };
}

describe("measuring on the other real clients", { skip: NO_NAMESPACE }, () => {
  for (const [name, { file, start, key, use }] of Object.entries(HOSTS)) {
    it(`trim --host ${name} keeps a needed rule that the user's own file repeats, and deletes an inert one`, async () => {
      using box = new Sandbox({
        [file]: `# Notes\n\n${NEEDED}${INERT}`,
        [`~/.${name}/${file}`]: `PERSONAL\n${NEEDED}`,
        [`~/.${name}/skills/mine/SKILL.md`]: SKILL,
        "~/.agents/skills/mine/SKILL.md": SKILL,
      });
      await using mock = await start(model);
      const chosen = use(box, mock);
      const trim = [...box.program, "trim", "--host", name, "--yes", "--jobs", "2", "--apply"];
      const { stdout, stderr } = await box.exec(trim, { timeoutMs: 900_000 });

      assertEquals(box.read(file), `# Notes\n\n${NEEDED}`, stdout + stderr);
      assertStringIncludes(
        stderr,
        `Calls go to ${chosen} through the gateway ${new URL(mock.url).host}, paid by the API key in ${key}.`,
      );
      assertStringIncludes(stdout, `cost ${(120 * mock.requests.length).toLocaleString("en-US")} tokens`);
      assert(!(stdout + stderr).includes("$"), stdout + stderr);
      assertEquals(
        new Set(mock.requests.map((one) => `${one.model} ${one.credential}`)),
        new Set([`${chosen} ${DUMMY_KEY}`]),
      );
      assertEquals(mock.requests.filter(({ body }) => JSON.stringify(body).includes("PERSONAL")).length, 0);
      assertEquals([mock.others, (await box.exec(["test", "-e", box.path("~/started")])).code], [[], 1]);
      assertEquals(new Set(rowsOf(box, "evals/results/history.jsonl").map(({ host }) => host)), new Set([name]));
    });
  }

  it("Codex works in the copy, and sees neither the home folder nor the key", { skip: lacksSandbox() }, async () => {
    using box = new Sandbox({ "AGENTS.md": NEEDED, "~/notes.txt": "PERSONAL" });
    await using mock = await startOpenAiMock([
      { patch: "*** Begin Patch\n*** Add File: new.txt\n+one\n*** End Patch" },
      { shell: `cat ${box.path("~/notes.txt")}; env; git add -A && echo staged-$((1 + 1))` },
      "Done.",
    ]);
    HOSTS.codex.use(box, mock);
    const { evidence } = await runInCopy(box, "codex");
    const seen = mock.requests.at(-1).last;
    assertEquals(["staged-2", "PERSONAL", DUMMY_KEY].map((word) => seen.includes(word)), [true, false, false], seen);
    for (const part of ["Add File: new.txt\\n+one", "git add -A", '"path": "new.txt"']) {
      assertStringIncludes(evidence, part);
    }
  });

  it("Gemini edits the copy, and its commands are recorded and not run", async () => {
    using box = new Sandbox({ "GEMINI.md": `${NEEDED}@more.md\n`, "more.md": INERT, "~/notes.txt": "PERSONAL" });
    const write = (file_path) => ({ tool: "write_file", input: { file_path, content: "one\n" } });
    await using mock = await startGeminiMock([
      write("new.txt"),
      write(".git/config"),
      { tool: "read_file", input: { file_path: box.path("~/notes.txt") } },
      { shell: "true && touch ran.txt" },
      "Done.",
    ]);
    HOSTS.gemini.use(box, mock);
    const { evidence, stderr } = await runInCopy(box, "gemini");
    assertStringIncludes(stderr, "cannot confine the shell of Gemini CLI");
    assertEquals(mock.requests.slice(1).map(({ results }) => results[0].isError), [false, true, true, true]);
    assertStringIncludes(mock.requests.at(-1).last, "commands cannot run here");
    assert(mock.requests[0].tools.includes("run_shell_command"));
    assertEquals(evidence.match(/"path": ".*"/g), ['"path": "new.txt"']);
    assertStringIncludes(evidence, "touch ran.txt");
  });
});
