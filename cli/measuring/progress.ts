import { dollars, twoPlaces } from "../../core/base/numbers.ts";
import type { Run } from "../../core/measure/run.ts";
import { note, writeRaw } from "../output.ts";

const BAR_CELLS = 24;
const CLEAR_LINE = "\r\x1b[2K";

/** Shows runs done and dollars spent on stderr: a bar on a terminal, and a line per run in a log. */
export class Progress {
  readonly #bar: boolean;

  constructor(readonly most: number, readonly quiet: boolean) {
    this.#bar = !quiet && most > 0 && Deno.stderr.isTerminal();
    this.#draw(0, 0);
  }

  step(run: Run, done: number, costUsd: number): void {
    if (this.#bar) return this.#draw(done, costUsd);
    if (this.quiet) return;
    const result = run.failure ? `unmeasured: ${run.failure.reason}` : twoPlaces(run.score);
    note(`[${done}/${this.most} ${dollars(costUsd)}] ${run.trial.case.name} ${run.arm} ${run.index}: ${result}`);
  }

  close(): void {
    if (this.#bar) writeRaw(Deno.stderr, CLEAR_LINE);
  }

  #draw(done: number, costUsd: number): void {
    if (!this.#bar) return;
    const bar = "#".repeat(Math.round(BAR_CELLS * Math.min(1, done / this.most))).padEnd(BAR_CELLS, "-");
    writeRaw(Deno.stderr, `${CLEAR_LINE}[${bar}] ${done}/${this.most} runs  ${dollars(costUsd)}`);
  }
}
