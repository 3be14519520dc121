// Follows the shell's control flow. Every branch is read, whether or not its condition would hold.
import { runCommand } from "./command.ts";
import { expandText, expandWord } from "./expand.ts";
import { after, DEAD_END, DEEPEST, type Frame, mayFail, type Outcome, succeeds, TOO_DEEP } from "./reading.ts";
import { redirectText, withRedirects } from "./redirects.ts";
import { merge, type Scope, withVariable } from "./scope.ts";
import { forEachChild, type SyntaxNode } from "./syntax.ts";
import { concat, EMPTY, unknown, type Value } from "./value.ts";

type Node<Type> = Extract<SyntaxNode, { type: Type }>;

/** Reads a node that may be out of reach. It is then still listed, from `fallback`, but changes nothing. */
function branch(node: SyntaxNode, scope: Scope | null, fallback: Scope, frame: Frame): Outcome {
  const outcome = walk(node, scope ?? fallback, frame);
  return scope ? outcome : DEAD_END;
}

function oneOf(outcomes: Outcome[]): Outcome {
  const { ok, failed, output } = outcomes.reduce((a, b) => ({
    ok: merge(a.ok, b.ok),
    failed: merge(a.failed, b.failed),
    output: concat(a.output, b.output),
  }));
  return { ok, failed, output: { ...output, known: false } };
}

function list(statements: readonly Node<"Statement">[], scope: Scope, frame: Frame): Outcome {
  let last = succeeds(scope);
  let output = EMPTY;
  let stops = false;
  for (const statement of statements) {
    const reached: Scope | null = stops && last.ok ? last.ok : after(last);
    scope = reached ?? scope;
    last = branch(statement, reached, scope, frame);
    stops = scope.exitsOnError && statement.command.type === "Command";
    output = concat(output, last.output);
  }
  return { ...last, output };
}

function andOr({ commands, operators }: Node<"AndOr">, scope: Scope, frame: Frame): Outcome {
  let { ok, failed, output } = walk(commands[0]!, scope, frame);
  commands.slice(1).forEach((command, at) => {
    const and = operators[at] === "&&";
    const next = branch(command, and ? ok : failed, ok ?? failed ?? scope, frame);
    ok = and ? next.ok : merge(ok, next.ok);
    failed = and ? merge(failed, next.failed) : next.failed;
    output = concat(output, and || !next.output.text ? next.output : { ...next.output, known: false });
  });
  return { ok, failed, output };
}

function pipeline({ commands, prefixes }: Node<"Pipeline">, scope: Scope, frame: Frame): Outcome {
  if (commands.length === 1) {
    const { ok, failed, output } = walk(commands[0]!, scope, frame);
    const negated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
    return negated ? { ok: failed, failed: ok, output } : { ok, failed, output };
  }
  let { stdin } = frame;
  for (const command of commands) stdin = subshell(command, scope, { ...frame, stdin }).output;
  return mayFail(scope, stdin ?? EMPTY);
}

function subshell(node: SyntaxNode, scope: Scope, frame: Frame): Outcome {
  return mayFail(scope, walk(node, scope, { ...frame, call: undefined, jumps: [] }).output);
}

function conditional(node: Node<"If">, scope: Scope, frame: Frame): Outcome {
  const outcomes: Outcome[] = [];
  let rest: Scope | null = scope;
  for (const { clause, then } of [node, ...node.elif]) {
    const test: Outcome = branch(clause, rest, scope, frame);
    outcomes.push(branch(then, test.ok, scope, frame));
    rest = test.failed;
  }
  outcomes.push(node.else ? branch(node.else, rest, scope, frame) : { ok: rest, failed: null, output: EMPTY });
  return oneOf(outcomes);
}

/** One round of a loop. */
function round(body: SyntaxNode, scope: Scope, frame: Frame): { scope: Scope; output: Value } {
  const jumps: Scope[] = [];
  const outcome = walk(body, scope, { ...frame, jumps });
  return { scope: jumps.reduce(merge, after(outcome)) ?? scope, output: outcome.output };
}

function forLoop({ name, wordlist, body }: Node<"For" | "Select">, scope: Scope, frame: Frame): Outcome {
  const words = wordlist?.flatMap((word) => expandWord(word, scope, frame)) ??
    scope.variables.get("@")?.values ?? [unknown("$@")];
  let output = EMPTY;
  for (const word of words) {
    const next = round(body, withVariable(scope, name.value, [word]), frame);
    scope = next.scope;
    output = concat(output, next.output);
  }
  return mayFail(scope, output);
}

