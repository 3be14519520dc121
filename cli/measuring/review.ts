import type { Ledger } from "../../core/rules/ledger/ledger.ts";
import { History } from "../../core/measure/history.ts";
import type { Summary } from "../../core/measure/latest.ts";
import type { Targets } from "../../core/measure/trial.ts";
import { currentModel } from "../../core/measure/prune/model.ts";
import { type PruneOptions, type Review, reviewRules } from "../../core/measure/prune/review.ts";
import { isHandWritten } from "../../core/measure/prune/to_confirm.ts";
import { warnDamage } from "../output.ts";
import { clientModelOf } from "./model.ts";

interface ReviewOptions {
  inertOnly: boolean;
  threshold: number;
  /** Without it, the one that `claude` uses today. */
  model: string | undefined;
  claude: string;
  named?: PruneOptions["named"];
}

/** Nobody is watching a job that passes --inert-only or has no terminal. */
function sparing(inertOnly: boolean, only: readonly string[]): PruneOptions["spares"] {
  return (finding, placed) => {
    if (only.length > 0 && !only.includes(placed.rule.id)) return "--rule does not name it";
    if (inertOnly && finding.kind === "orphan") return "an orphan, and --inert-only deletes only what was measured";
    if (!isHandWritten(placed) || (Deno.stdin.isTerminal() && !inertOnly)) return null;
    return "it is hand-written, which an unattended prune never deletes; trimwrit trim --apply does";
  };
}

/** Which rules can go, by stored verdicts or, with none, as orphans. It makes no paid call and changes nothing. */
export async function reviewStored(
  ledger: Ledger,
  targets: Targets,
  summaries: Map<string, Summary> | null,
  { inertOnly, threshold, model, claude, named }: ReviewOptions,
  signal: AbortSignal,
): Promise<Review> {
  const results = summaries && {
    summaries,
    history: new History(ledger.root),
    threshold,
    model: model ?? await currentModel(summaries.values(), () => clientModelOf(claude, ledger.root.dir, signal)),
  };
  warnDamage([...ledger.damage, ...results?.history.damage ?? []]);
  return reviewRules(ledger, targets, { results, spares: sparing(inertOnly, named?.ids ?? []), named });
}
