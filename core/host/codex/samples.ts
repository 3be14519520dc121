import type { Samples } from "../host.ts";
import { unsupported } from "../unsupported.ts";

export const { noticeIn, payloads, variables } = unsupported<Samples>("try the hooks of Codex CLI");
