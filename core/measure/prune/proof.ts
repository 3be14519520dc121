// Whether a stored verdict still speaks for the rule, the case, the model and the hosts as they are today.
import { memoized } from "../../base/memo.ts";
import { realPath, userPath } from "../../base/store/paths.ts";
import { compareText } from "../../base/text.ts";
import { loadCase } from "../../cases/case.ts";
import type { CaseFolder } from "../../cases/discover.ts";
import { lacksTools, NEEDS_TOOLS } from "../../cases/draft/tool_use.ts";
import { EVERY_HOST, isInUse } from "../../host/all_hosts.ts";
import { harnessAt } from "../../host/harness/harness.ts";
import { isProse } from "../../host/harness/piece.ts";
import { host, isHostChosen, withHost } from "../../host/registry.ts";
import { isLedgerOnly } from "../../rules/delivery.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import { wordsHash } from "../../rules/units/fingerprint.ts";
import { assess } from "../assess.ts";
import type { History } from "../history.ts";
import type { Summary } from "../stored.ts";
import { type Subject, subjectsOf } from "../subject.ts";
import { planOf } from "../summaries.ts";
import { prepareTrial, type Targets, type Trial } from "../trial.ts";

const DECIDE = "run trimwrit run --decide --ablate rule";
/** Other flags give other keys, under which every run would be paid for again. */
const AGAIN = "measure again with the same flags";

/** What is known about the rules' cases. */
export interface Results {
  summaries: ReadonlyMap<string, Summary>;
  history: History;
  /** The pass line for summaries that have no verdict. */
  threshold: number;
  /** The model that verdicts have to be about. Null when there is no verdict. */
  model: string | null;
}

/** With today's text of the files that were measured. */
export type ResultsToday = Results & { readTargets(names: string[]): Targets };

/** Why a verdict is about another model than today's, or null when it is not. */
export function staleness({ conditions, decided }: Summary, model: string | null): string | null {
  if (!decided || !conditions || conditions.model === model) return null;
  return `measured on ${conditions.model}, and the model is now ${model}; measure again on that`;
}

/** The trial that a summary is about, as it is today, or why the summary no longer fits. */
function trialOf(placed: Placed, folder: CaseFolder, results: ResultsToday): Trial | string {
  const summary = results.summaries.get(folder.name)!;
  const { decided, flaw, keys, conditions } = summary;
  if (!decided) return `measured with a fixed run count; ${DECIDE}`;
  if (!keys || !conditions) return `measured ${flaw ?? "under conditions that were not stored"}; ${DECIDE}`;
  if (!conditions.isolated) return `measured with --no-isolation, where the rule can reach both arms; ${DECIDE}`;
  if (conditions.threshold === 0) return `measured with --threshold 0, which no run can fail; ${DECIDE}`;
  if (placed.rule.origin === "adopted" && conditions.ablate !== "rule") {
    return `a hand-written rule is measured in its place; ${DECIDE}`;
  }
  if (isLedgerOnly(placed.rule) && conditions.ablate !== "rule") {
    return `a retrieved rule is measured among the others; ${DECIDE}`;
  }
  if (!isLedgerOnly(placed.rule) && !conditions.targets.includes(placed.file.name)) {
    return `${placed.file.name} was not among the measured targets; ${DECIDE} --target ${placed.file.name}`;
  }
  const targets = results.readTargets(conditions.targets);
  const { judge_model: judgeModel, sandbox_note: sandboxNote } = conditions;
  const trial = prepareTrial(results.history.root, loadCase(folder), targets, {
    ...conditions,
    judgeModel,
    sandboxNote,
  });
  if (trial && summary.company !== undefined && trial.companyKey !== summary.company) {
    return `it was measured beside other files than a teammate's client now loads with it; ${AGAIN}`;
  }
  if (trial?.keys.without !== keys.without) {
    return `case ${folder.name}, or which rules cite it, changed since it was measured; ${AGAIN}`;
  }
  if (trial.keys.with !== keys.with) {
    const hint = conditions.ablate === "file" ? ", or with --ablate rule, whose runs outlast edits elsewhere" : "";
    return `the rule file changed since it was measured; ${AGAIN}${hint}`;
  }
  return staleness(summary, results.model) ?? trial;
}

