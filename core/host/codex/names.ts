// The names of the client's own tools and commands.
import { namesOf } from "../shared/names.ts";

const TOOL_FIELDS = { apply_patch: "command" };

const COMMANDS = `
  agent approvals apps clear compact copy diff exit experimental feedback fork help hooks init logout mcp mention model
  new permissions personality plan plugins ps quit rename resume review skills status statusline theme
`;

export const { isBuiltInCommand, whyNoCallHas } = namesOf(TOOL_FIELDS, COMMANDS);
