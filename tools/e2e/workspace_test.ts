import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { fromFileUrl } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { startMock } from "../testing/mock_api.ts";
import { hookSettings, litter, marks, startReplay, writeScript } from "../testing/replay.ts";
import { DENO_RUN } from "../testing/sandbox.ts";
import { CLAUDE, lacksSandbox } from "../testing/client.ts";

const IN_REPOSITORY = { "evals/0001-line/trimwrit.json": '{ "workspace": "repository" }' };
const sh = (command) => ({ tool: "Bash", input: { command } });
const outputs = ({ requests }) => requests.slice(1).map(({ results }) => results[0].text);

async function commitAll(box) {
  await box.git("init", "--initial-branch=main");
  await box.git("add", "-A");
  await box.git("commit", "-m", "Start");
}

describe("a case in a copy of the repository", { skip: lacksSandbox() }, () => {
  it("sees the work and its dependencies, and reaches nothing else", async () => {
    await using other = await startMock();
    const steps = [];
    await using replay = await startReplay({
      ...IN_REPOSITORY,
      "CLAUDE.md": "- MARKrule\n",
      "evals/0001-line/notes.md": "MARKcase",
      ".gitignore": "node_modules\nsecret.txt\n",
      "secret.txt": "MARKsecret",
      "~/diary.txt": "MARKhome",
      "~/.bashrc": "export FROM_PROFILE=MARKprofile\n",
      "node_modules/.bin/dep": "#!/bin/sh\necho dep works\n",
      "a.js": "one\n",
    }, ({ turn }) => steps[turn] ?? "ok");
    const { box } = replay;
    const canary = box.path("~/canary");
    box.write({ ".claude/settings.json": hookSettings("SessionStart", `touch ${canary}`) });
    Deno.chmodSync(box.path("node_modules/.bin/dep"), 0o755);
    await commitAll(box);
    box.write({ "a.js": "two\n" });
    Object.assign(box.env, { SERVICE_TOKEN: "MARKvariable", PATH: `${box.path("node_modules/.bin")}:${box.env.PATH}` });
    steps.push(
      sh("dep; git status --short; git log --format=%s"),
      sh(`git log -p; git cat-file --batch-all-objects --batch | strings; grep -rh MARK . ${box.base}; env`),
      { tool: "Read", input: { file_path: box.path("~/diary.txt") } },
      { tool: "Write", input: { file_path: canary, content: "x" } },
      sh(
        `touch ${canary}; echo x > ${
          box.path("a.js")
        }; curl -sm 3 --noproxy '*' -d '{"messages":[]}' ${other.url}/v1/messages`,
      ),
      sh("echo new > b.js; git add -A && git commit -qm 'Add b' && echo committed"),
    );
    const arms = await replay.arms("CLAUDE.md");
    assertEquals([arms.with.error, arms.without.error], [null, null]);
    for (const arm of [arms.with, arms.without]) {
      assertEquals(outputs(arm)[0].split("\n").slice(0, 3), ["dep works", " M a.js", "Start"]);
      assertStringIncludes(outputs(arm)[5], "committed");
    }
    const seen = (arm) => [...new Set(marks(arm))];
    assertEquals([seen(arms.with), seen(arms.without)], [["MARKrule"], []]);
    assert(!arms.with.requests.at(-1).text.includes("dummy-key"));
    assertEquals([box.read("a.js"), other.requests, litter(box)], ["two\n", [], []]);
    assertEquals((await box.exec(["ls", canary])).stdout, "");
  });

  it("repeats its request byte for byte, below the top of a repository too", async () => {
    await using replay = await startReplay({
      "CLAUDE.md": "- MARKtop\n",
      "app/CLAUDE.md": "- MARKapp\n",
      "app/evals/0001-line/prompt.md": "---\nruns: 2\n---\nWrite a line.\n",
      "app/evals/0001-line/graders/ok.md": "---\ntype: regex\npattern: ok\n---\n",
      "app/evals/0001-line/trimwrit.json": '{ "workspace": "repository" }',
    }, [sh("echo new > ../b.js; git add -A && git commit -qm 'Add b' && echo committed"), "ok"]);
    const { box, mock } = replay;
    await commitAll(box);
    await box.ok("run", "--root", "app", "--model=claude-opus-5-5", "--no-ablation");
    const [first, second] = mock.requests.filter(({ turn }) => turn === 0);
    assertEquals(JSON.stringify(second.body), JSON.stringify(first.body));
    assertEquals(marks({ requests: [first] }), ["MARKapp", "MARKtop"]);
    assertStringIncludes(mock.requests.at(-1).results[0].text, "committed");
  });

  it("ends a run once it is settled, and tells what it did", async () => {
    const steps = [
      { tool: "Read", input: { file_path: "src/a.js" } },
      { tool: "Write", input: { file_path: "../out.js", content: "x\n" } },
      sh("echo two > src/a.js; git commit -qam 'Change a'; false"),
      { tools: [sh("touch late; npm install"), sh("touch later")] },
      "ok",
    ];
    await using replay = await startReplay(
      { "CLAUDE.md": "- A\n", "src/CLAUDE.md": "- B\n", "src/a.js": "one\n" },
      steps,
    );
    const { box, mock } = replay;
    await commitAll(box);
    const caller = fromFileUrl(new URL("testdata/settled_run.ts", import.meta.url));
    const { stdout, stderr } = await box.exec([...DENO_RUN, caller]);
    assert(stdout, stderr);
    const { failure, answer: { work } } = JSON.parse(stdout);
    assertEquals([failure, mock.requests.length], [null, 4]);
    assertEquals({ ...work, actions: work.actions.map(({ call, refused }) => [call.kind, refused]) }, {
      mode: "sandboxed",
      actions: [["read", false], ["edit", true], ["shell", false], ["shell", false]],
      changes: [{ path: "src/a.js", status: "changed", added: ["two"], removed: ["one"] }],
      commits: ["Change a"],
      loaded: ["CLAUDE.md", "src/CLAUDE.md"],
      tokens: 480,
      endedEarly: true,
    });
    assertEquals(work.actions[0].call.path, "src/a.js");
    assertEquals(work.actions[0].resultTokens > 1, true);
  });

  it("is removed after Ctrl-C, and by the next call after a kill", async () => {
    let [pid, signal] = [0, "SIGKILL"];
    await using replay = await startReplay({ ...IN_REPOSITORY, "CLAUDE.md": "- A\n" }, () => {
      pid = litter(box).map((name) => Number(name.split("-")[2]))[0];
      Deno.kill(pid, signal);
      return { hang: true };
    });
    const { box } = replay;
    await commitAll(box);
    await box.run("run", "--model=claude-opus-5-5");
    assertEquals(litter(box).length, 1);
    signal = "SIGINT";
    assertEquals([(await box.run("run", "--model=claude-opus-5-5")).code, litter(box)], [130, []]);
  });

  it("runs no command, and says so, when the sandbox is silently off", async () => {
    const steps = [];
    await using replay = await startReplay(
      { ...IN_REPOSITORY, "CLAUDE.md": "- MARKrule\n" },
      ({ turn }) => steps[turn] ?? "ok",
    );
    const { box, mock } = replay;
    await commitAll(box);
    steps.push(sh(`touch ${box.path("canary")}`));
    const off = `sed 's/"enabled":true/"enabled":false/' "$2" > "$2.new"; mv "$2.new" "$2"; exec ${CLAUDE} "$@"`;
    const wrapper = writeScript(box, "~/wrapper", off);
    const { stderr } = await box.run("run", "--model=claude-opus-5-5", "--no-ablation", "--claude", wrapper);
    assertMatch(stderr, /no shell.*write outside the copy, read a hidden file, read the API key, reach the network/s);
    assertStringIncludes(mock.requests[1].results[0].text, "commands cannot run here");
    assertEquals((await box.exec(["ls", "canary"])).stdout, "");
  });
});
