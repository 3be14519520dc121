import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { projectOf } from "../../core/base/git/project.ts";
import { fileMemory } from "../../core/work/memory/for_file.ts";
import { promptMemory } from "../../core/work/memory/for_prompt.ts";
import { takeHandoff, writeHandoff } from "../../core/work/memory/handoff.ts";
import { autoMemoryFolder } from "../../core/host/claude/environment.ts";
import { listTranscripts } from "../../core/host/transcript/list.ts";
import { documentIndexPath, isAutoMemory } from "../../core/work/paths.ts";
import mirror from "../../gates/context/mirror.ts";
import { recordPlan } from "../../core/work/approved_plans.ts";
import { CLAUDE, useMock } from "../testing/client.ts";
import { shareHome } from "../testing/env.ts";
import { startMock } from "../testing/mock_api.ts";
import { Sandbox } from "../testing/sandbox.ts";

const TOKEN = `ghp_${"a1".repeat(18)}`;

/** Runs a test in a repository, with this process looking at the same state as the program. */
function inProject(files, test) {
  return async () => {
    using box = new Sandbox(files);
    await box.git("init", "-q");
    using _ = shareHome(box);
    await test(box, projectOf(box.dir), async (...args) => JSON.parse(await box.ok("memory", ...args, "--json")));
  };
}

const REFUNDS = "# Billing\n\n## Refunds\n\nA refund goes back to the original card within five days.\n";
const DOCUMENTS = {
  "README.md": `# Deploying\n\nDeploy to staging with the token ${TOKEN}.\n`,
  "docs/billing.md": `\uFEFF${REFUNDS.replaceAll("\n", "\r\n")}`,
  "docs/private.md": "Ignored.",
  "docs/latin.md": Uint8Array.of(0xe9, 0x20),
  "node_modules/x/README.md": "Theirs.",
  "CLAUDE.md": "Loaded anyway.",
  ".gitignore": "docs/private.md\n",
  "~/diary.md": "Not the project's.",
};

describe("memory docs", () => {
  it(
    "ingests incrementally, and quotes only what a file still holds",
    inProject(DOCUMENTS, async (box, project, memory) => {
      const found = async (query) => (await promptMemory(box.dir, query, false)).documents.map(({ text }) => text);
      const query = "which card does a refund go to?";
      assertEquals(await found(query), []);
      Deno.symlinkSync(box.path("~/diary.md"), box.path("docs/link.md"));
      const first = await memory("docs", "ingest");
      assertEquals(first.added, ["README.md", "docs/billing.md"]);
      assertEquals(first.skipped.map(({ file }) => file), ["docs/latin.md", "docs/link.md"]);
      const passage = "(Billing > Refunds)\nA refund goes back to the original card within five days.";
      assertEquals(await found(query), [`docs/billing.md:5 ${passage}`]);
      assertEquals(await found("draw a birthday card for my cat"), []);
      assertEquals(await found("go back five"), []);
      assertEquals(await found("deploy to staging"), [
        "README.md:3 (Deploying)\nDeploy to staging with the token [redacted].",
      ]);

      box.write({ "docs/billing.md": `\n\n${REFUNDS}` });
      Deno.writeTextFileSync(documentIndexPath(project), "damaged");
      assertEquals(await found(query), [`docs/billing.md:7 ${passage}`]);
      box.write({ "docs/billing.md": REFUNDS.replace("five", "ten") });
      assertEquals(await found(query), []);
      Deno.removeSync(box.path("README.md"));
      assertEquals(await found("deploy to staging"), []);
      const second = await memory("docs", "ingest");
      assertEquals([second.added, second.changed, second.removed], [[], ["docs/billing.md"], ["README.md"]]);
      assertStringIncludes((await found(query))[0], "ten days");
    }),
  );
});

describe("memory question", () => {
  it(
    "follows a file into every worktree until it is settled",
    inProject({}, async (box, project, memory) => {
      await box.git("commit", "-q", "--allow-empty", "-m", "Start");
      await box.git("worktree", "add", "-q", "../other");
      await memory("question", "open", `Is ${TOKEN} live?`, "--file", "src/");
      const open = [{ id: "Q1", text: "Q1: Is [redacted] live?" }];
      const questionsOn = async (path) => (await fileMemory(project, [path])).questions;
      assertEquals(await questionsOn(join(box.base, "other/src/a.ts")), open);
      assertEquals(await questionsOn(box.path("src2/a.ts")), []);
      for (const [path, ids] of [[".", ["Q1"]], ["src/a.ts", ["Q1"]], ["src2", []]]) {
        assertEquals((await memory("question", "list", "--file", path)).map(({ id }) => id), ids);
      }
      assertEquals((await memory("question", "answer", "q1", "No.")).outcome, "No.");
      assertEquals(await questionsOn(box.path("src/a.ts")), []);
      assertEquals(
        await box.ok("memory", "question", "list", "--all"),
        "Q1 answered: Is [redacted] live?\n  on src\n  answer: No.\n",
      );
    }),
  );

  it(
    "gives parallel questions their own ids, and refuses bad input",
    inProject({}, async (box, _project, memory) => {
      const opened = await Promise.all(["One?", "Two?"].map((text) => memory("question", "open", text)));
      assertEquals(opened.map(({ id }) => id).sort(), ["Q1", "Q2"]);
      await memory("question", "close", "2");
      await Promise.all([
        [["answer", "Q2", "Yes."], "already closed"],
        [["close", "Q9"], "no question Q9"],
        [["answer", "Q1"], "the answer is empty"],
        [["open", "Why?", "--file", "../x"], "outside the project"],
      ].map(async ([args, cause]) => {
        const { code, stderr } = await box.run("memory", "question", ...args);
        assertEquals(code, 2);
        assertStringIncludes(stderr, cause);
      }));
    }),
  );
});

