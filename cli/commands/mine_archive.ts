import type { Damage } from "../../core/base/store/jsonl.ts";
import { count } from "../../core/base/text.ts";
import { archiveTranscripts } from "../../core/mine/archive.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson, warn, warnDamage } from "../output.ts";

export default defineCommand({
  details:
    "Claude Code and Gemini CLI delete transcripts after 30 days. The copies are private, with secrets redacted.",
  flags: {
    all: { type: "switch", help: "Every session, not only those that evidence or pending remarks cite" },
    json: JSON_FLAG,
  },
  example: "trimwrit mine archive --all",
  run({ flags }): number {
    const damage: Damage[] = [];
    const report = archiveTranscripts({ all: flags.all, damage });
    warnDamage(damage);
    for (const reason of report.failed) warn(`a transcript was not archived: ${reason}`);
    if (flags.json) printJson<"mine archive">(report);
    else {
      print(`${count(report.archived, "session")} archived, ${report.unchanged} up to date, in ${report.folder}`);
      if (report.expired.length > 0) print(`${count(report.expired.length, "cited session")} had already expired`);
    }
    return report.failed.length > 0 ? EXIT.finding : EXIT.done;
  },
});
