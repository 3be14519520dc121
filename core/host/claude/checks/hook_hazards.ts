// Hooks that the client starts, and that then do not do what their author meant.
import { basename, isAbsolute, join } from "@std/path";
import { isRecord } from "../../event.ts";
import { checkShape, HookHandler } from "../settings_shape.ts";
import { kindOf } from "../../../base/store/folders.ts";
import { forEachChild, parse, type SyntaxNode, type WordNode } from "../../../base/shell/syntax.ts";
import type { Fault } from "../../harness/faults.ts";

/** Names that guides to hooks use, and that the client never sets for a hook in the settings. */
const NEVER_SET = new RegExp(
  "(?:\\$\\{?|process\\.env\\.)((?:CLAUDE_)?TOOL_(?:INPUT|OUTPUT|NAME|RESULT|RESPONSE|ARGS|PARAMS)\\w*|" +
    "CLAUDE_(?:FILE|FILE_PATHS?|FILES|(?:BASH_)?COMMAND|(?:USER_)?PROMPT|NOTIFICATION|EVENT_TYPE|SESSION_ID|" +
    "PROJECT_(?:ROOT|PATH)|PLUGIN_ROOT))\\b(:?[-=][^}])?",
  "g",
);
/** Words that may stand before the script that a command runs. */
const RUNNERS = new Set(
  "sh bash zsh node python python3 ruby perl php pwsh bun deno uv tsx ts-node npx bunx go run exec env source .".split(
    " ",
  ),
);
/** These run before the agent has been able to change folder. */
const AT_THE_START = ["SessionStart", "Setup"];
const LONGEST_COMMAND = 16_384;

/** The words of each simple command, in order. */
function commandsIn(text: string): WordNode[][] {
  const commands: WordNode[][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command" && node.name) {
      commands.push([node.name, ...node.args].filter((word) => word.type === "Word"));
    }
    forEachChild(node, visit);
  };
  visit(parse(text));
  return commands;
}

function unsetVariable(command: string, variables: ReadonlySet<string>): Fault | null {
  const code = command.replace(/^[ \t]*#.*/gm, "");
  const name = [...code.matchAll(NEVER_SET)].find(([, name, fallback]) =>
    !fallback && !variables.has(name!) && !new RegExp(`\\b${name}=|\\b(?:read|for)(?: -r)? ${name}\\b`).test(code)
  )?.[1];
  if (!name) return null;
  const remedy = /PROJECT|PLUGIN/.test(name)
    ? 'Start the path with "$CLAUDE_PROJECT_DIR".'
    : "Read the event as JSON from stdin, as with jq -r .tool_input.file_path.";
  return { message: `The client never sets $${name}, so the hook sees it empty.`, remedy };
}

function relativeScript(commands: string[][], dir: string, shell: boolean): Fault | null {
  for (const words of commands) {
    // The author has chosen the folder, or seen to a missing file.
    if (["cd", "pushd", "test", "["].includes(words[0]!)) return null;
    const at = words.findIndex((word) => !RUNNERS.has(basename(word)) && !/^--?\w[\w-]*$/.test(word));
    const script = words[at];
    if (script === undefined || isAbsolute(script) || /[$~`]/.test(script)) continue;
    if ((at === 0 && !script.includes("/")) || kindOf(join(dir, script)) !== "file") continue;
    const start = shell ? '"$CLAUDE_PROJECT_DIR"' : "${CLAUDE_PROJECT_DIR}";
    return {
      message: `The hook runs ${script} from the agent's current folder, so it fails after a cd.`,
      remedy: `Write ${start}/${script.replace(/^\.\//, "")}.`,
    };
  }
  return null;
}

function splitFolder(commands: WordNode[][], dir: string): Fault | null {
  const bare = ({ text }: WordNode): boolean => /^\$\{?CLAUDE_PROJECT_DIR\b/.test(text);
  if (!/\s/.test(dir) || !commands.some((words) => words[0]?.text !== "echo" && words.some(bare))) return null;
  return {
    message: "This project's path has a space, at which the shell splits $CLAUDE_PROJECT_DIR, so the hook fails.",
    remedy: 'Quote it: "$CLAUDE_PROJECT_DIR".',
  };
}

/** A limit under a key that the client does not read. A group takes none at all. */
export function timeoutKeyFault(entry: unknown, holder: "group" | "handler"): Fault | null {
  const key = Object.keys(isRecord(entry) ? entry : {})
    .find((key) => /^time_?out/i.test(key) && (key !== "timeout" || holder === "group"));
  if (key === undefined) return null;
  return {
    message: `The client does not read "${key}" here, so that limit does not apply.`,
    remedy: 'Write "timeout", in seconds, beside "type".',
  };
}

/** Whole thousands are milliseconds, unless they make whole hours. */
function millisecondsFault(timeout = 0): Fault | null {
  if (timeout < 1000 || (timeout < 86_400 && (timeout % 500 !== 0 || timeout % 3600 === 0 || timeout === 1500))) {
    return null;
  }
  return {
    message: `"timeout" is in seconds, so ${timeout} lets the hook hang for ${Math.round(timeout / 60)} minutes.`,
    remedy: `Write ${timeout / 1000}.`,
  };
}

/** `variables` are those that the settings define. */
export function handlerHazard(
  event: string,
  entry: unknown,
  dir: string,
  variables: ReadonlySet<string>,
): Fault | null {
  const { output: handler } = checkShape(HookHandler, entry);
  const limit = timeoutKeyFault(entry, "handler") ?? millisecondsFault(handler?.timeout);
  if (handler?.type !== "command" || handler.command.length > LONGEST_COMMAND) return limit;
  const { command, args } = handler;
  const commands = args ? [] : commandsIn(command);
  const words = args ? [[command, ...args]] : commands.map((words) => words.map(({ value }) => value));
  return unsetVariable([command, ...args ?? []].join(" "), variables) ?? splitFolder(commands, dir) ??
    (AT_THE_START.includes(event) ? null : relativeScript(words, dir, !args)) ?? limit;
}
