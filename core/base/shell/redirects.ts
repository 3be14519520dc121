import { record, written } from "./changes.ts";
import { expandHeredoc, expandText, expandWord } from "./expand.ts";
import type { Frame, Outcome } from "./reading.ts";
import type { Scope } from "./scope.ts";
import type { Redirection } from "./syntax.ts";
import { concat, EMPTY, joined, literal } from "./value.ts";

export function redirectText(redirect: Redirection): string {
  const descriptor = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : "";
  const target = redirect.type === "HereDoc" ? redirect.delimiter : redirect.target;
  return `${descriptor}${redirect.operator}${/^(?:<<-?|.&)$/.test(redirect.operator) ? "" : " "}${target?.text ?? ""}`;
}

function descriptorOf({ descriptor, operator }: Redirection): number | null {
  if (!descriptor) return operator.startsWith("<") ? 0 : 1;
  return descriptor.type === "FileDescriptor" ? descriptor.value : null;
}

/** Runs `body` with the input that the redirects give it, and records where its output goes. */
export function withRedirects(
  redirects: readonly Redirection[],
  source: string,
  scope: Scope,
  frame: Frame,
  body: (frame: Frame) => Outcome,
): Outcome {
  const { reading } = frame;
  let { stdin } = frame;
  for (const redirect of redirects) {
    let input = null;
    if (redirect.type === "HereDoc") {
      if (!frame.script) reading.analysis.heredocs.push(redirect.body.text);
      input = expandHeredoc(redirect, scope, frame);
    } else if (redirect.target && (redirect.operator === "<<<" || redirect.operator === "<")) {
      const word = expandText(redirect.target, scope, frame);
      input = redirect.operator === "<" ? reading.disk.readNamed(word, scope.dirs) : concat(word, literal("\n"));
    }
    if (input && descriptorOf(redirect) === 0) stdin = input;
  }
  const outcome = body({ ...frame, stdin });
  let { output } = outcome;
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !redirect.target || ["<", "<&"].includes(redirect.operator)) continue;
    const takesOutput = descriptorOf(redirect) === 1;
    const content = takesOutput ? outcome.output : undefined;
    const target = joined(expandWord(redirect.target, scope, { ...frame, stdin: content ?? null }), " ");
    if (takesOutput) output = EMPTY;
    if (redirect.operator === ">&" && (!target.known || /^(?:\d+-?|-)$/.test(target.text))) continue;
    record(written(target, content, redirect.operator.endsWith(">>")), source, scope.dirs, frame);
  }
  return { ...outcome, output };
}
