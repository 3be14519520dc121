import { Refusal } from "../../core/base/errors.ts";
import { historyPaths } from "../../core/measure/results_folder.ts";
import { countCases } from "../../core/inspect/report/cases.ts";
import { countCorrections } from "../../core/inspect/report/corrections.ts";
import { Log } from "../../core/inspect/report/log.ts";
import { countRefusals } from "../../core/inspect/report/refusals.ts";
import { statOf, userPath } from "../../core/base/store/paths.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { printJson } from "../output.ts";
import { refusalLog } from "../refusals.ts";
import { lifeJson, type Part, printLife } from "../reports/life.ts";
import { warnAbout } from "../reports/warnings.ts";

/** A file that was named must be there. The usual one need not be. */
function open(named: string | undefined, ...usual: string[]): Log | null {
  if (named !== undefined) return new Log(userPath(Deno.cwd(), named));
  const [first, ...more] = usual.filter((path) => statOf(path));
  return first === undefined ? null : new Log(first, more);
}

function read<Counts>(log: Log | null, countIn: (log: Log) => Counts): Part<Counts> {
  if (log === null) return null;
  const counts = countIn(log);
  warnAbout(log);
  return { ...counts, malformed: log.malformed.count };
}

export default defineCommand({
  details: "It prints counts, dates, door names and case numbers, and never a correction's words, so it can be shared.",
  flags: {
    ledger: { type: "text", value: "FILE", help: "The ledger (default: the root's)" },
    refusals: { type: "text", value: "FILE", help: "A refusal log (default: the gates' own, for all your projects)" },
    history: { type: "text", value: "FILE", help: "The history of runs (default: the root's)" },
    json: JSON_FLAG,
  },
  example: "trimwrit report --json",
  async run({ flags, root }): Promise<void> {
    const ledger = open(flags.ledger, root.ledger);
    const refusals = open(flags.refusals, flags.refusals ?? await refusalLog(root));
    const history = open(flags.history, ...historyPaths(root));
    if (!ledger && !refusals && !history) {
      throw new Refusal(`there is no ledger at ${root.ledger}. Check --root, or start one with trimwrit log.`);
    }
    const life = {
      corrections: read(ledger, countCorrections),
      refusals: read(refusals, countRefusals),
      cases: read(history, (log) => countCases(root, log)),
    };
    if (flags.json) printJson<"report">(lifeJson(life));
    else printLife(life);
  },
});
