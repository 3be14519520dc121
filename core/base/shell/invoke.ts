import { commandBehind } from "./behind.ts";
import { runBuiltin } from "./builtins.ts";
import { record, written } from "./changes.ts";
import { directoriesMade } from "./directories.ts";
import { pathsOf } from "./disk.ts";
import { fedCommands } from "./feeders.ts";
import { codeOf } from "./inline.ts";
import { outputOf } from "./output.ts";
import { type Call, DEEPEST, type Frame, mayFail, type Outcome, succeeds, TOO_DEEP } from "./reading.ts";
import type { Scope } from "./scope.ts";
import { runScript } from "./scripts.ts";
import { concat, throughShell, toWord, unknown, type Value } from "./value.ts";
import { isWrapper, unwrap } from "./wrappers.ts";
import { changesOf } from "./writers.ts";
import { textsOf } from "./analysis.ts";

function programOf({ text, known }: Value): string {
  const located = known ? undefined : /^(?:\$\(|`)(?:which|command -v) ([\w.-]+)[)`]$/.exec(text)?.[1];
  const base = located ?? text.slice(text.lastIndexOf("/") + 1).replace(/\.(?:exe|cmd)$/i, "");
  return known || /^[\w.+-]+$/.test(base) ? base : "";
}

function list(call: Call): void {
  const { program, args, env, source, scope, frame: { reading, stdin, script } } = call;
  const { code, file } = codeOf(call);
  reading.analysis.commands.push({
    program,
    args: args.map(toWord),
    dirs: [...scope.dirs],
    env: new Map([...env].map(([name, value]) => [name, toWord(value)])),
    stdin: stdin && toWord(stdin),
    ...code && { code: toWord(code) },
    ...file && { codeFile: toWord(file) },
    source,
    ...script && { script },
  });
}

/** Reads what these words would do when run as a program or a builtin. */
export function invoke(words: Value[], env: Call["env"], source: string, scope: Scope, outer: Frame): Outcome {
  const frame = { ...outer, depth: outer.depth + 1 };
  const { reading } = frame;
  const [name, ...args] = words;
  // Each word may be resolved against each directory, and the input may be scanned.
  const perWord = scope.dirs.reduce((sum, dir) => sum + 2 * (dir?.length ?? 0), 20);
  const input = frame.stdin ? frame.stdin.text.length + frame.stdin.seen.length : 0;
  reading.spend(100 + perWord * words.length + 20 * env.size + input);
  if (frame.depth > DEEPEST) reading.cannotRead(TOO_DEEP);
  if (!name || frame.depth > DEEPEST) return mayFail(scope, unknown());
  const call = { name, program: programOf(name), args, env, source, scope, frame };

  const inner = unwrap(call.program, args, env);
  if (inner) {
    if (inner.writes) record(written(inner.writes), source, scope.dirs, frame);
    const start = inner.chdir ? { ...scope, dirs: pathsOf(inner.chdir, scope.dirs) } : scope;
    const outcome = invoke(inner.words, inner.env, source, start, frame);
    // Only these run a builtin in the same shell.
    return ["command", "builtin", "time"].includes(call.program) ? outcome : mayFail(scope, outcome.output);
  }

  list(call);
  const outcome = runBuiltin(call) ?? runScript(call);
  // A script may be named like a program whose writes are known, or be a shim for it.
  for (const change of changesOf(call)) record(change, source, scope.dirs, frame);
  if (outcome) return outcome;

  let output = outputOf(call);
  for (const fed of fedCommands(call)) {
    const start = fed.elsewhere ? { ...scope, dirs: [null] } : scope;
    output = concat(output, invoke(fed.words, env, source, start, { ...frame, stdin: null }).output);
  }
  const behind = !isWrapper(call.program) && commandBehind(call.program, args);
  if (behind) {
    const words = Array.isArray(behind) ? behind : throughShell(behind);
    invoke(words, env, textsOf(words).join(" "), scope, frame);
  }
  const made = directoriesMade(call).filter((dir) => dir !== null);
  for (const dir of made) {
    reading.spend(dir.length * dir.split("/").length);
    reading.disk.makeDir(dir);
  }
  return made.length > 0 || output.known && call.program === "echo" ? succeeds(scope, output) : mayFail(scope, output);
}
