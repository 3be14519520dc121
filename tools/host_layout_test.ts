import { assert, assertEquals } from "@std/assert";
import { dirname, join } from "@std/path";
import { describe, it } from "@std/testing/bdd";
import { TOOLS } from "../core/host/claude/names.ts";
import { TOOLS_OF } from "../core/host/claude/tools.ts";
import { HOST_NAMES } from "../core/host/registry.ts";
import { loadedWith } from "./build/chunks.ts";
import { sourceFiles } from "./sources.ts";
import { REPOSITORY } from "./task.ts";

const folderOf = (name) => `core/host/${name}/`;
/** What several hosts do or spell alike. */
const isShared = (path) => path.startsWith(folderOf("shared"));
const hostOf = (path) => HOST_NAMES.find((name) => path.startsWith(folderOf(name)));

const NAMES = new Set([
  ...TOOLS,
  ...Object.values(TOOLS_OF).flat(),
  ...`PreToolUse PostToolUse PostToolUseFailure UserPromptSubmit SessionStart SessionEnd Stop StopFailure SubagentStart
    SubagentStop PreCompact PostCompact PermissionRequest BeforeAgent AfterAgent BeforeTool AfterTool PreCompress
    exec_command write_stdin spawn_agent run_shell_command write_file read_file invoke_agent activate_skill`.split(
    /\s+/,
  ),
]);
const KEYS = new RegExp(
  `(?<!\\w)(?:mcp__|CLAUDECODE|CLAUDE_(?:CODE|CONFIG|PLUGIN|PROJECT)_\\w+|(?:CODEX|GEMINI)_(?:HOME|CLI|THREAD|SESSION|PROJECT|CWD|API)\\w*|(?:${
    `file_path notebook_path old_string new_string new_source replace_all subagent_type run_in_background tool_name
  tool_input tool_response tool_use_id hook_event_name session_id transcript_path stop_hook_active last_assistant_message
  hookSpecificOutput permissionDecision additionalContext systemMessage isSidechain toolUseResult disableAllHooks
  enabledPlugins claudeMdExcludes autoMemoryEnabled cleanupPeriodDays allowManagedHooksOnly apiKeyHelper
  turn_id trusted_hash trust_level project_doc_max_bytes dir_path prompt_response llmContent hooksConfig`
      .split(/\s+/).join("|")
  })\\b)`,
);

/** Words of our own formats and of users' data, which are spelt as Claude Code's are. */
const OWN_WORDS = {
  // The default of a flag whose values are the user's.
  "cli/commands/rule_guard.ts": ["Bash"],
  // What our own session state stores for a stop.
  "gates/kit/decide.ts": ["Stop"],
  // The answer that we ask a model for.
  "core/deliver/skills/intent.ts": ["new_string", "old_string"],
  "core/deliver/skills/plan.ts": ["new_string", "old_string"],
  // A class of refusal, which users' logs hold.
  "gates/explicit-subagent-model/check.ts": ["subagent_type"],
};

/** The features that only Claude Code has, and the files that offer them. */
const ONLY_CLAUDE = {
  "permission rules": ["cli/commands/explain.ts", "cli/json.ts"],
  "auto-memory": ["cli/commands/memory_mirror.ts", "core/rules/lint/budget.ts", "core/work/memory/mirror/review.ts"],
  "clients that drop a handler's arguments": ["cli/old_client.ts"],
  "a client that tells its login": ["core/upkeep/doctor/client.ts"],
  "status line": ["cli/commands/work_status.ts"],
  plugins: ["cli/doctor/hooks.ts", "core/deliver/skills/installed.ts", "core/rules/lint/stale/agents.ts"],
};

/** What a module imports, and the words of Claude Code in its code. A comment or a sentence is no code. */
function scan(path, source) {
  const [imports, words] = [[], new Set()];
  const onImport = ({ source }) => source?.value && imports.push(join(dirname(path), source.value));
  const onKey = (text) => KEYS.test(text) && words.add(KEYS.exec(text)[0]);
  const onText = (text) => {
    const parts = text.trim().split(/[\s|,]+/);
    if (parts.every((part) => NAMES.has(part))) parts.forEach((part) => words.add(part));
    else if (parts.length === 1) onKey(text);
  };
  const visitor = {
    ImportDeclaration: onImport,
    ImportExpression: onImport,
    ExportAllDeclaration: onImport,
    ExportNamedDeclaration: onImport,
    Identifier: ({ name }) => onKey(name),
    Property: ({ key }) => NAMES.has(key.name) && words.add(key.name),
    TemplateLiteral: ({ quasis }) => quasis.length === 1 && onText(quasis[0].cooked),
    Literal({ value, regex }) {
      if (typeof value === "string") onText(value);
      if (!regex) return;
      onKey(regex.pattern);
      for (const word of regex.pattern.split(/[^\w -]+/)) if (NAMES.has(word)) words.add(word);
    },
  };
  Deno.lint.runPlugin({ name: "hosts", rules: { scan: { create: () => visitor } } }, path, source);
  return { path, imports, words: [...words].sort() };
}

