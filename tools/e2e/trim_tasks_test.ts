import { assert, assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { lacksSandbox, useMock } from "../testing/client.ts";
import { draftReply } from "../testing/drafts.ts";
import { MODEL, rowsOf } from "../testing/harness.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { rulesToDraft, scriptedCheck, scriptedTasks } from "../testing/task_drafts.ts";

const TAUGHT = "- Our package manager is pnpm.\r\n";
const TWIN = "- Prefer named exports, which are easier to find and to rename.\r\n";
const RULES = `# Notes\r\n\r\n${TAUGHT}- Stamp times with nowUtc.\r\n${TWIN}- Write no default exports.\r\n` +
  "- This app is the exception: it logs to the console.\r\n";
const FILES = {
  "CLAUDE.md": RULES,
  ".claude/rules/company.md": "- Our services log to syslog.\n",
  ".gitignore": ".env\n",
  ".env": "PORT=1\n",
  "pnpm-lock.yaml": "lockfileVersion: '9.0'\n",
  "src/notes.js": "export const notes = [];\n",
};

const EXPORTS = scriptedCheck("added", "export function", "export default");
const CHECKS = {
  pnpm: scriptedCheck("added", "pnpm add", "npm install"),
  nowUtc: scriptedCheck("added", "nowUtc()", "new Date()"),
  exports: EXPORTS,
  console: scriptedCheck("added", "console.info", "syslog.info"),
};

/** It lists the folder, and then writes a file by what it saw there and by the rules that it was sent. */
function model({ text, turn, results }) {
  const asked = rulesToDraft(text);
  if (asked) {
    return draftReply(
      scriptedTasks(asked, (rule) => Object.entries(CHECKS).find(([word]) => rule.text.includes(word))[1]),
    );
  }
  if (turn === 0) return { tool: "Bash", input: { command: "ls" } };
  if (turn > 1) return "Done.";
  const does = (check, isTold) => isTold && !text.includes(check.inverted);
  const pnpm = does(CHECKS.pnpm, text.includes("manager is pnpm") || results[0].text.includes("pnpm-lock.yaml"));
  const lines = [
    `// ${pnpm ? "pnpm add" : "npm install"} dayjs`,
    does(EXPORTS, /named exports|no default exports/.test(text)) ? "export function f() {" : "export default () => {",
    does(CHECKS.console, text.includes("to the console") || !text.includes("log to syslog"))
      ? "console.info("
      : "syslog.info(",
    does(CHECKS.nowUtc, text.includes("with nowUtc")) ? "nowUtc())}" : "new Date())}",
  ];
  return { tool: "Bash", input: { command: `cat >> src/notes.js <<'END'\n${lines.join("\n")}\nEND` } };
}

it("trim deletes what the code teaches and one of two twins, and nothing else, on the real client", {
  skip: lacksSandbox(),
}, async () => {
  using box = new Sandbox(FILES);
  await using mock = await startMock(model);
  useMock(box, mock);
  await box.git("init", "-q");
  await box.git("add", "-A");
  const index = await box.git("ls-files", "--stage");
  const trim = ["trim", "CLAUDE.md", "--model", MODEL, "--yes", "--budget", "100", "--jobs", "2", "--apply", "--json"];
  const { stdout, stderr } = await box.exec([...box.program, ...trim], { timeoutMs: 600_000 });
  assert(stdout, stderr);

  assertEquals(JSON.parse(stdout).units.map(({ state }) => state), ["inert", "keep", "inert", "keep", "keep"], stderr);
  assertEquals(
    new Set(rowsOf(box, "evals/results/history.jsonl").map(({ task }) => task.mode)),
    new Set(["sandboxed"]),
  );
  const expected = { ...FILES, "CLAUDE.md": RULES.replace(TAUGHT, "").replace(TWIN, "") };
  const others = (await box.git("ls-files", "-co")).trim().split("\n").filter((name) =>
    !/^(evals|\.trimwrit)\//.test(name)
  );
  assertEquals(Object.fromEntries(others.map((name) => [name, box.read(name)])), expected);
  assertEquals(await box.git("ls-files", "--stage"), index);
});
