import { assertEquals, assertObjectMatch } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { addedBy } from "../tool_call.ts";
import { toolCall } from "./tools.ts";

const CASES = [
  ["Bash", { command: "ls" }, { kind: "shell", line: "ls", dialect: "bash", background: false }],
  ["Monitor", { command: "ls" }, { kind: "shell", background: true }],
  ["PowerShell", { command: "dir", run_in_background: true }, { dialect: "powershell", background: true }],
  ["Write", { file_path: "a", content: "x" }, { kind: "edit", changes: [{ path: "a", kind: "whole", text: "x" }] }],
  ["NotebookEdit", { notebook_path: "a", new_source: "x" }, { changes: [{ path: "a", kind: "part", text: "x" }] }],
  ["Edit", { old_string: "x", replace_all: true }, { changes: [{ replacements: [{ from: "x", to: "", all: true }] }] }],
  ["Read", { file_path: "a", limit: 5 }, { kind: "read", path: "a", whole: false }],
  ["Grep", { path: "src" }, { kind: "search", path: "src" }],
  ["Task", { subagent_type: "fork" }, { kind: "subagent", model: "", inherits: true }],
  ["Skill", { skill: "tidy" }, { kind: "skill", skill: "tidy" }],
  ["WebSearch", { query: "q" }, { kind: "web", url: "", query: "q" }],
  ["mcp__hub__create_pr", { repo: "r" }, { kind: "mcp", tool: "create_pr", arguments: { repo: "r" } }],
  ["constructor", {}, { kind: "other" }],
  ["Bash", { command: 5 }, { line: "", fault: "the payload's command is not a string" }],
];

describe("toolCall", () => {
  for (const [name, input, expected] of CASES) {
    it(`${name} ${JSON.stringify(input)}`, () => assertObjectMatch(toolCall(name, input), expected));
  }

  it("takes every edit of a MultiEdit", () => {
    const { changes } = toolCall("MultiEdit", { edits: [{ new_string: "a" }, null, { new_string: "b" }] });
    assertEquals(changes.flatMap(addedBy), ["a", "b"]);
  });
});
