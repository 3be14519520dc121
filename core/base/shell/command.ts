// One simple command: its assignments, words and redirects, and the aliases and functions that it may name.
import { declare, DECLARERS } from "./builtins.ts";
import { expandText, expandWord } from "./expand.ts";
import { invoke } from "./invoke.ts";
import { lookUp } from "./parameters.ts";
import { type Frame, mapEnds, mayFail, type Outcome, runText, succeeds } from "./reading.ts";
import { redirectText, withRedirects } from "./redirects.ts";
import { exportedBy, restored, type Scope, withVariable } from "./scope.ts";
import { asCall } from "./scripts.ts";
import type { Assignment, Command } from "./syntax.ts";
import { concat, EMPTY, literal, unknown, type Value } from "./value.ts";

function assigned({ name, value, append, index }: Assignment, scope: Scope, frame: Frame): readonly Value[] {
  const old = lookUp(name, scope);
  frame.reading.spend(4 * scope.variables.size + (old?.length ?? 0));
  if (value.type === "ArrayValue") {
    return [...append && old || [], ...value.elements.flatMap((word) => expandWord(word, scope, frame))];
  }
  const text = expandText(value, scope, frame);
  if (!index) return [append ? concat(old ? old[0] ?? EMPTY : unknown(`$${name}`), text) : text];
  const at = expandText(index, scope, frame).text;
  const follows = /^\d+$/.test(at) && Number(at) <= (old?.length ?? 0) && !append;
  return follows ? (old ?? []).toSpliced(Number(at), 1, text) : [unknown(`\${${name}[@]}`, text.seen)];
}

function sourceOf({ prefix, name, suffix }: Command): string {
  return [...prefix, ...name ? [name] : [], ...suffix].map((part) => "text" in part ? part.text : redirectText(part))
    .join(" ");
}

export function runCommand(node: Command, scope: Scope, frame: Frame): Outcome {
  const bash = sourceOf(node);
  const source = frame.reading.sources.get(bash) ?? bash;
  frame.reading.spend(source.length);
  const redirected = (body: (frame: Frame) => Outcome): Outcome =>
    withRedirects(node.redirects, source, scope, frame, body);
  const assignments = node.prefix.filter((part) => part.type === "Assignment");

  const alias = node.name && scope.aliases.get(node.name.text);
  if (alias) {
    // An alias is not expanded inside itself.
    const aliases = new Map(scope.aliases);
    aliases.delete(node.name.text);
    const text = literal([...assignments, { text: alias }, ...node.args].map((part) => part.text).join(" "));
    const outcome = redirected((inner) => runText(text, { ...scope, aliases }, inner));
    return mapEnds(outcome, (end) => ({ ...end, aliases: scope.aliases }));
  }

  const arrays = new Map<string, readonly Value[]>();
  const [name, ...args] = [...node.name ? [node.name] : [], ...node.args].flatMap((word) => {
    if (word.type === "Word") return expandWord(word, scope, frame);
    const values = assigned(word, scope, frame);
    arrays.set(word.name, values);
    return [concat(literal(`${word.name}=`), values[0] ?? EMPTY)];
  });
  let own = scope;
  for (const one of assignments) own = withVariable(own, one.name, assigned(one, own, frame), name ? true : undefined);
  if (!name) return redirected(() => /\$\(|`/.test(source) ? mayFail(own) : succeeds(own));
  if (DECLARERS.has(name.text)) return redirected((inner) => declare(name.text, args, arrays, scope, inner));

  const body = scope.functions.get(name.text);
  const outcome = redirected((inner) =>
    body
      ? asCall(args, own, inner, (start, called) => frame.reading.walk(body, start, called))
      : invoke([name, ...args], exportedBy(own), source, own, inner)
  );
  if (assignments.length === 0) return outcome;
  return mapEnds(outcome, (end) => restored(end, scope, assignments.map((one) => one.name)));
}
