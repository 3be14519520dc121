import { assertEquals } from "@std/assert";
import { relative } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { findRepos } from "./walk.ts";

const holding = (...names) => new Sandbox(Object.fromEntries(names.map((name) => [name, "a"])));

function walk(box, roots = ["."]) {
  const { repos } = findRepos(roots.map((root) => box.path(root)));
  const filesOf = ({ dir, files }) => [relative(box.dir, dir), files.map((file) => relative(dir, file))];
  return Object.fromEntries(repos.map(filesOf));
}

describe("findRepos", () => {
  it("finds harness files, a folder's own first, and nothing else", () => {
    const wanted = ["CLAUDE.md", ".claude/rules/a.md", ".claude/skills/build/SKILL.md", "1/2/3/4/5/6/CLAUDE.md"];
    const others = ["1/2/3/4/5/6/7/CLAUDE.md", "node_modules/a/CLAUDE.md", "a.worktrees/CLAUDE.md", "rules/a.md"];
    using box = holding(...wanted, ...others, "SKILL.md");
    assertEquals(walk(box), { "": wanted });
  });

  it("gives files and evals to the nearest repository, once however the roots overlap", () => {
    using box = holding("a/.git/HEAD", "a/s/CLAUDE.md", "a/b/.git", "a/b/CLAUDE.md", "a/b/evals/x", "a/s/evals/x");
    assertEquals(walk(box, ["a/s", "a", ".", "missing"]), { "a": ["s/CLAUDE.md"], "a/b": ["CLAUDE.md"] });
    assertEquals(
      findRepos([box.dir]).repos.map(({ evals }) => evals),
      ["a/s/evals", "a/b/evals"].map((n) => box.path(n)),
    );
  });

  it("counts a worktree only when its repository is not scanned", async () => {
    using box = holding("a/CLAUDE.md");
    for (const args of ["init", "add .", "commit -m a", "worktree add ../b"]) {
      await box.git("-C", "a", ...args.split(" "));
    }
    assertEquals([walk(box), walk(box, ["b"])], [{ a: ["CLAUDE.md"] }, { b: ["CLAUDE.md"] }]);
  });

  it("drops a repository that only backs another's ledger", () => {
    using box = holding("a/.git", "a/CLAUDE.md", "a/.trimwrit/x", "b/.git", "b/.trimwrit/ledger.jsonl");
    assertEquals(Object.keys(walk(box)), ["a", "b"]);
    Deno.symlinkSync(box.path("b/.trimwrit/ledger.jsonl"), box.path("a/.trimwrit/ledger.jsonl"));
    assertEquals(Object.keys(walk(box)), ["a"]);
  });

  it("survives loops, and counts a linked file once", () => {
    using box = holding("CLAUDE.md", "a/x", "b/x");
    const links = { "loop": ".", "a/CLAUDE.md": "CLAUDE.md", "b/CLAUDE.md": "../CLAUDE.md" };
    for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, box.path(name));
    assertEquals(walk(box), { "": ["CLAUDE.md"] });
  });

  it("names a folder that it cannot read", { skip: Deno.uid() === 0 }, () => {
    using box = holding("CLAUDE.md", "a/CLAUDE.md");
    Deno.chmodSync(box.path("a"), 0);
    const { repos, unreadable } = findRepos([box.dir]);
    Deno.chmodSync(box.path("a"), 0o755);
    assertEquals([repos[0].files, unreadable], [[box.path("CLAUDE.md")], [box.path("a")]]);
  });
});
