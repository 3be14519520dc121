// The builtins that change the shell's own state.
import { pathsOf } from "./disk.ts";
import { readOptions } from "./options.ts";
import { lookUp } from "./parameters.ts";
import { printed } from "./output.ts";
import { type Call, DEAD_END, type Frame, mayFail, type Outcome, succeeds } from "./reading.ts";
import { type Dirs, distinct, type Scope, withVariable } from "./scope.ts";
import { assignmentIn, EMPTY, unknown, type Value } from "./value.ts";
import { wordSet } from "../text.ts";
import { textsOf } from "./analysis.ts";

export const DECLARERS: ReadonlySet<string> = wordSet("export declare typeset local readonly");

/** `export` and its kin. `arrays` has all the elements of each assignment that the parser saw as one. */
export function declare(
  program: string,
  args: Value[],
  arrays: ReadonlyMap<string, readonly Value[]>,
  scope: Scope,
  { call, reading }: Frame,
): Outcome {
  const { has, operands } = readOptions(args);
  if (has("-f", "-F", "-p")) return mayFail(scope, unknown());
  const exported = program === "export" ? !has("-n") : has("-x") || undefined;
  for (const word of operands) {
    reading.spend(4 * scope.variables.size);
    const [name, value] = assignmentIn(word) ?? [word.text, null];
    if (program !== "export" && program !== "readonly" && !has("-g")) call?.locals.add(name);
    const kept = program === "local" ? [] : lookUp(name, scope) ?? [unknown(`$${name}`)];
    scope = withVariable(scope, name, value ? arrays.get(name) ?? [value] : kept, exported);
  }
  return succeeds(scope);
}

function moveTo(dirs: Dirs, { scope, frame }: Call, pushed = scope.pushed): Outcome {
  const certain = dirs.every((dir) => dir !== null && frame.reading.disk.isDir(dir));
  return { ok: { ...scope, dirs, previous: scope.dirs, pushed }, failed: certain ? null : scope, output: EMPTY };
}

function destination({ args, scope }: Call): Dirs {
  const [word = lookUp("HOME", scope)?.[0] ?? unknown()] = readOptions(args).operands;
  if (word.text === "-") return scope.previous;
  return distinct(scope.variables.has("CDPATH") && !/^[./]/.test(word.text) ? [null] : pathsOf(word, scope.dirs));
}

function pushd(call: Call): Outcome {
  const { args: [first], scope: { dirs, pushed } } = call;
  if (!first) return moveTo(pushed.at(-1) ?? [null], call, [...pushed.slice(0, -1), dirs]);
  return moveTo(/^[+-][\dn]/.test(first.text) ? [null] : destination(call), call, [...pushed, dirs]);
}

function set({ args, scope }: Call): Outcome {
  for (let at = 0; at < args.length; at++) {
    const { text } = args[at]!;
    if (text === "--" || !/^[-+]/.test(text)) {
      return succeeds(withVariable(scope, "@", args.slice(text === "--" ? at + 1 : at)));
    }
    const option = text.endsWith("o") ? args[++at]?.text : undefined;
    if (text.includes("e") || option === "errexit") scope = { ...scope, exitsOnError: text.startsWith("-") };
  }
  return succeeds(scope);
}

function setAll(names: Value[], values: (name: string) => Value[], { scope, frame }: Call): Scope {
  frame.reading.spend(4 * names.length * (names.length + scope.variables.size));
  return names.reduce((next, { text }) => withVariable(next, text, values(text)), scope);
}

function leaves(scope: Scope, to: Scope[]): Outcome {
  to.push(scope);
  return DEAD_END;
}

/** Null when the call is no such builtin. */
export function runBuiltin(call: Call): Outcome | null {
  const { name, args, scope, frame } = call;
  switch (name.text) {
    case "cd":
      return moveTo(destination(call), call);
    case "pushd":
      return pushd(call);
    case "popd":
      return moveTo(args.length === 0 && scope.pushed.at(-1) || [null], call, scope.pushed.slice(0, -1));
    case "set":
      return set(call);
    case "shift": {
      const rest = lookUp("@", scope)?.slice(Number(args[0]?.text ?? 1));
      return mayFail(rest ? withVariable(scope, "@", rest) : scope);
    }
    case "unset": {
      const { has, operands } = readOptions(args);
      if (!has("-f")) return succeeds(setAll(operands, () => [], call));
      const names = new Set(textsOf(operands));
      return succeeds({ ...scope, functions: new Map([...scope.functions].filter(([one]) => !names.has(one))) });
    }
    case "read":
    case "mapfile":
    case "readarray":
    case "getopts": {
      const { operands } = readOptions(args, name.text === "read" ? "-d -i -n -N -p -t -u" : "-d -n -s -u");
      return mayFail(setAll(operands, (one) => [unknown(`$${one}`, frame.stdin?.seen)], call));
    }
    case "printf":
      if (args[0]?.text !== "-v" || !args[1]) return null;
      return succeeds(withVariable(scope, args[1].text, [printed(args.slice(2), frame.reading)]));
    case "alias":
    case "unalias": {
      const aliases = new Map(scope.aliases);
      for (const { text } of args) {
        const at = text.indexOf("=");
        if (at > 0) aliases.set(text.slice(0, at), text.slice(at + 1));
        else if (name.text === "unalias") aliases.delete(text);
      }
      return succeeds({ ...scope, aliases });
    }
    case "true":
    case ":":
      return succeeds(scope);
    case "exit":
      return DEAD_END;
    case "return":
      return frame.call ? leaves(scope, frame.call.returns) : mayFail(scope);
    case "break":
    case "continue":
      return frame.jumps ? leaves(scope, frame.jumps) : mayFail(scope);
    default:
      return null;
  }
}