/** A loop that runs any number of times. It is read again if a first round changes what the next starts from. */
function openLoop(node: Node<"While" | "ArithmeticFor">, scope: Scope, frame: Frame): Outcome {
  const once = (from: Scope): { scope: Scope; output: Value } => {
    const test = node.type === "While" ? walk(node.clause, from, frame) : mayFail(from);
    const entered = node.type === "While" && node.kind === "until" ? test.failed : test.ok;
    const next = round(node.body, entered ?? from, frame);
    return { scope: merge(after(test), next.scope)!, output: { ...next.output, known: false } };
  };
  if (node.type === "ArithmeticFor") {
    for (const part of [node.initialize, node.test, node.update]) if (part) scope = walk(part, scope, frame).ok!;
  }
  const first = once(scope);
  const isKnown = (name: string, { variables }: Scope): boolean => variables.get(name)?.values[0]?.known ?? false;
  const changed = first.scope.dirs.length > scope.dirs.length ||
    [...scope.variables.keys()].some((name) => isKnown(name, scope) && !isKnown(name, first.scope));
  return mayFail(changed ? once(first.scope).scope : first.scope, first.output);
}

/** Reads the commands inside a test, a sum or a pattern. A variable that a sum changes is no longer known. */
function expression(node: SyntaxNode, scope: Scope, frame: Frame): Outcome {
  forEachChild(node, (child) => void (scope = after(walk(child, scope, frame)) ?? scope));
  const changed = node.type === "ArithmeticBinary" && /^(?:[^=!<>]|<<|>>)?=$/.test(node.operator)
    ? node.left
    : node.type === "ArithmeticUnary" && ["++", "--"].includes(node.operator) && node.operand;
  if (!changed || changed.type !== "ArithmeticWord") return mayFail(scope);
  return mayFail(withVariable(scope, changed.value, [unknown(`$${changed.value}`)]));
}

export function walk(node: SyntaxNode, scope: Scope, outer: Frame): Outcome {
  const frame = { ...outer, depth: outer.depth + 1 };
  const { reading } = frame;
  // A scope is copied when it changes, so its size is part of the cost of every step.
  reading.spend(100 + 4 * (scope.variables.size + scope.functions.size + scope.aliases.size + scope.pushed.length));
  if (frame.depth > DEEPEST) {
    reading.cannotRead(TOO_DEEP);
    return mayFail(scope, unknown());
  }
  switch (node.type) {
    case "Script": {
      // The parser goes over a substitution once more for each level that it is nested in.
      reading.spend(8 * (node.end - node.pos));
      const [error] = node.errors ?? [];
      if (error) reading.cannotRead(`${frame.script ?? "it"} has a syntax error (${error.message})`);
      return list(node.commands, scope, frame);
    }
    case "CompoundList":
      return list(node.commands, scope, frame);
    case "Statement":
      return (node.background ? subshell : walk)(node.command, scope, frame);
    case "Command":
      return runCommand(node, scope, frame);
    case "AndOr":
      return andOr(node, scope, frame);
    case "Pipeline":
      return pipeline(node, scope, frame);
    case "Subshell":
    case "Coproc":
      return subshell(node.body, scope, frame);
    case "BraceGroup":
      return walk(node.body, scope, frame);
    case "Redirected": {
      const source = `... ${node.redirects.map(redirectText).join(" ")}`;
      return withRedirects(node.redirects, source, scope, frame, (inner) => walk(node.command, scope, inner));
    }
    case "If":
      return conditional(node, scope, frame);
    case "For":
    case "Select":
      return forLoop(node, scope, frame);
    case "While":
    case "ArithmeticFor":
      return openLoop(node, scope, frame);
    case "Case":
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) expandText(word, scope, frame);
      return oneOf([succeeds(scope), ...node.items.map(({ body }) => walk(body, scope, frame))]);
    case "Function":
      return succeeds({ ...scope, functions: new Map(scope.functions).set(node.name.value, node.body) });
    case "CommandExpansion":
    case "ArithmeticCommandExpansion":
      if (!node.script) reading.cannotRead(TOO_DEEP);
      return node.script ? subshell(node.script, scope, frame) : mayFail(scope);
    default:
      return expression(node, scope, frame);
  }
}
