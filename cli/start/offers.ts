// What `init` offers, as shell commands.
import type { Harness } from "../../core/host/harness/harness.ts";
import type { Sharing } from "../../core/rules/ledger/sharing.ts";
import type { Finding, Suggestion } from "../../core/rules/lint/finding.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import type { Root } from "../../core/base/store/root.ts";
import type { Proposal } from "../../core/measure/trim/free_step.ts";
import type { Trial } from "../../gates/kit/backtest/trial.ts";
import type { Scope } from "../../core/host/settings.ts";
import { RECOMMENDED } from "../../gates/registry.ts";
import type { Wish } from "./wishes.ts";
import type { View } from "../../core/host/harness/views.ts";
import { hostOption } from "../reports/hosts.ts";

/** What `init` learns before it asks anything. */
export interface Start {
  harness: Harness;
  /** Of each host in use. The first is `harness`. */
  views: View[];
  findings: Finding[];
  suggestions: Suggestion[];
  /** Every fix and every suggestion. */
  saving: Proposal;
  trial: Trial;
  /** The gates to offer. */
  recommended: string[];
  asked: Wish[];
  sharing: Sharing;
}

/** Those that are not on yet. That a gate would have fired is no reason to offer it. */
export function gatesToOffer({ on }: Trial, wishes: readonly Wish[]): Pick<Start, "recommended" | "asked"> {
  return {
    recommended: RECOMMENDED.filter((gate) => !on.includes(gate)),
    asked: wishes.filter(({ gate }) => !on.includes(gate) && !RECOMMENDED.includes(gate)),
  };
}

/** Null where there is nothing to offer. */
export interface Commands {
  install: string | null;
  ignoreLedger: string | null;
  next: { command: string; purpose: string };
}

export function commandsFor(start: Start, root: Root, scope: Scope): Commands {
  const here = root.dir === Deno.cwd();
  const trimwrit = here ? "trimwrit" : `trimwrit --root ${shellQuote(root.dir)}`;
  const data = shellQuote(here ? displayPath(root.dir, root.data) : root.data);
  const { recommended, asked } = start;
  const set = recommended.length === RECOMMENDED.length ? ["--recommended"] : recommended;
  const gates = [...set, ...asked.map(({ gate }) => gate)];
  const option = hostOption(start.views[0]!.host.name);
  const hasRules = start.harness.pieces
    .some(({ scope, kind }) => scope === "project" && (kind === "instructions" || kind === "rule"));
  const [next, purpose] = start.saving.changes.length > 0
    ? ["trim --budget 0 --take all", "shows the diff, with no model call. Add --apply to make it"]
    : hasRules
    ? ["trim", "finds the rules that do nothing. It calls the model, and first says how often at most"]
    : start.trial.sessions > 0
    ? ["mine scan", "finds the corrections in your past sessions, with no model call"]
    : ["demo", "shows the whole loop on a built-in harness, with no model call"];
  return {
    install: gates.length > 0 ? `${trimwrit} install ${gates.join(" ")} --scope ${scope}${option}` : null,
    ignoreLedger: start.sharing === "untracked"
      ? `mkdir -p ${data} && printf '\\n*.lock\\nledger.jsonl\\n' >> ${data}/.gitignore`
      : null,
    next: { command: `${trimwrit} ${next}${next.startsWith("trim") ? option : ""}`, purpose },
  };
}