describe("memory mirror", () => {
  it(
    "audits, backfills and outlives the original",
    inProject({}, async (box, project, memory) => {
      const page = (name) => join(autoMemoryFolder(project), name);
      Deno.mkdirSync(page(""), { recursive: true });
      Deno.writeTextFileSync(page("MEMORY.md"), "- [Deploys](deploy.md)\r\n- [Gone](gone.md)\r\n");
      Deno.writeTextFileSync(page("deploy.md"), `Use ${TOKEN}.\n`);
      Deno.writeTextFileSync(page("stray.md"), "Old.\n");
      assertEquals([page("stray.md"), page("../x.md"), box.path("memory/x.md")].map(isAutoMemory), [
        true,
        false,
        false,
      ]);
      mirror({ args: [page("stray.md")], projectDir: box.dir });
      Deno.writeTextFileSync(page("stray.md"), "New.\n");
      const { code, stdout } = await box.run("memory", "mirror", "audit", "--json");
      assertEquals(code, 1);
      assertEquals(JSON.parse(stdout).map(({ name, problem }) => `${name} ${problem}`), [
        "MEMORY.md unmirrored",
        "MEMORY.md dead-link",
        "deploy.md unmirrored",
        "deploy.md secret",
        "stray.md outdated",
        "stray.md unlisted",
      ]);
      const { added, changed } = await memory("mirror", "backfill");
      assertEquals([added, changed], [["MEMORY.md", "deploy.md"], ["stray.md"]]);
      Deno.removeSync(page(""), { recursive: true });
      assertEquals(await box.ok("memory", "mirror", "list", "deploy.md"), "Use [redacted].\n");
      assertEquals(await memory("mirror", "audit"), []);
    }),
  );
});

describe("the handoff", () => {
  it(
    "sums up a session of the real client, once",
    inProject({ "sub/keep": "" }, async (box, project, memory) => {
      const bash = (command) => ({ tool: "Bash", input: { command } });
      await using mock = await startMock([
        bash("ls ready"),
        { tool: "Write", input: { file_path: box.path("sub/ready"), content: "yes" } },
        bash("ls ready"),
        bash("ls absent"),
        "Done.",
      ]);
      useMock(box, mock);
      const argv = [CLAUDE, "-p", `Get ready with ${TOKEN}`, "--allowedTools", "Bash(ls:*),Write"];
      assertEquals((await box.exec(argv, { cwd: box.path("sub") })).code, 0);
      assertStringIncludes(mock.requests[0].text, autoMemoryFolder(project));

      const [{ path: transcriptPath, session }] = listTranscripts();
      await memory("question", "open", "Is it ready?");
      const files = [{ path: "sub/ready", type: "create", reason: "the flag" }];
      recordPlan(project.id, { session, at: "", fingerprint: "", title: "Ready", analysis: "", files, rules: [] });
      await writeHandoff({ project, sessionId: session, transcriptPath, work: { mode: "work", phase: "testing" } });
      assertEquals(takeHandoff(project, "another"), null);
      const text = takeHandoff(project, session);
      for (
        const part of [
          "testing phase",
          "- Get ready with [redacted]",
          "- Ready; create sub/ready (the flag)",
          "first:\n- sub/ready\n",
          "- ls absent => ls:",
          "- Q1: Is it ready?",
        ]
      ) {
        assertStringIncludes(text, part);
      }
      assert(!text.includes("ls ready"));
      assertEquals(takeHandoff(project, session), null);
    }),
  );

  it(
    "stays short however long the session, and is absent for an empty one",
    inProject({}, async (box, project) => {
      const request = { project, sessionId: "../s", transcriptPath: box.path("t.jsonl"), work: {} };
      await writeHandoff(request);
      assertEquals(takeHandoff(project, "../s"), null);
      const prompt = (n) =>
        JSON.stringify({ type: "user", message: { content: `Request ${n} ${"word ".repeat(999)}` } });
      box.write({ "t.jsonl": `${Array.from({ length: 50 }, (_, n) => prompt(n)).join("\n")}\n{torn` });
      await writeHandoff(request);
      const text = takeHandoff(project, "../s");
      assertStringIncludes(text, "first:\n- Request 49 ");
      assert(text.length < 2000);
    }),
  );
});
