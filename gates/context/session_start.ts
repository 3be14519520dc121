import type { Composed } from "../../core/deliver/context/compose.ts";
import type { HookEvent } from "../../core/host/event.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { privateRoot } from "../../core/base/store/root.ts";
import type { Result } from "../kit/gate.ts";
import { type Context, deliver, overflow, type State } from "./deliver.ts";

const GAP = "\n\n";

/** Gives the private rules and, after a compaction, the handoff and whatever else must not wait for a prompt. */
export async function sessionStart(event: HookEvent, context: Context): Promise<Result<State>> {
  const compacted = event.cause === "compact" ? await import("./after_compaction.ts") : null;
  const handoff = compacted?.handoffFor(event, context) ?? "";
  const limit = context.config.max_chars - (handoff ? handoff.length + GAP.length : 0);
  const own = statOf(privateRoot().ledger)
    ? (await import("./private_rules.ts")).privateRules(event, context, limit)
    : null;
  const parts: Composed[] = own ? [own] : [];
  if (compacted && !own?.left.length) {
    const seen = new Set(own?.given.map(({ key }) => key));
    parts.push(await compacted.restored(context, seen, limit - (own?.text.length ?? 0) - GAP.length));
  }
  const text = [...parts.map(({ text }) => text), handoff].filter(Boolean).join(GAP);
  const result = deliver(event, context, { text, given: parts.flatMap(({ given }) => given) }, {
    notices: [...own?.notices ?? [], ...overflow(parts.flatMap(({ left }) => left))],
    ...compacted && { prepare: (state) => ({ ...state, seen: {} }) },
  });
  const effects = [...own?.effects ?? [], ...result.effects ?? []];
  return effects.length > 0 ? { ...result, effects } : result;
}