const read = (path) => Deno.readTextFileSync(join(REPOSITORY, path));
const shipped = sourceFiles().filter((path) => !path.startsWith("tools/")).map((path) => scan(path, read(path)));
const outside = shipped.filter(({ path }) => !hostOf(path) && !isShared(path));

describe("a host's folder", () => {
  for (const name of HOST_NAMES) {
    const own = shipped.filter(({ path }) => hostOf(path) === name);

    it(`${name} has the same files for its parts as the others`, () => {
      const parts = `host hooks tools names samples environment settings harness/load checks/checks install/installer
        run/login run/runner run/stream transcript/files transcript/record`.split(/\s+/);
      assertEquals(parts.filter((part) => !own.some(({ path }) => path === `${folderOf(name)}${part}.ts`)), []);
    });

    it(`${name} imports nothing of another host`, () => {
      assertEquals(own.flatMap(({ imports }) => imports.filter((target) => (hostOf(target) ?? name) !== name)), []);
    });
  }
});

describe("what the hosts share", () => {
  it("imports nothing of one host", () => {
    assertEquals(shipped.filter(({ path }) => isShared(path)).flatMap(({ imports }) => imports.filter(hostOf)), []);
  });

  it("is imported by the hosts alone", () => {
    assertEquals(outside.filter(({ imports }) => imports.some(isShared)).map(({ path }) => path), []);
  });
});

describe("code outside the hosts' folders", () => {
  it("names no tool, event, variable, payload key or settings key of a host", () => {
    const found = outside.filter(({ words }) => words.length > 0).map(({ path, words }) => [path, words]);
    assertEquals(Object.fromEntries(found), OWN_WORDS);
  });

  it("reaches them through the registry, except for what no other host has", () => {
    const importers = outside.filter(({ imports }) => imports.some(hostOf));
    assertEquals(
      importers.map(({ path }) => path),
      ["core/host/registry.ts", ...Object.values(ONLY_CLAUDE).flat()].sort(),
    );
  });

  it("loads nothing of another host with Claude Code's hook call", () => {
    assertEquals(
      HOST_NAMES.filter((name) => [...loadedWith(["cli/hook.ts"])].some((url) => url.includes(folderOf(name)))),
      ["claude"],
    );
  });

  it("binds no host at import", () => {
    const binds = /^(?:export )?const [^;=]*= (?:\(?await )?host\s*\./m;
    assertEquals(outside.map(({ path }) => path).filter((path) => binds.test(read(path))), []);
  });

  it("loads no lazy part of a host with every hook call", () => {
    const loaded = [...loadedWith(["cli/hook.ts"])].filter((name) => name.startsWith("file:"));
    assert(loaded.some((url) => url.endsWith("core/host/registry.ts")));
    assertEquals(
      loaded.filter((url) =>
        /^(?:export const [^;]*|const [^;]*)await functionsOf\(/m.test(Deno.readTextFileSync(new URL(url)))
      ),
      [],
    );
  });
});

describe("the search for a host's words", () => {
  for (
    const [source, words] of [
      ['name === "Bash"', ["Bash"]],
      ['"Read Write".split(" ")', ["Read", "Write"]],
      ["/^(?:Edit|mcp__)/.test(name)", ["Edit", "mcp__"]],
      ['Deno.env.get("CLAUDE_PLUGIN_ROOT")', ["CLAUDE_PLUGIN_ROOT"]],
      ['event === "BeforeTool" && Deno.env.get("CODEX_HOME")', ["BeforeTool", "CODEX_HOME"]],
      ["const table = { Grep: 1 }", ["Grep"]],
      ["const { file_path } = input", ["file_path"]],
      ['values["disableAllHooks"] ?? payload.tool_name', ["disableAllHooks", "tool_name"]],
      ['say("Read the tool_input of Bash."); // file_path', []],
    ]
  ) it(source, () => assertEquals(scan("a.ts", source).words, words));
});
