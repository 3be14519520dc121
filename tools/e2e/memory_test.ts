import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { projectOf } from "../../core/base/git/project.ts";
import { fileMemory } from "../../core/work/memory/for_file.ts";
import { promptMemory } from "../../core/work/memory/for_prompt.ts";
import { linksPath, memoryFolder } from "../../core/work/paths.ts";
import { SessionStore } from "../../core/base/store/session.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { approve, commit, inState, repository } from "../testing/decisions.ts";

const aboutFile = async (project, path) => (await fileMemory(project, [path])).history;

const note = async (box) => JSON.parse(await box.git("notes", "--ref=trimwrit", "show"));
const recall = async (box, ...args) => JSON.parse(await box.ok("memory", "recall", ...args, "--json"));
const reasons = ({ files }) => Object.fromEntries(files.map(({ path, reason }) => [path, reason]));

function script(box, name, text) {
  box.write({ [name]: text });
  Deno.chmodSync(box.path(name), 0o755);
}

describe("the post-commit hook", () => {
  it("links a root commit, an amend and a rename, and recalls them", async () => {
    using box = await repository();
    const [odd, secret] = ['d/"é *\t\n.txt', `ghp_${"a1B2".repeat(9)}`];
    await box.ok("memory", "hook", "install");
    approve(box, { "retry.ts": "add backoff", [odd]: "a sample" }, { analysis: `Uploads time out. Token ${secret}` });
    inState(box, () => new SessionStore("s1").update("context", () => ({ shown: ["R0003"] })));
    await commit(box, { "retry.ts": "1", [odd]: "2", "other": "3" }, `Start ${secret}`);
    const first = await note(box);
    assertEquals(reasons(first), { "retry.ts": "add backoff", [odd]: "a sample", "other": "Start [redacted]" });
    assertEquals([first.rules_shown, first.decisions[0].rationale], [["R0003"], "Uploads time out. Token [redacted]"]);

    await box.git("commit", "--amend", "-m", "Start again");
    const amended = await note(box);
    assertEquals((await recall(box, "backoff")).decisions.map(({ commits }) => commits), [[amended.commit]]);
    assertEquals((await recall(box, "invoices")).decisions, []);

    await box.git("mv", "retry.ts", "again.ts");
    await box.git("commit", "-m", "Rename");
    const { decisions, last_change } = await recall(box, "--file", "./again.ts");
    assertEquals([decisions.length, last_change.type, last_change.from], [1, "rename", "retry.ts"]);
    await inState(box, async () => {
      const project = projectOf(box.dir);
      assertMatch((await promptMemory(box.dir, "", true)).briefing, /Retry failed uploads\n {2}Why: Uploads time out/);
      assertEquals(
        (await promptMemory(box.dir, "why do we retry failed uploads with backoff", false)).decisions.length,
        1,
      );
      assertEquals((await promptMemory(box.dir, "make the invoice header blue", false)).decisions, []);
      assertEquals(await aboutFile(project, "other"), []);
      Deno.writeTextFileSync(`${memoryFolder(project)}/decisions.index`, "torn");
      assertMatch((await aboutFile(project, box.path("again.ts")))[0].text, /last changed in \w{8}: add backoff/);
    });
  });

  it("follows a worktree's commit through a rebase, and links what a merge resolved", async () => {
    using box = await repository();
    await commit(box, { a: "1" }, "Base");
    await box.git("worktree", "add", "-b", "side", box.path("~/side"));
    await commit(box, { b: "1" }, "Main");
    await box.ok("memory", "hook", "install");
    approve(box, { a: "planned" });
    box.write({ "~/side/a": "side", "~/side/c": "1" });
    for (const args of [["add", "."], ["commit", "-m", "Side"], ["rebase", "main"]]) {
      await box.git("-C", box.path("~/side"), ...args);
    }
    assertEquals((await recall(box)).decisions[0].commits, [(await box.git("rev-parse", "side")).trim()]);
    box.write({ a: "main" });
    await box.git("-c", "core.hooksPath=none", "commit", "-am", "Clash");
    assertEquals((await box.exec(["git", "merge", "side"])).code, 1);
    await commit(box, { a: "both" }, "Merge");
    assertEquals(reasons(await note(box)), { a: "planned" });
  });

  it("passes over a link whose files are damaged", async () => {
    using box = await repository();
    await box.ok("memory", "hook", "install");
    approve(box, { a: "planned" });
    await commit(box, { b: "1" }, "Base");
    const torn = JSON.stringify({ ...await note(box), commit: "0", files: [null] });
    Deno.writeTextFileSync(inState(box, () => linksPath(projectOf(box.dir))), `${torn}\n`, { append: true });
    const hash = await commit(box, { a: "1" }, "Next");
    assertEquals((await recall(box)).decisions[0].commits, [hash]);
  });

  it("learns from the log which files change together", async () => {
    using box = await repository();
    for (const n of "123") await commit(box, { "a.ts": n, "old_test.ts": `t${n}`, [`once${n}`]: n }, n);
    await box.git("mv", "old_test.ts", "a_test.ts");
    await box.git("commit", "-m", "Rename");
    await box.ok("memory", "hook", "install");
    assertEquals((await inState(box, () => aboutFile(projectOf(box.dir), "a.ts"))).map(({ text }) => text), [
      "a.ts usually changes with a_test.ts (3 of 3 commits)",
    ]);
  });

  it("keeps a hook in another language working, and puts it back", async () => {
    using box = await repository();
    const own = '#!/usr/bin/perl\nuse File::Basename;\nprint basename($0), " ", `cat @{[dirname($0)]}/data`;\n';
    script(box, ".git/hooks/post-commit", own);
    box.write({ ".git/hooks/data": "ran" });
    await box.ok("memory", "hook", "install");
    await box.ok("memory", "hook", "install");
    assertEquals((await box.exec(["git", "commit", "--allow-empty", "-m", "One"])).stderr, "post-commit ran");
    assertEquals((await note(box)).subject, "One");
    assertStringIncludes(await box.ok("uninstall", "--all"), "post-commit");
    assertEquals([box.read(".git/hooks/post-commit"), statOf(box.path(".git/hooks.trimwrit"))], [own, null]);
  });

  it("warns of a fault without failing the commit, and keeps lines added to its file", async () => {
    using box = await repository();
    await box.ok("memory", "hook", "install");
    box.write({ ".git/refs/notes/trimwrit.lock": "" });
    const { code, stderr } = await box.exec(["git", "commit", "--allow-empty", "-m", "One"]);
    assertEquals(code, 0);
    assertStringIncludes(stderr, "the commit is made");
    box.write({ ".git/hooks/post-commit": `${box.read(".git/hooks/post-commit")}echo mine\n` });
    await box.ok("memory", "hook", "remove");
    assertEquals(box.read(".git/hooks/post-commit"), "#!/bin/sh\necho mine\n");
  });

  it("leaves committed hooks alone, and from a shared folder serves only those who asked", async () => {
    using box = await repository();
    await box.git("config", "core.hooksPath", ".githooks");
    const { code, stderr } = await box.run("memory", "hook", "install");
    assertEquals([code, statOf(box.path(".githooks"))], [2, null]);
    assertStringIncludes(stderr, "trimwrit memory hook run");

    await box.git("config", "--unset", "core.hooksPath");
    await box.git("config", "--global", "core.hooksPath", "~/my hooks");
    await box.ok("memory", "hook", "install");
    await commit(box, { a: "1" }, "Here");
    assertEquals((await note(box)).subject, "Here");
    await box.git("init", box.path("~/other"));
    await box.git("-C", box.path("~/other"), "commit", "--allow-empty", "-m", "There");
    assertEquals(await box.git("-C", box.path("~/other"), "for-each-ref", "refs/notes"), "");
    await box.ok("memory", "hook", "remove");
    assert(statOf(box.path("~/my hooks/post-commit")) === null);
  });
});
