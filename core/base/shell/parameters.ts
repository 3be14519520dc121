import type { Scope } from "./scope.ts";
import type { ParameterExpansionPart, WordNode } from "./syntax.ts";
import { EMPTY, joined, literal, SOME_NUMBER, unknown, type Value } from "./value.ts";

export function directoryValue([dir, ...others]: Scope["dirs"], written: string): Value {
  return dir ? { ...literal(dir, ""), known: others.length === 0 } : unknown(written);
}

/** The elements of a variable, or null when the command does not set it. */
export function lookUp(name: string, scope: Scope): readonly Value[] | null {
  if (/^[1-9]\d*$/.test(name)) {
    const all = lookUp("@", scope);
    // An unknown word may have split into any number of parameters.
    return all && (Number(name) <= all.length || all.every(({ known }) => known))
      ? all.slice(Number(name) - 1, Number(name))
      : null;
  }
  const variable = scope.variables.get(name === "*" ? "@" : name);
  if (variable) return variable.values;
  if (name === "PWD") return [directoryValue(scope.dirs, "$PWD")];
  if (name === "OLDPWD") return [directoryValue(scope.previous, "$OLDPWD")];
  if (name === "$" || name === "RANDOM") return [literal(SOME_NUMBER, "")];
  const inherited = (name === "HOME" || name === "TMPDIR") && Deno.env.get(name);
  return inherited ? [literal(inherited, "")] : null;
}

/** `${x#pattern}` and its kin, for a pattern with at most one `*`, at its open end. Null for any other. */
function trimmed(text: string, operator: string, pattern: string): string | null {
  const front = operator.startsWith("#");
  const open = front ? pattern.startsWith("*") : pattern.endsWith("*");
  const piece = open ? pattern.slice(front ? 1 : 0, front ? undefined : -1) : pattern;
  if (/[*?[$`]/.test(piece)) return null;
  if (!open && !(front ? text.startsWith(piece) : text.endsWith(piece))) return text;
  const first = open ? front === (operator.length === 1) : front;
  const at = first ? text.indexOf(piece) : text.lastIndexOf(piece);
  return at < 0 ? text : front ? text.slice(at + piece.length) : text.slice(0, at);
}

/** The elements that `${...}` stands for. `expand` is called for each word in it, whose commands may run. */
export function expandParameter(
  part: ParameterExpansionPart,
  scope: Scope,
  expand: (word: WordNode) => Value,
): readonly Value[] {
  const { parameter, operation, prefix } = part;
  const index = part.index && expand(part.index).text;
  const operands = Object.values(operation ?? {}).filter((field) => field?.type === "Word").map(expand);
  const [operand = EMPTY] = operands;
  const unresolved = [unknown(part.text)];
  let values = prefix ? null : lookUp(parameter, scope);
  if (!/^[@*]$/.test(index ?? parameter)) {
    const at = Number(index ?? 0);
    values = values && Number.isInteger(at) ? values.slice(at, at + 1 || undefined) : null;
  } else if (values && (index ?? parameter) === "*") values = [joined(values, " ")];
  if (!operation) return values ?? unresolved;
  if (operation.type === "Default") {
    const { operator } = operation;
    if (operator.endsWith("?")) return values ?? unresolved;
    const alternative = operator.endsWith("+");
    // The agent's shell has the hook's TMPDIR or, like the hook, none.
    if (parameter === "TMPDIR" && !prefix) values ??= [];
    if (!values) return [{ ...operand, known: false }];
    if (values.some(({ known }) => !known)) return alternative ? [{ ...operand, known: false }] : values;
    const missing = values.length === 0 || operator.startsWith(":") && joined(values).text === "";
    return missing === alternative ? (alternative ? [] : values) : [operand];
  }
  if (operation.type !== "Remove") return unresolved;
  return values?.map((value) => {
    const text = value.known ? trimmed(value.text, operation.operator, operand.text) : null;
    return text === null ? unknown(part.text) : literal(text);
  }) ?? unresolved;
}
