import type { HookProtocol } from "../event.ts";
import { unsupported } from "../unsupported.ts";

const { contextRoom, decode, hooksFor } = unsupported<HookProtocol>("run gates in Gemini CLI");

export const GEMINI_HOOKS: HookProtocol = {
  decode,
  encode: (_, { notice }) => notice ? { systemMessage: notice } : null,
  contextRoom,
  hooksFor,
};
