// The names of the client's own tools and commands.
import { wordSet } from "../../base/prose/words.ts";

const TOOL_FIELDS = new Map([
  ["run_shell_command", ["command", "description", "dir_path", "is_background"]],
  ["write_file", ["file_path", "content"]],
  ["replace", ["file_path", "old_string", "new_string", "instruction", "allow_multiple"]],
]);

/** A guard serves every host, so a tool that this one lacks is no mistake. */
export function whyNoCallHas(name: string, field: string): string | null {
  const fields = TOOL_FIELDS.get(name);
  return field && fields && !fields.includes(field)
    ? `${name} has no field ${field}. It has ${fields.join(", ")}.`
    : null;
}

const BUILT_IN = wordSet(`
  about agents auth bug chat clear commands compress copy dir directory docs editor exit extensions help hooks ide init
  mcp memory model permissions plan policies privacy quit restore resume rewind settings shells skills stats theme tools
  vim
`);

export function isBuiltInCommand(name: string): boolean {
  return BUILT_IN.has(name.toLowerCase());
}
