import type { SyntaxNode } from "./syntax.ts";
import { unknown, type Value } from "./value.ts";

/** A directory, or null for one that cannot be worked out. */
export type Dirs = readonly (string | null)[];

interface Variable {
  /** One for a plain variable, none for one that was unset. */
  values: readonly Value[];
  exported: boolean;
}

/** The state of one shell. It is never changed in place, so a subshell or a branch just keeps its own. */
export interface Scope {
  dirs: Dirs;
  /** Where `cd -` goes. */
  previous: Dirs;
  /** Where `popd` goes, the next one last. */
  pushed: readonly Dirs[];
  /** The positional parameters are the array `@`. */
  variables: ReadonlyMap<string, Variable>;
  functions: ReadonlyMap<string, SyntaxNode>;
  aliases: ReadonlyMap<string, string>;
  exitsOnError: boolean;
}

const MOST_DIRS = 16;

export function newScope(dirs: Dirs, variables: Scope["variables"] = new Map()): Scope {
  const empty = { functions: new Map(), aliases: new Map() };
  return { dirs, previous: [null], pushed: [], variables, ...empty, exitsOnError: false };
}

export function withVariable(scope: Scope, name: string, values: readonly Value[], exported?: boolean): Scope {
  exported ??= scope.variables.get(name)?.exported ?? false;
  return { ...scope, variables: new Map(scope.variables).set(name, { values, exported }) };
}

/** Gives these variables back the values that they had in `before`. */
export function restored(scope: Scope, before: Scope, names: Iterable<string>): Scope {
  const variables = new Map(scope.variables);
  for (const name of names) {
    const old = before.variables.get(name);
    if (old) variables.set(name, old);
    else variables.delete(name);
  }
  return { ...scope, variables };
}

export function exportedBy({ variables }: Scope): Map<string, Value> {
  const env = new Map<string, Value>();
  for (const [name, { values: [value], exported }] of variables) if (exported && value) env.set(name, value);
  return env;
}

/** Each directory once. Past a limit the others count as one that is not known. */
export function distinct(dirs: Dirs): Dirs {
  const all = [...new Set(dirs)];
  return all.length > MOST_DIRS ? [...new Set([...all.slice(0, MOST_DIRS - 1), null])] : all;
}

function either(name: string, a: Variable | undefined, b: Variable): Variable {
  if (a === b) return b;
  const same = (value: Value, at: number): boolean => value.known && value.text === b.values[at]?.text;
  const exported = b.exported || Boolean(a?.exported);
  if (a?.values.length === b.values.length && a.values.every(same)) return { values: b.values, exported };
  const values = (b.values.length > 0 ? b : a)?.values ?? [unknown(`$${name}`)];
  return { values: values.map((value) => ({ ...value, known: false })), exported };
}

function union<T>(a: ReadonlyMap<string, T>, b: ReadonlyMap<string, T>): ReadonlyMap<string, T> {
  return a === b ? a : new Map([...a, ...b]);
}

/** What holds when either may be the case. Null is a way that is never taken. */
export function merge(a: Scope | null, b: Scope | null): Scope | null {
  if (!a || !b || a === b) return a ?? b;
  let { variables } = a;
  if (variables !== b.variables) {
    variables = new Map([...union(variables, b.variables)].map(([name, variable]) => {
      return [name, either(name, b.variables.has(name) ? a.variables.get(name) : undefined, variable)];
    }));
  }
  return {
    dirs: distinct([...a.dirs, ...b.dirs]),
    previous: distinct([...a.previous, ...b.previous]),
    pushed: (a.pushed.length > b.pushed.length ? a : b).pushed.map((_, at) =>
      distinct([...a.pushed[at] ?? [], ...b.pushed[at] ?? []])
    ),
    variables,
    functions: union(a.functions, b.functions),
    aliases: union(a.aliases, b.aliases),
    exitsOnError: a.exitsOnError && b.exitsOnError,
  };
}
