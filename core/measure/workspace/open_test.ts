import { assert, assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { dirname, join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { statOf } from "../../base/store/paths.ts";
import { rootAt } from "../../base/store/root.ts";
import { Workspace } from "./open.ts";
import { readSource } from "./source.ts";

const { signal } = new AbortController();
const EVERYTHING = "git cat-file --batch-all-objects --batch | cat -v; grep -rh MARK . --exclude-dir=.git";

async function commit(box, files, message = "Start") {
  box.write(files);
  await box.git("init", "--initial-branch=main");
  await box.git("add", "-A");
  await box.git("commit", "-m", message);
}

/** A workspace whose model is a shell script. Its answer is what the script prints. */
async function open(box, project = ".", ruleFiles = []) {
  const workspace = await Workspace.open({ root: rootAt(box.path(project)), client: {}, ruleFiles, signal });
  const copies = [];
  async function run(script, texts = {}, removed = []) {
    const files = Object.entries(texts).map(([name, text]) => ({ path: box.path(name), text }));
    const calls = {
      async run({ copy }) {
        copies.push(copy);
        const { stdout, stderr } = await box.exec(["sh", "-c", script], { cwd: copy.cwd });
        return { answer: { text: stdout + stderr, toolCalls: [] }, failure: null, costUsd: 0, modelUsage: {} };
      },
    };
    return (await workspace.run({ prompt: "", model: "m", maxTurns: 1, timeoutSeconds: 1, files, removed }, calls))
      .answer;
  }
  const { notice, close } = workspace;
  return { notice, close, twinsOf: (rules) => workspace.twinsOf(rules), run, copies, [Symbol.dispose]: close };
}

describe("a copy of the repository", () => {
  it("holds no removed rule: not in history, messages, imports, subfolders, earlier names or our own files", async () => {
    using box = new Sandbox();
    await commit(box, {
      "a.js": "1\n",
      "old.md": "Name things MARKrenamed plainly\n",
      ".env": "MARKenv",
      "key": "MARKkey",
    });
    await box.git("rm", "--cached", "key");
    await box.git("mv", "old.md", "style.md");
    await commit(box, {
      ".gitignore": "key\n",
      "CLAUDE.md": "- Always use MARKtop here.\n@style.md\n",
      "src/CLAUDE.md": "MARKsub\n",
      "CLAUDE.local.md": "MARKpersonal",
      "evals/1/prompt.md": "MARKcase",
      ".trimwrit/ledger.jsonl": "MARKledger",
    }, "Add files\n\nNow we always use MARKtop here");
    await commit(box, { "src/CLAUDE.md": "MARKsub\nmore\n" }, "Explain MARKonlyRules");
    using copy = await open(box);
    const { text } = await copy.run(EVERYTHING, { "CLAUDE.md": "MARKkept\n", "style.md": "", "src/CLAUDE.md": null });
    assertEquals(text.match(/MARK\w+/g), ["MARKkept"]);
    assertEquals(
      (await copy.run("git status -s; git log --format=%s; cat src/CLAUDE.md")).text,
      "Add files\nStart\nMARKsub\nmore\n",
    );
  });

  it("reports changes, committed or not, and starts the next run clean", async () => {
    using box = new Sandbox();
    await commit(box, {
      "app/a.js": "1\n2\n",
      "app/CLAUDE.md": "a\nb\n",
      "lib/b.js": "b\n",
      ".gitignore": "node_modules\nout\n",
    });
    box.write({ "node_modules/d/i.js": "dep\n", "app/draft.js": "draft\n", "~/diary": "MARKhome" });
    using copy = await open(box, "app");
    const state = "cd ..; find . -type f -exec cksum {} + | sort; find . | sort";
    const before = await copy.run(state);
    const { work, created } = await copy.run(
      `printf '1\\n3\\n' > a.js; git commit -qam Wrong; git commit -q --amend -m First; git checkout -qb topic
       mkdir new out; echo n > new/n.js; echo o > out/o; git add new; git commit -qm Second; echo c >> CLAUDE.md
       echo DEP > ../node_modules/d/i.js; rm -r ../lib; ln -s ${box.home} ../lib; chmod 500 new`,
      { "app/CLAUDE.md": "a\n" },
    );
    assertEquals(work.changes.toSorted((a, b) => a.path < b.path ? -1 : 1), [
      { path: "../lib/b.js", status: "deleted", added: [], removed: ["b"] },
      { path: "CLAUDE.md", status: "changed", added: ["c"], removed: [] },
      { path: "a.js", status: "changed", added: ["3"], removed: ["2"] },
      { path: "new/n.js", status: "added", added: ["n"], removed: [] },
    ]);
    assertEquals([work.commits, [...created]], [["First", "Second"], [["new/n.js", "n\n"]]]);
    const after = await copy.run(state);
    assertEquals([after.text, after.work.changes, after.work.commits], [before.text, [], []]);
    assertEquals([box.read("app/a.js"), box.read("~/diary")], ["1\n2\n", "MARKhome"]);
  });

  it("takes a submodule as plain files, less its rules and secrets", async () => {
    using inner = new Sandbox();
    await commit(inner, { "lib.js": "lib\n", "CLAUDE.md": "MARKinner", ".gitignore": "key\n" });
    using box = new Sandbox();
    await commit(box, { "a.js": "1\n" });
    await box.git("-c", "protocol.file.allow=always", "submodule", "add", inner.dir, "sub");
    await commit(box, { "sub/key": "MARKkey" });
    using copy = await open(box);
    assertEquals((await copy.run("git status -s; cat sub/lib.js")).text, "lib\n");
    assertEquals((await copy.run(EVERYTHING, { "sub/CLAUDE.md": null })).text.match(/MARK\w+/g), null);
  });

  it("points a Python environment and links at the copy, and drops links that leave", async () => {
    using box = new Sandbox({ "~/diary": "MARKhome" });
    await commit(box, { "src/m.py": "m\n" });
    box.write({
      "env/.gitignore": "*\n",
      "env/pyvenv.cfg": "home = /bin\n",
      "env/bin/tool": `#!${box.dir}/env/bin/python\necho tool ran\n`,
      "env/lib/python3/site-packages/m.pth": `${box.dir}/src\n`,
    });
    Deno.chmodSync(box.path("env/bin/tool"), 0o755);
    const links = {
      "env/bin/python": "/bin/sh",
      "in": box.path("src/m.py"),
      "out": box.path("~/diary"),
      "up": "../home",
    };
    for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, box.path(name));
    using copy = await open(box);
    const { text } = await copy.run("env/bin/tool; head -1 env/bin/tool; cat env/lib/*/*/m.pth; readlink in; ls");
    const [{ top }] = copy.copies;
    assertEquals(text, `tool ran\n#!${top}/env/bin/python\n${top}/src\nsrc/m.py\nenv\nin\nsrc\n`);
  });

  it("works before the first commit, and gives each run under way a copy of its own", async () => {
    using box = new Sandbox({ "a.js": "1\n", "AGENTS.md": "rule\n" });
    await box.git("init");
    using copy = await open(box);
    const script = "cat AGENTS.md; git add -A; git commit -qm First";
    const answers = await Promise.all(["x", "y"].map((text) => copy.run(script, { "AGENTS.md": text })));
    assertEquals(answers.map(({ text, work }) => [text, work.commits]), [["x", ["First"]], ["y", ["First"]]]);
    await copy.run(script, { "AGENTS.md": "y" });
    assertEquals(new Set(copy.copies.map(({ top }) => top)).size, 2);
    copy.close();
    assert(!statOf(dirname(copy.copies[0].own)));
  });

  it("has a personal rule file that is under test, and changes the file behind a link", async () => {
    using box = new Sandbox({ "CLAUDE.local.md": "mine\n", "AGENTS.md": "shared\n", ".gitignore": "*.local.md\n" });
    Deno.symlinkSync("AGENTS.md", box.path("CLAUDE.md"));
    await commit(box, {});
    using copy = await open(box, ".", [box.path("CLAUDE.local.md")]);
    const { text } = await copy.run("git status -s; cat CLAUDE.local.md CLAUDE.md AGENTS.md", {
      "CLAUDE.md": "less\n",
    });
    assertEquals(text, "mine\nless\nless\n");
  });

  it("finds a rule's words in other files, however they are wrapped", async () => {
    using box = new Sandbox();
    await commit(box, {
      "CLAUDE.md": "Use pnpm, not npm.\n",
      "docs/dev.md": "# Dev\r\n\r\nPlease use `pnpm`\r\nNOT npm\r\n",
    });
    using copy = await open(box);
    assertEquals(copy.twinsOf(["1. Use pnpm, not npm.", "Please use npm"]), ["docs/dev.md", null]);
  });

  it("takes a removed rule out of the rule files that a session does not start with", async () => {
    using box = new Sandbox();
    const text = "- Stamp all times with MARK here.\n";
    const unloaded = ["AGENTS.md", "GEMINI.md", "CLAUDE.md.bak", ".cursorrules", ".github/copilot-instructions.md"];
    await commit(box, {
      ...Object.fromEntries(unloaded.map((name) => [name, "Stamp all times\nwith MARK here, always.\n"])),
      "AGENTS.md": "* Please stamp all times with `MARK`\r\nOther\r\n",
      "CLAUDE.md": `${text}@more.md\n`,
      "more.md": text,
      "src/CLAUDE.md": `${text}- Never stamp all times with MARK here.\n`,
    });
    using copy = await open(box);
    const script = "git status -s; git log --all -p; grep -r MARK . | sort; cat AGENTS.md";
    const { text: seen, work } = await copy.run(script, { "CLAUDE.md": "@more.md\n" }, [
      { path: box.path("CLAUDE.md"), text },
    ]);
    assertEquals(seen, `./more.md:${text}./src/CLAUDE.md:- Never stamp all times with MARK here.\nOther\r\n`);
    assertEquals(work.changes, []);
    assertStringIncludes((await copy.run("cat AGENTS.md")).text, "MARK");
  });

  it("sees an edit that keeps a file's size and time, where the runtime gives no time of change", async () => {
    using box = new Sandbox();
    await commit(box, { "a.js": "1\n" });
    const { lstatSync } = Deno;
    Deno.lstatSync = (path) => ({ ...lstatSync(path), ctime: undefined });
    try {
      using copy = await open(box);
      const { work } = await copy.run("sleep 0.05; cp -p a.js ../t; echo 2 > a.js; touch -r ../t a.js");
      assertEquals([work.changes.length, (await copy.run("cat a.js")).text], [1, "1\n"]);
    } finally {
      Deno.lstatSync = lstatSync;
    }
  });

  it("refuses a folder with no repository, one over the limit, and a rule file outside", async () => {
    using box = new Sandbox({ "a": "1", "b": "2" });
    await assertRejects(() => open(box), Error, "in no git repository");
    await box.git("init");
    await assertRejects(() => readSource(box.dir, () => false, signal, { files: 1, bytes: 100 }), Error, "too large");
    using copy = await open(box);
    assertStringIncludes(copy.notice, "no shell");
    await assertRejects(() => copy.run("", { [join("..", "CLAUDE.md")]: "x" }), Error, "outside the repository");
  });
});
