import { count } from "../../core/base/text.ts";
import type { Log } from "../../core/inspect/report/log.ts";
import { warn } from "../output.ts";

/** Says where a log could not be used, by line number alone. */
export function warnAbout({ path, malformed, undated }: Log): void {
  if (malformed.count > 0) {
    warn(
      `${path}: skipped ${count(malformed.count, "line")}, first line ${malformed.first}: ` +
        "blank, or not one UTF-8 JSON object of the expected shape.",
    );
  }
  if (undated.count > 0) {
    warn(
      `${path}: the date of ${count(undated.count, "line")}, first line ${undated.first}, is ambiguous or no date. ` +
        "Such a line counts, with no date. Write the year first, as in 2026-03-01T14:30:00Z.",
    );
  }
}
