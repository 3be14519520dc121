// The names of the client's own tools and commands.
import { namesOf } from "../shared/names.ts";

const TOOL_FIELDS = {
  run_shell_command: "command description dir_path is_background",
  write_file: "file_path content",
  replace: "file_path old_string new_string instruction allow_multiple",
};

const COMMANDS = `
  about agents auth bug chat clear commands compress copy dir directory docs editor exit extensions help hooks ide init
  mcp memory model permissions plan policies privacy quit restore resume rewind settings shells skills stats theme tools
  vim
`;

export const { isBuiltInCommand, whyNoCallHas } = namesOf(TOOL_FIELDS, COMMANDS);