/** A unit keeps its id and its cases through an edit, but cases drafted before it know nothing of what was added. */
function outgrewDrafts({ rule, block }: Placed, trials: readonly Trial[]): boolean {
  const draftedFor = rule.details.drafted_for;
  return draftedFor !== undefined && draftedFor !== wordsHash(block.text) &&
    trials.every((trial) => trial.case.drafted);
}

/** Whether the rule is about tools that none of these cases, its own, allows. A hook's script is no such rule. */
export function needsRepository({ rule, file, block }: Placed, cases: readonly CaseFolder[]): boolean {
  return (isLedgerOnly(rule) || isProse(file.path)) &&
    lacksTools({ text: block.text, headings: block.unit?.headings }, cases);
}

/** The subjects whose stored runs show the rule inert on all of these cases, or why they do not. */
export function proofOfInert(placed: Placed, cases: readonly CaseFolder[], results: ResultsToday): Subject[] | string {
  if (needsRepository(placed, cases)) return `it needs the repository: ${NEEDS_TOOLS}`;
  const trials = cases.map((folder) => trialOf(placed, folder, results));
  const objection = trials.find((trial) => typeof trial === "string");
  if (objection !== undefined) return objection;
  if (outgrewDrafts(placed, trials as Trial[])) {
    return `it was edited after its cases were drafted; delete the cases ${placed.rule.id}-*, and trimwrit trim drafts new ones`;
  }
  const subjects = subjectsOf(trials as Trial[]);
  const unproven = subjects.find((subject) => {
    const plan = planOf(results.summaries.get(subject.trials[0]!.case.name)!);
    return assess(subject, plan, results.history).verdict !== "inert";
  });
  return unproven ? `the runs in history do not bear out the verdict of ${unproven.name}; ${AGAIN}` : subjects;
}

/**
 * The model that verdicts have to be about: that of the newest one, unless the user's own client has moved to another
 * model since. Null when no summary records a model.
 */
export async function currentModel(
  { summaries, history }: Pick<Results, "summaries" | "history">,
  clientModel: () => Promise<string | null>,
): Promise<string | null> {
  const newest = [
    ...[...summaries.values()].filter(({ decided }) => decided).map((one) => ({
      ...one,
      model: one.conditions?.model,
    })),
    ...history.taskLines.slice(-1).map((line) => ({ ...line, at: new Date(line.time ?? 0).toISOString() })),
  ].filter(({ model }) => model).sort((a, b) => compareText(a.at, b.at)).at(-1);
  if (!newest) return null;
  const now = newest.client_model && await clientModel();
  return now && now !== newest.client_model ? now : newest.model!;
}

function filesLoaded(dir: string): Set<string> {
  const { pieces, others } = harnessAt(dir);
  return new Set([...pieces, ...others].filter(({ hidden }) => !hidden).map(({ path }) => realPath(path)));
}

/**
 * A verdict is about one host, so a line that others load too needs theirs as well, unless the user has named one.
 * Tells why another host needs a rule to stay, or null. `removable` gives the ids that the current host's runs let go.
 */
export function otherHostsOf(dir: string, removable: () => string[]): (placed: Placed) => string | null {
  const others = isHostChosen() ? [] : EVERY_HOST.filter((other) => other.name !== host.name && isInUse(other, dir));
  const filesOf = memoized((other: typeof others[number]) => withHost(other, () => filesLoaded(dir)));
  const removableOn = memoized((other: typeof others[number]) => withHost(other, removable));
  return ({ file, rule }) => {
    // A deferred rule's own file is loaded by none, but each that loads its trigger line reads it.
    const name = rule.details.trigger_in || file.name;
    const paths = [file.path, userPath(dir, name)].map((path) => realPath(path));
    const needing = others.find((other) =>
      paths.some((path) => filesOf(other).has(path)) && !removableOn(other).includes(rule.id)
    );
    if (!needing) return null;
    return `${needing.title} loads ${name} too, and no confirmed runs show it inert there; measure with ` +
      `--host ${needing.name}, or pass --host ${host.name} if only ${host.title} counts`;
  };
}
