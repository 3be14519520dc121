import type { Loading } from "../../host.ts";
import { unsupported } from "../../unsupported.ts";

export const { harnessAt, mainRuleFile, readHead, readInstructions } = unsupported<Loading>(
  "tell what Codex CLI loads",
);
