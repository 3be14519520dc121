// The names of the client's own tools and commands.
import { wordSet } from "../../base/prose/words.ts";

/** A guard serves every host, so a tool that this one lacks is no mistake. */
export function whyNoCallHas(name: string, field: string): string | null {
  if (name !== "apply_patch" || field === "" || field === "command") return null;
  return `apply_patch has no field ${field}. It has command.`;
}

const BUILT_IN = wordSet(`
  agent approvals apps clear compact copy diff exit experimental feedback fork help hooks init logout mcp mention model
  new permissions personality plan plugins ps quit rename resume review skills status statusline theme
`);

export function isBuiltInCommand(name: string): boolean {
  return BUILT_IN.has(name.toLowerCase());
}
