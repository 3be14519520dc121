import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { readText } from "../../core/base/store/files.ts";
import { hook } from "../testing/hooks.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { until } from "../testing/until.ts";

const GATE = "worktree-kit";
const TREE = "app/.claude/worktrees/w";
const SCRIPT = ".claude/automerge-gate.sh";

const trimwrit = (box, dir, args) => box.exec([...box.program, ...args], { cwd: box.path(dir) });
const start = (box) =>
  hook(box, GATE, {
    hook_event_name: "SessionStart",
    source: "startup",
    cwd: box.path("app"),
    session_id: crypto.randomUUID(),
  });
const history = async (box) => (await box.git("-C", "remote", "log", "--format=%s", "trunk")).trim().split("\n");

async function commit(box, dir, subject, files) {
  box.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${dir}/${name}`, text])));
  await box.git("-C", dir, "add", "-A");
  await box.git("-C", dir, "commit", "-qm", subject);
}

/** A bare remote, a teammate's clone that has pushed since, and our clone with one worktree. */
async function repositories(files, config = {}) {
  const box = new Sandbox();
  const session_end_after = [["sh", "-c", 'cat > "$HOME/part" && mv "$HOME/part" "$HOME/ended"']];
  box.write({ "~/.claude/trimwrit-gates.json": JSON.stringify({ [GATE]: { session_end_after, ...config } }) });
  await box.git("init", "-q", "--bare", "-b", "trunk", "remote");
  await box.git("clone", "-q", "remote", "mate");
  await commit(box, "mate", "Start", { ".claude/auto-worktree": "", ...files });
  await box.git("-C", "mate", "push", "-q", "origin", "HEAD:trunk");
  await box.git("clone", "-q", "remote", "app");
  await box.git("-C", "app", "worktree", "add", "-q", box.path(TREE));
  await commit(box, "mate", "Theirs", { theirs: "theirs" });
  await box.git("-C", "mate", "push", "-q", "origin", "HEAD:trunk");
  return box;
}

/** The same with a trusted script, and a commit in the worktree. */
async function finished(script, files = { ours: "" }) {
  const box = await repositories({ [SCRIPT]: script });
  assertStringIncludes((await trimwrit(box, "app", ["trust"])).stdout, SCRIPT);
  await commit(box, TREE, "Ours", files);
  return box;
}

/** Ends the session, calls `meanwhile` once the hook has returned, and gives the log when the detached work is done. */
async function endSession(box, meanwhile = () => {}) {
  assertEquals(await hook(box, GATE, { hook_event_name: "SessionEnd", reason: "other", cwd: box.path(TREE) }), {});
  meanwhile();
  assertEquals(JSON.parse(await until(() => readText(box.path("~/ended")))).reason, "other");
  return readText(box.path("~/.trimwrit/worktree-kit.log")) ?? "";
}

describe("the automerge", () => {
  it("tests the rebased commit and pushes it after the hook has returned, and says so once", async () => {
    using box = await finished("until [ -e ~/go ]; do sleep 0.05; done; git rev-parse HEAD > ~/tested");
    await endSession(box, () => box.write({ "~/go": "" }));
    assertEquals(await history(box), ["Ours", "Theirs", "Start"]);
    assertEquals(box.read("~/tested"), await box.git("-C", "remote", "rev-parse", "trunk"));
    assertStringIncludes(box.read("~/.trimwrit/worktree-ages.tsv"), `${box.path(TREE)}\t`);
    assertStringIncludes((await start(box)).notice, "was merged into origin/trunk");
    assertEquals((await start(box)).notice, undefined);
  });

  it("tests again after a lost race", async () => {
    const race = "cd ../../../../mate; git commit -q --allow-empty -m Race; git push -q origin HEAD:trunk";
    using box = await finished(`[ -e ~/runs ] || (${race}); echo run >> ~/runs`);
    await endSession(box);
    assertEquals([await history(box), box.read("~/runs")], [["Ours", "Race", "Theirs", "Start"], "run\nrun\n"]);
  });

  for (
    const [why, script, files] of [
      ["exited with 1", "test ! -e theirs"],
      ["rebase failed and was undone", "true", { theirs: "ours" }],
      ["is not trusted", "false", { [SCRIPT]: "true" }],
      ["changed while", "git commit -q --allow-empty -m Late"],
      ["uncommitted changes", "touch stray"],
    ]
  ) {
    it(`pushes nothing and logs: ${why}`, async () => {
      using box = await finished(script, files);
      assertStringIncludes(await endSession(box), why);
      assertEquals(await history(box), ["Theirs", "Start"]);
      assertStringIncludes(await box.git("-C", TREE, "log", "--format=%s", "w"), "Ours");
      assertEquals(await box.git("-C", TREE, "branch", "--show-current"), "w\n");
    });
  }

  it("does not run a cloned script, and tells the user", async () => {
    using box = await repositories({ [SCRIPT]: "touch ~/ran" });
    assertStringIncludes((await start(box)).notice, "trimwrit trust");
    await commit(box, TREE, "Ours", { ours: "" });
    await endSession(box);
    assertEquals([await history(box), readText(box.path("~/ran"))], [["Theirs", "Start"], null]);
  });

  it("is off with no script", async () => {
    using box = await repositories({});
    await commit(box, TREE, "Ours", { ours: "" });
    assertEquals([await endSession(box), await history(box)], ["", ["Theirs", "Start"]]);
  });
});

describe("post-enter", () => {
  it("updates, links and installs, and can be run again offline", async () => {
    const config = { link_extra: ["*.pem"], postenter_after: [["touch", "after"]] };
    using box = await repositories({ "package-lock.json": "{}" }, config);
    const linked = [".env", ".vercel/project.json", "api/.env.local", "api/key.pem", "gcp-credentials.json"];
    const left = [".env.example", ".cache/.x", "api/node_modules/a/.npmrc", "dist/secret.json", "notes.txt", ".own"];
    box.write({
      ...Object.fromEntries([...linked, ...left].map((name) => [`app/${name}`, "main"])),
      "app/.git/info/exclude": [...linked, ...left].join("\n"),
      [`${TREE}/.own`]: "own",
      "bin/npm": '#!/bin/sh\necho "$@" > installed',
    });
    Deno.chmodSync(box.path("bin/npm"), 0o755);
    box.env.PATH = `${box.path("bin")}:${box.env.PATH}`;
    const { stdout } = await trimwrit(box, TREE, ["task", GATE, "post-enter"]);
    assertEquals(stdout.match(/(?<=^linked ).*/gm), linked);
    assertEquals(["theirs", ".env", ".own", "after"].map((name) => box.read(`${TREE}/${name}`)), [
      "theirs",
      "main",
      "own",
      "",
    ]);
    assertMatch(box.read(`${TREE}/installed`), /^ci --ignore-scripts/);
    assertEquals(await box.git("-C", "app", "status", "--porcelain"), "");

    Deno.removeSync(box.path("remote"), { recursive: true });
    const again = await trimwrit(box, TREE, ["task", GATE, "post-enter"]);
    assertEquals([again.code, again.stdout.includes("may be behind")], [0, true]);
    assertEquals(box.read("app/.git/info/exclude").match(/worktrees/g).length, 1);
    assertEquals((await trimwrit(box, "app", ["task", GATE, "post-enter"])).code, 2);
  });
});

describe("the worktree report", () => {
  it("lists what exists nowhere else", async () => {
    using box = await repositories({ ".gitignore": "*.db" });
    await commit(box, TREE, "Ours", { ours: "" });
    await box.git("-C", TREE, "branch", "left");
    box.write({
      [`${TREE}/draft`]: "",
      [`${TREE}/data.db`]: "",
      "~/.trimwrit/worktree-ages.tsv": `\ufeff${box.path(TREE)}\t2020-01-01\r\n`,
    });
    const { stdout } = await trimwrit(box, "app", ["task", GATE, "report"]);
    assertEquals(stdout.replace(/\d{4} days/, "N days").trimEnd().split("\n"), [
      `${box.path(TREE)} (w, N days old)`,
      "  commits: 1 unpushed, 1 unmerged",
      "  dirty (1): draft",
      "  ignored (1): data.db",
      "branch left has no worktree; commits: 1 unpushed, 1 unmerged",
    ]);
  });
});
