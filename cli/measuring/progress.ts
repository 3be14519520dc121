import { attempt } from "../../core/base/errors.ts";
import { spendingUnit } from "../../core/host/runner.ts";
import { amountIn } from "../../core/host/spender.ts";
import type { RulesSettled } from "../../core/measure/session.ts";
import { note, writeRaw } from "../output.ts";

const BAR_CELLS = 24;
const CLEAR_LINE = "\r\x1b[2K";

function columns(): number {
  return attempt(() => Deno.consoleSize().columns) || 80;
}

/** Counts down a wait for a per-minute limit: in place on a terminal, and a line every 15 seconds in a log. */
export function showWait(left: number, seconds: number): void {
  const text = `rate limit: trying again in ${left}s`;
  if (Deno.stderr.isTerminal()) writeRaw(Deno.stderr, CLEAR_LINE + (left > 0 ? text : ""));
  else if (left > 0 && (left === seconds || left % 15 === 0)) note(text);
}

/** Shows runs done and what they cost on stderr: a bar on a terminal, and a line per run in a log. */
export class Progress {
  readonly #bar: boolean;

  constructor(readonly most: number, readonly quiet: boolean) {
    this.#bar = !quiet && most > 0 && Deno.stderr.isTerminal();
    if (this.#bar) this.step("", 0, 0);
  }

  /** `used` is in the host's unit. */
  step(what: string, finished: number, used: number, rules?: RulesSettled): void {
    if (this.quiet) return;
    const settled = rules ? `, ${rules.settled}/${rules.all} rules settled` : "";
    if (!this.#bar) return note(`[${finished}/${this.most} ${amountIn(spendingUnit(), used)}${settled}] ${what}`);
    const totals = `${finished}/${this.most} runs  ${amountIn(spendingUnit(), used)}${settled}`;
    // A line that wraps cannot be drawn over.
    const cells = Math.max(0, Math.min(BAR_CELLS, columns() - totals.length - 4));
    const bar = "#".repeat(Math.round(cells * finished / this.most)).padEnd(cells, "-");
    writeRaw(Deno.stderr, `${CLEAR_LINE}[${bar}] ${totals}`);
  }

  close(): void {
    if (this.#bar) writeRaw(Deno.stderr, CLEAR_LINE);
  }
}
