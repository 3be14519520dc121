// Commands that run shell text: from an argument, their input or a file.
import { plainText, wordSet } from "../text.ts";
import { pathsOf, readStart } from "./disk.ts";
import { readOptions } from "./options.ts";
import { asBash, fromCmd } from "./powershell.ts";
import { type Call, type Frame, mayFail, type Outcome, runText } from "./reading.ts";
import { merge, newScope, restored, type Scope, withVariable } from "./scope.ts";
import { joined, literal, unknown, type Value } from "./value.ts";

const SHELLS = wordSet("sh bash zsh dash ksh ash mksh");
const STDIN = new Set(["/dev/stdin", "/dev/fd/0", "-"]);
const SCRIPT_BYTES = 256 * 1024;
const HEAD_BYTES = 256;

/** Runs a function's body or a sourced file, with `args` as its parameters unless that is null. */
export function asCall(
  args: Value[] | null,
  scope: Scope,
  frame: Frame,
  body: (scope: Scope, frame: Frame) => Outcome,
): Outcome {
  const call = { returns: [] as Scope[], locals: new Set(args ? ["@"] : []) };
  const { ok, failed, output } = body(args ? withVariable(scope, "@", args) : scope, { ...frame, call });
  const back = (end: Scope | null): Scope | null => {
    const merged = call.returns.reduce(merge, end);
    return merged && restored(merged, scope, call.locals);
  };
  return { ok: back(ok), failed: back(failed), output };
}

/** Reads a text as commands, from the disk if it is a file's content. */
function runContent(content: Value, scope: Scope, frame: Frame): Outcome {
  const file = content.file === undefined ? null : readStart(content.file, SCRIPT_BYTES);
  if (!file) return runText(content, scope, frame);
  if (file.cut) {
    frame.reading.cannotRead(`${content.file} is larger than 256 KiB`);
    return mayFail(scope, unknown());
  }
  const outcome = runText(literal(plainText(file.text)), scope, { ...frame, script: content.file, partial: false });
  // What the command appends to the file is the text that it has besides.
  return content.seen ? runText(content, outcome.ok ?? scope, frame) : outcome;
}

function contentsOf(file: Value, { scope, frame: { reading, stdin } }: Call): Value[] {
  if (STDIN.has(file.text)) return stdin ? [stdin] : [];
  return pathsOf(file, scope.dirs).flatMap((path) => path === null ? [] : [reading.disk.read(path)]);
}

function inNewShell(contents: Value[], [zero, ...args]: Value[], { env, scope, frame }: Call): Outcome {
  const variables = new Map([...env].map(([name, value]) => [name, { values: [value], exported: true }]));
  variables.set("@", { values: args, exported: false });
  if (zero) { for (const name of ["0", "BASH_SOURCE"]) variables.set(name, { values: [zero], exported: false }); }
  // Functions are kept, since `export -f` may have passed them on.
  const start = { ...newScope(scope.dirs, variables), functions: scope.functions };
  const inner = { ...frame, call: undefined, jumps: undefined };
  const outputs = contents.map((content) => runContent(content, start, inner).output);
  return mayFail(scope, outputs.length > 0 ? joined(outputs) : unknown());
}

function fromInput(args: Value[], call: Call): Outcome {
  const { name, frame } = call;
  return inNewShell(frame.stdin ? [frame.stdin] : [], [name, ...args], { ...call, frame: { ...frame, stdin: null } });
}

function shell(call: Call): Outcome {
  const args = call.args.map((word) => /^\+[oO]$/.test(word.text) ? literal("-o") : word);
  const { has, operands } = readOptions(args, "-o -O --rcfile --init-file", { stopAtOperand: true });
  const [first, ...rest] = operands;
  if (has("-n", "--version", "--help")) return mayFail(call.scope, unknown());
  if (has("-c")) return inNewShell(first ? [first] : [], rest, call);
  if (!first || has("-s")) return fromInput(operands, call);
  if (STDIN.has(first.text)) return fromInput(rest, call);
  return inNewShell(contentsOf(first, call), operands, call);
}

function su(call: Call): Outcome {
  const { has, value, operands } = readOptions(call.args, "-c --command -s --shell -g --group -G -w");
  const text = value("-c", "--command");
  const logsIn = has("-l", "--login") || operands[0]?.text === "-";
  const start = logsIn ? { ...call, scope: { ...call.scope, dirs: [null] } } : call;
  return mayFail(call.scope, (text ? inNewShell([text], [], start) : fromInput([], start)).output);
}

/** `pwsh -Command` and `cmd /c`, which take all further words as the text. */
function windowsShell(call: Call): Outcome | null {
  const at = call.args.findIndex(({ text }) => /^(?:-c(?:om\w*)?|\/\/?[ck])$/i.test(text));
  if (at < 0) return null;
  const { text, ...rest } = joined(call.args.slice(at + 1), " ");
  const bash = asBash(call.program === "cmd" ? fromCmd(text) : text, call.frame.reading);
  return inNewShell([{ ...rest, text: bash }], [], call);
}

/** Whether a file that is executed is run by a shell: its `#!` line names one, or it is text with no such line. */
function isShellScript(content: Value): boolean {
  const head = content.file && readStart(content.file, HEAD_BYTES)?.text || content.text.slice(0, HEAD_BYTES);
  if (!head.startsWith("#!")) return head !== "" && !head.includes("\0");
  return head.split("\n")[0]!.split(/[\s/]/).some((word) => SHELLS.has(word));
}

/** Null when the call runs no shell text. */
export function runScript(call: Call): Outcome | null {
  const { name, program, args, scope, frame } = call;
  const [first, ...rest] = args[0]?.text === "--" ? args.slice(1) : args;
  if (SHELLS.has(program) || /^\$\{?(?:SHELL|BASH)\}?$/.test(name.text)) return shell(call);
  if (/^(?:pwsh|powershell|cmd)$/.test(program)) return windowsShell(call);
  if (program === "su" || program === "runuser") return su(call);
  if (name.text === "eval" && first) return runContent(joined([first, ...rest], " "), scope, frame);
  if (name.text === "trap" && first && rest.length > 0 && !first.text.startsWith("-")) {
    runText(first, scope, { ...frame, call: undefined, jumps: undefined });
    return mayFail(scope);
  }
  if ((name.text === "source" || name.text === ".") && first) {
    const [given, start] = [rest.length > 0 ? rest : null, withVariable(scope, "BASH_SOURCE", [first])];
    const outcomes = contentsOf(first, call)
      .map((content) => asCall(given, start, frame, (own, inner) => runContent(content, own, inner)));
    const end = outcomes.flatMap(({ ok, failed }) => [failed, ok]).reduce(merge, null);
    return mayFail(end ?? scope, outcomes[0]?.output);
  }
  const scripts = name.text.includes("/") ? contentsOf(name, call).filter(isShellScript) : [];
  return scripts.length > 0 ? inNewShell(scripts, [name, ...args], call) : null;
}
