import { selfCommand } from "../../../base/process/self.ts";
import { type HookEntry, hooksText } from "../settings.ts";
import type { Layout } from "./layout.ts";
import { OWN_GATE, type Retrieval } from "../../client.ts";

function ownHook(event: string, job: readonly string[], matcher?: string): HookEntry {
  const [command, ...args] = [...selfCommand(), "--internal", ...job];
  return { event, group: { matcher }, handler: { type: "command", command, args } };
}

/** Seeds the ledger and the real gate, with a scratch state, and a last hook that fails unless the gate gave the rule. */
export function stageRetrieval(layout: Layout, { ledger, expected }: Retrieval): void {
  const hooks = hooksText([
    ownHook("UserPromptSubmit", ["context"]),
    ownHook("PreToolUse", ["context"], "Write|Edit|NotebookEdit"),
    ...expected.map(({ id, uid }) => ownHook("Stop", ["require-shown", id, uid])),
  ]);
  const settings = ".claude/settings.local.json";
  layout.seed({ path: ".trimwrit/ledger.jsonl", text: ledger });
  layout.seed({ path: settings, text: hooks });
  layout.visible.set(settings, "");
  layout.programs.set(OWN_GATE, { path: OWN_GATE, text: hooks });
  for (const event of ["UserPromptSubmit", ...expected.length > 0 ? ["Stop"] : []]) {
    layout.arrivals.push({ kind: "hook", source: "the context gate", events: [event] });
  }
}
