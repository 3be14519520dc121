import { selfCommand } from "../../../base/process/self.ts";
import { type HookEntry, hooksText } from "../settings.ts";
import type { Layout } from "./layout.ts";

/** Rules that reach the model through the `context` gate. */
export interface Retrieval {
  /** The text of a ledger that holds them. */
  ledger: string;
  /** Those that a run must be shown, or it says nothing. */
  expected: { id: string; uid: string }[];
}

/** The name of the staged gate among a stage's programs. It is this very program, and needs no trust. */
export const OWN_GATE = "\0context gate";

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
