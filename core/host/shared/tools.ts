// How the input of a host's tool becomes a neutral call.
import type { ToolCall, ToolDetails, ToolKind } from "../tool_call.ts";

export type Input = Record<string, unknown>;

/** A host's tools of each kind, as a hook's matcher names them. `*` is any text. */
export type ToolsByKind = Partial<Record<ToolKind, readonly string[]>>;

export function kindIn(tools: ToolsByKind, name: string): ToolKind | undefined {
  return (Object.keys(tools) as ToolKind[]).find((kind) => tools[kind]!.includes(name));
}

/** Gives a text of a call's input, or of one of its parts. */
export type TextReader = (key: string, part?: Input) => string;

/** The call that `read` makes of an input. A text of the wrong type is "", and the call's `fault`. */
export function readCall(
  name: string,
  input: Input,
  read: (text: TextReader) => ToolDetails & Pick<ToolCall, "aliases" | "changes">,
): ToolCall {
  let fault: string | undefined;
  const known = read((key, part = input) => {
    const value = part[key] ?? "";
    if (typeof value === "string") return value;
    fault ??= `the payload's ${key} is not a string`;
    return "";
  });
  const description = typeof input.description === "string" ? input.description : "";
  return { ...known, name, input, description, ...fault && { fault } };
}

/** The steps of a list of tasks that are still open. `key` holds a step's words. */
export function stepsLeft(steps: unknown, key: string): string[] {
  return (Array.isArray(steps) ? steps : [])
    .filter((step) => step instanceof Object && !["completed", "cancelled"].includes(step.status))
    .map((step) => String(step[key]));
}
