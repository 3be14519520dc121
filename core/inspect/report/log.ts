import * as v from "valibot";
import { attempt, Refusal } from "../../base/errors.ts";
import { readSavedLines } from "../../base/store/lines.ts";
import { statOf } from "../../base/store/paths.ts";
import { parseTime } from "../../base/logged_time.ts";

const decoder = new TextDecoder("utf-8", { fatal: true });

/** Some lines of a log. Their text is not kept, since it may hold a correction's words. */
export interface Lines {
  count: number;
  /** The number of the first, or 0. */
  first: number;
}

function parse(bytes: Uint8Array | null): unknown {
  const value = bytes && attempt(() => JSON.parse(decoder.decode(bytes)));
  return Array.isArray(value) ? null : value ?? null;
}

/** A JSON Lines file that any program may have written, streamed once. It counts what it cannot use. */
export class Log {
  /** Blank lines are among them. */
  readonly malformed: Lines = { count: 0, first: 0 };
  /** Lines whose time is there but cannot be read. */
  readonly undated: Lines = { count: 0, first: 0 };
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
        else this.mark(this.malformed);
      }
    }
  }

  /** Counts the current line among these. */
  mark(lines: Lines): void {
    lines.count++;
    lines.first ||= this.#line;
  }

  /** Reads a time of the current line. */
  timeOf(value: unknown): number | null {
    const time = parseTime(value);
    if (time === null && value) this.mark(this.undated);
    return time;
  }
}
