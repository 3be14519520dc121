import { basename, join } from "@std/path";
import * as v from "valibot";
import { filesUnder } from "../../base/store/folders.ts";
import { describeIssue, validateJson } from "../../base/validate.ts";
import { readLedger } from "../../rules/ledger/ledger.ts";
import { readText } from "../../base/store/files.ts";
import { type Damage, readJsonl } from "../../base/store/jsonl.ts";
import { statOf } from "../../base/store/paths.ts";
import { ensurePrivateRoot, withRootLock } from "../../base/store/root.ts";
import { archiveTranscript } from "../archive.ts";
import { EVIDENCE } from "../evidence.ts";
import { proposeRules } from "../propose.ts";
import { markDistilled, REMARKS } from "../remarks.ts";
import { SessionIndex } from "../sessions.ts";
import { AdaptGuardFire, AdaptLedger, AdaptRule } from "./adapt_format.ts";
import { readConsumed, readQueue } from "./adapt_queue.ts";
import { type Converted, convertRule, readGlobalFile } from "./adapt_rule.ts";
import { projectFinder } from "./project_names.ts";

/** What an import added, whatever it read. */
export interface ImportReport {
  /** The new rules. `from` is the id that one had. */
  rules: { id: string; from: string; scope: string; status: string; text: string }[];
  /** Rules that an earlier import brought. They are left as they now are. */
  unchanged: number;
  quotes: number;
  remarks: number;
  transcripts: number;
  /** Why a rule was left out, for each that was. */
  skipped: string[];
  warnings: string[];
}

const LEDGER = "rules/ledger.json";
const ARCHIVE = "data/archive";

/** Whether claude-adapt-rules or claude-learn keeps its state here. It has no ledger until its first rule. */
export function isAdaptFolder(path: string): boolean {
  return [LEDGER, ARCHIVE, "data/queue", "data/corpus"].some((part) => statOf(join(path, part)) !== null);
}

function store(
  converted: readonly Converted[],
  damage: Damage[],
): Pick<ImportReport, "rules" | "unchanged" | "quotes"> {
  const root = ensurePrivateRoot();
  return withRootLock(root, () => {
    const before = new Set(readLedger(root).rules.map(({ uid }) => uid));
    const rules = proposeRules(converted.map(({ proposal }) => proposal)).flatMap((rule, at) => {
      const { id, uid, scope, status, text } = rule;
      return before.has(uid) ? [] : [{ id, from: converted[at]!.from, scope, status, text: text ?? "" }];
    });
    const known = new Set(EVIDENCE.read(damage).keys());
    const evidence = converted.flatMap((each) => each.evidence).filter(({ uid }) => !known.has(uid) && known.add(uid));
    EVIDENCE.append(evidence);
    return { rules, unchanged: converted.length - rules.length, quotes: evidence.length };
  });
}

/** Copies the folder's rules, quotes, queue and archive into the private store. The folder is only read. */
export async function importAdaptFolder(folder: string, damage: Damage[]): Promise<ImportReport> {
  const path = join(folder, LEDGER);
  const ledger = validateJson(AdaptLedger, readText(path) ?? '{"rules":[]}', path);
  const consumed = readConsumed(folder);
  const fires = readJsonl(join(folder, "data", "guard-fires.jsonl"), AdaptGuardFire, (line) => damage.push(line));
  const index = new SessionIndex();
  const around = {
    findProject: projectFinder(index),
    globalFile: readGlobalFile(),
    guardFires: Map.groupBy(fires, ({ rule }) => rule),
  };
  // First, since it is the transcripts that tell which project a name means.
  const transcripts = filesUnder(join(folder, ARCHIVE), /\.jsonl$/)
    .filter((file) => archiveTranscript(file, basename(file, ".jsonl")) > 0).length;

  const converted = [];
  const skipped: string[] = [];
  for (const [at, raw] of ledger.rules.entries()) {
    const parsed = v.safeParse(AdaptRule, raw);
    if (parsed.success) converted.push(await convertRule(parsed.output, around));
    else skipped.push(`rule ${at + 1} of ${path}: ${describeIssue(parsed.issues[0])}`);
  }
  const stored = store(converted, damage);
  const queue = readQueue(folder, consumed, around.findProject, damage, index);
  const remarks = REMARKS.appendNew(queue.remarks);
  markDistilled(queue.distilled);
  const added = new Set(stored.rules.map(({ from }) => from));
  const warnings = [...new Set(converted.flatMap(({ from, warnings }) => added.has(from) ? warnings : []))];
  return { ...stored, remarks, transcripts, skipped, warnings };
}
