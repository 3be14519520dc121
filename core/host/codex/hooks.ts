import type { HookProtocol } from "../event.ts";
import { unsupported } from "../unsupported.ts";

const { contextRoom, decode, hooksFor } = unsupported<HookProtocol>("run gates in Codex CLI");

export const CODEX_HOOKS: HookProtocol = {
  decode,
  encode: (_, { notice }) => notice ? { systemMessage: notice } : null,
  contextRoom,
  hooksFor,
};
