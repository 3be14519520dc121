// What `init` learns before it asks anything.
import { Refusal } from "../../core/base/errors.ts";
import { DAY_MS } from "../../core/base/time.ts";
import { type LoadedHarness, loadedHarness } from "../../core/inventory/loaded.ts";
import { type Sharing, sharingOf } from "../../core/ledger/sharing.ts";
import type { Finding } from "../../core/lint/finding.ts";
import { lintHarness } from "../../core/lint/lint.ts";
import { shellQuote } from "../../core/shell/quote.ts";
import { displayPath } from "../../core/store/paths.ts";
import type { Root } from "../../core/store/root.ts";
import { backtest } from "../../gates/backtest/backtest.ts";
import { configuredValues } from "../../gates/backtest/configured.ts";
import type { GateReport } from "../../gates/backtest/tally.ts";
import { installedGates, type Scope } from "../../gates/install/install.ts";
import type { Gate } from "../../gates/kit/gate.ts";
import { GATES } from "../../gates/registry.ts";

export const DAYS = 30;
const REPLAY_LIMIT = { ms: 4000, tailBytes: 8 * 1024 * 1024 };

/** These enforce a way of working, so they would fire on nearly any history that was made without them. */
const BY_CHOICE = ["work-gate", "worktree-kit"];

export interface Start {
  harness: LoadedHarness;
  findings: Finding[];
  /** `complete` is false when some of the period was not reached, or could not be read. */
  trial: { sessions: number; complete: boolean; gates: GateReport[] };
  /** The gates that would have fired, the busiest first. */
  fired: (GateReport & { installed: boolean })[];
  /** Why some gates were not tried. */
  faults: string[];
  sharing: Sharing;
}

export async function lookAround(root: Root): Promise<Start> {
  const harness = loadedHarness(root.dir);
  const installed = installedGates(root.dir);
  const configs = new Map<Gate, object>();
  const faults = new Set<string>();
  for (const gate of GATES.filter(({ name, passive }) => !passive && !BY_CHOICE.includes(name))) {
    try {
      configs.set(gate, await configuredValues(gate, root.dir));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.add(error.message);
    }
  }
  const { sessions, cutShort, unreadable, gates } = await backtest([...configs.keys()], {
    since: new Date(Date.now() - DAYS * DAY_MS),
    configOf: (gate) => configs.get(gate)!,
    examples: 1,
    limit: REPLAY_LIMIT,
  });
  const trial = { sessions, complete: !cutShort && unreadable.length === 0, gates };
  const fired = gates.filter(({ fired }) => fired > 0).sort((a, b) => b.fired - a.fired)
    .map((report) => ({ ...report, installed: installed.some(({ gates }) => gates.includes(report.gate)) }));
  const findings = lintHarness(root, { installed, harness });
  return { harness, findings, trial, fired, faults: [...faults], sharing: await sharingOf(root) };
}

/** The gates that fired and are not on yet. */
export function offered({ fired }: Start): string[] {
  return fired.filter(({ installed }) => !installed).map(({ gate }) => gate);
}

/** Shell commands for what `init` offers. Null where there is nothing to offer. */
export interface Commands {
  install: string | null;
  ignoreLedger: string | null;
  next: { command: string; purpose: string };
}

export function commandsFor(start: Start, root: Root, scope: Scope): Commands {
  const here = root.dir === Deno.cwd();
  const trimwrit = here ? "trimwrit" : `trimwrit --root ${shellQuote(root.dir)}`;
  const data = shellQuote(here ? displayPath(root.dir, root.data) : root.data);
  const gates = offered(start);
  const hasRules = start.harness.pieces
    .some(({ scope, kind }) => scope === "project" && (kind === "instructions" || kind === "rule"));
  const [next, purpose] = hasRules
    ? ["trim", "finds the rules that do nothing. It calls the model, and first says how often at most"]
    : start.trial.sessions > 0
    ? ["mine scan", "finds the corrections in your past sessions, with no model call"]
    : ["demo", "shows the whole loop on a built-in harness, with no model call"];
  return {
    install: gates.length > 0 ? `${trimwrit} install ${gates.join(" ")} --scope ${scope}` : null,
    ignoreLedger: start.sharing === "untracked"
      ? `mkdir -p ${data} && printf '\\n*.lock\\nledger.jsonl\\n' >> ${data}/.gitignore`
      : null,
    next: { command: `${trimwrit} ${next}`, purpose },
  };
}
