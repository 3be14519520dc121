import * as v from "valibot";
import { attempt, Refusal } from "../../base/errors.ts";
import { readSavedLines } from "../../base/store/lines.ts";
import { statOf } from "../../base/store/paths.ts";
import { parseTime } from "../../base/logged_time.ts";
import { count } from "../../base/text.ts";
import { utcStamp } from "../../base/time.ts";

const decoder = new TextDecoder("utf-8", { fatal: true });

/** What can be wrong with a line. It is named by its number alone, since its text may hold a correction's words. */
const WARNINGS = {
  malformed: (lines, first) =>
    `skipped ${count(lines, "line")}, first line ${first}: blank, or not one UTF-8 JSON object of the expected shape.`,
  undated: (lines, first) =>
    `the date of ${count(lines, "line")}, first line ${first}, is ambiguous or no date. ` +
    "Such a line counts, with no date. Write the year first, as in 2026-03-01T14:30:00Z.",
  shapeless: (items, first) =>
    `skipped ${count(items, "item")} of "gates", first on line ${first}: each needs a "gate" and a "status".`,
  miscased: (items, first) =>
    `${count(items, "evaluation")}, first on line ${first}, counted as a pass: ` +
    "the status must be exactly FAIL or SKIP to count as one.",
} satisfies Record<string, (times: number, first: number) => string>;

/** How many things a log holds, and the earliest and the latest time among them. */
export interface Dated {
  count: number;
  first_at: string | null;
  last_at: string | null;
}

export function stamp(time: number | null): string | null {
  return time === null ? null : utcStamp(new Date(time));
}

function parse(bytes: Uint8Array | null): unknown {
  const value = bytes && attempt(() => JSON.parse(decoder.decode(bytes)));
  return Array.isArray(value) ? null : value ?? null;
}

/** A JSON Lines file that any program may have written, streamed once. It counts what it cannot use. */
export class Log {
  readonly #faults = new Map<string, { times: number; first: number }>();
  #first: number | null = null;
  #last: number | null = null;
  #line = 0;

  /** Refuses a path with no file. A pipe will do. The lines of `more` follow its own. */
  constructor(readonly path: string, private readonly more: readonly string[] = []) {
    const info = statOf(path);
    if (info === null) throw new Refusal(`there is no file ${path}. Check the path.`);
    if (info.isDirectory) throw new Refusal(`${path} is a folder, where a file is expected.`);
  }

  *rows<S extends v.GenericSchema>(schema: S): Generator<v.InferOutput<S>> {
    for (const path of [this.path, ...this.more]) {
      for (const { bytes } of readSavedLines(path)) {
        this.#line++;
        const result = v.safeParse(schema, parse(bytes));
        if (result.success) yield result.output;
        else this.mark("malformed");
      }
    }
  }

  /** Notes a fault of the current line. */
  mark(fault: keyof typeof WARNINGS): void {
    const { times = 0, first = this.#line } = this.#faults.get(fault) ?? {};
    this.#faults.set(fault, { times: times + 1, first });
  }

  /** Notes a time of the current line. */
  addTime(value: unknown): void {
    const time = parseTime(value);
    if (time === null && value) this.mark("undated");
    if (time === null) return;
    this.#first = Math.min(this.#first ?? time, time);
    this.#last = Math.max(this.#last ?? time, time);
  }

  dated(count: number): Dated {
    return { count, first_at: stamp(this.#first), last_at: stamp(this.#last) };
  }

  get malformed(): number {
    return this.#faults.get("malformed")?.times ?? 0;
  }

  get warnings(): string[] {
    return Object.entries(WARNINGS).flatMap(([name, words]) => {
      const fault = this.#faults.get(name);
      return fault ? `${this.path}: ${words(fault.times, fault.first)}` : [];
    });
  }
}
