import type { Names } from "../host.ts";
import { unsupported } from "../unsupported.ts";

export const { isBuiltInCommand, whyNoCallHas } = unsupported<Names>(
  "check the names of tools and commands of Codex CLI",
);
