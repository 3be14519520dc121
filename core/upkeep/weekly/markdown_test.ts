import { assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { todoMarkdown } from "./markdown.ts";
import { emptyRepoTodo, emptyTodo } from "./todo.ts";

const listOf = (repo, target) =>
  todoMarkdown({ ...emptyTodo(0, 5), repos: [{ ...emptyRepoTodo("/app"), ...repo }] }, target);

describe("todoMarkdown", () => {
  it("says so when there is nothing to do", () => {
    assertStringIncludes(listOf({}), "1 repo, no paid call. Nothing to do.");
  });

  it("gives the command that deletes an inert rule, or the one that undoes that", () => {
    const inert = { inert: ["R0001"], tokens_saved: 9 };
    assertStringIncludes(listOf(inert, "a b.md"), "`trimwrit prune --target 'a b.md' --results --inert-only --apply`");
    assertStringIncludes(listOf({ ...inert, applied: true }), "To undo: `trimwrit rule restore ID`");
  });

  it("keeps a repository's words as text", () => {
    assertStringIncludes(listOf({ problems: ["![a](b)\n<img>"] }), "Problem: !\\[a\\](b) \\<img>");
    assertStringIncludes(listOf({ inert: ["R1"], diffs: [{ diff: "-```\n" }] }), "````diff\n-```\n````");
  });
});
