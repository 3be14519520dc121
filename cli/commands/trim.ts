import { Refusal } from "../../core/base/errors.ts";
import { checkWritable, writeAtomic } from "../../core/base/store/files.ts";
import { realPath, statOf, userPath } from "../../core/base/store/paths.ts";
import { count } from "../../core/base/text.ts";
import { allRuleFiles, harnessAt } from "../../core/host/harness/harness.ts";
import type { Review } from "../../core/measure/prune/review.ts";
import { isLatestDamaged } from "../../core/measure/results_folder.ts";
import { checkEdits } from "../../core/measure/trim/apply.ts";
import { readTake } from "../../core/measure/trim/changes.ts";
import { FreeStep, type Proposal } from "../../core/measure/trim/free_step.ts";
import type { Price } from "../../core/measure/trim/price.ts";
import { filesToMeasure, filesToTrim, stalenessFrom, survey } from "../../core/measure/trim/survey.ts";
import { readLedger } from "../../core/rules/ledger/ledger.ts";
import { lintHarness } from "../../core/rules/lint/lint.ts";
import { removeRules } from "../../core/rules/remove/removal.ts";
import { enforcingScopes } from "../../gates/kit/install/switched_on.ts";
import { defineCommand, EXIT, type Invocation, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { forHost } from "../measuring/model.ts";
import { resumeRemovals } from "../measuring/review.ts";
import { paidAlone, whileConnected } from "../measuring/session.ts";
import { parseShard } from "../measuring/shared.ts";
import { note, print, printJson, warnDamage } from "../output.ts";
import { against } from "../trimming/against.ts";
import { choose } from "../trimming/choose.ts";
import { measure, MEASURE_FLAGS, openOnStored } from "../trimming/measure.ts";
import { priceJson, priceText } from "../trimming/price.ts";
import { printProposal, proposalJson } from "../trimming/proposal.ts";
import { pullRequestText, removedLines } from "../trimming/pull_request.ts";
import { type Outcome, outcomeJson, printOutcome, printTotals, printUnits, unitJson } from "../trimming/report.ts";

const FLAGS = {
  "list": { type: "switch", help: "Show the units and their state, with no model call" },
  "apply": {
    type: "switch",
    help: "Make the fixes, ask about each suggestion, and delete what is inert and confirmed",
  },
  "take": { type: "texts", value: "KIND|ID|all", help: "Take these suggestions, and ask about none" },
  "against": {
    type: "text",
    value: "REF",
    help: "Test your own edit: did a behaviour of that commit's rules get lost?",
  },
  "report": { type: "text", value: "FILE", help: "Write a pull request text, with the evidence for each change" },
  ...MEASURE_FLAGS,
  "json": JSON_FLAG,
} as const;

/** With the files that it works on. */
type Trim = Invocation<typeof FLAGS> & { files: string[]; signal: AbortSignal };

/** What a call has come to so far. */
interface Progress {
  free: FreeStep;
  proposal: Proposal;
  /** The id of the free changes, once they are made. */
  call: string | null;
  outcome: Outcome | null;
  /** The measured deletions, made or shown. */
  reviews: Review[];
  /** The tokens on every request when the call began. */
  before: number;
  /** The rules whose interrupted removal it finished. */
  resumed: string[];
  /** Of measuring what is left. */
  price: Price | null;
}

/** Checks the files as they are now. */
async function openFree({ root, args, flags, files }: Trim): Promise<FreeStep> {
  const units = flags.unit.length === 0 ? undefined : survey(root, files).units
    .flatMap(({ unit: { id, file, line, end } }) => flags.unit.includes(id) ? { id, file: file.name, line, end } : []);
  return FreeStep.open(root, { installed: await enforcingScopes(root.dir), files: args, units });
}

async function list(trim: Trim): Promise<void> {
  const { root, flags, files, signal } = trim;
  // The list does not need it, but reading the stored runs mends it for those who do.
  if (isLatestDamaged(root)) await openOnStored(trim, await openFree(trim), signal);
  const harness = harnessAt(root.dir);
  const { findings } = await lintHarness(root, { installed: await enforcingScopes(root.dir), harness });
  const { ledger, units } = survey(root, files, stalenessFrom(root.dir, findings));
  warnDamage(ledger.damage);
  if (flags.json) return printJson<"trim">({ units: units.map(unitJson) });
  printUnits(units);
  printTotals(units, harness.ruleFiles.others);
}

/** Refuses what would otherwise fail only after files were changed. */
function checkFlags({ root, flags }: Invocation<typeof FLAGS>, files: string[]): void {
  const ids = flags.unit.length > 0 ? survey(root, files).units.map(({ unit }) => unit.id) : [];
  const unknown = flags.unit.find((id) => !ids.includes(id));
  if (unknown) throw new Refusal(`there is no unit ${unknown}. trimwrit trim --list shows the ids.`);
  if (flags.shard !== undefined && flags.apply) {
    throw new Refusal(
      "a shard sees too few runs to delete anything. Drop --apply, and pass it once the shards are merged.",
    );
  }
  if (flags.report === undefined) return;
  const path = realPath(userPath(Deno.cwd(), flags.report));
  const taken = [...files, ...allRuleFiles(root.dir), root.ledger].map((name) => realPath(userPath(root.dir, name)));
  if (statOf(path)?.isDirectory || taken.includes(path)) {
    throw new Refusal(`--report: ${flags.report} is a folder, a rule file or the ledger. Name another file.`);
  }
  checkWritable(path);
}

/** Everything that costs nothing: what stored runs confirm, the fixes, and the suggestions that are taken. */
async function freeStep(trim: Trim): Promise<Progress> {
  const { root, flags, signal } = trim;
  let free = await openFree(trim);
  let take = readTake(flags.take, free.changes);
  const resumed = resumeRemovals(readLedger(root), flags.apply);
  if (resumed.length > 0) free = await openFree(trim);
  const before = free.harness.tokens;
  const attended = Deno.stdin.isTerminal() && Deno.stdout.isTerminal() && !flags.json && !flags.yes;
  if (flags.apply && attended && take.size === 0) take = await choose(free, free.propose(take).offered, signal);
  signal.throwIfAborted();

  // Runs are about the file as it was, so what they confirm goes before any other edit.
  let proposal = free.propose(take);
  let [outcome, price]: [Outcome | null, Price | null] = [null, null];
  if (flags.apply) checkEdits(proposal.edits);
  if (flags.budget === 0 || (flags.apply && proposal.changes.length > 0)) {
    const trimmer = await openOnStored(trim, free, signal);
    const review = trimmer.review();
    if (flags.budget === 0) warnDamage(trimmer.damage);
    signal.throwIfAborted();
    if (flags.budget === 0) price = trimmer.price(flags.jobs);
    outcome = { units: trimmer.statuses(), review, applied: flags.apply, session: null };
    if (flags.apply) removeRules(root, review.removals);
    if (flags.apply && review.removals.length > 0) free = await openFree(trim);
    proposal = free.propose(take, flags.apply ? [] : review.removals.map(removedLines));
  }
  const call = flags.apply && proposal.changes.length > 0 ? free.apply(proposal) : null;
  if (call && price) price = (await openOnStored(trim, await openFree(trim), signal)).price(flags.jobs);
  return { free, proposal, call, outcome, reviews: outcome ? [outcome.review] : [], before, resumed, price };
}

function tokensOf({ free, proposal, reviews, before }: Progress): Proposal["tokens"] {
  const saved = proposal.tokens.before - proposal.tokens.after + free.saving(reviews.flatMap(({ edits }) => edits));
  return { before, after: before - saved };
}

function writeReport({ flags }: Trim, progress: Progress): void {
  if (flags.report === undefined) return;
  const { free, proposal, call, reviews } = progress;
  const removals = reviews.flatMap(({ removals }) => removals);
  const names = [
    ...free.harness.pieces.map(({ name }) => name),
    ...[...proposal.changes, ...proposal.left, ...removals.map(removedLines)].map(({ file }) => file),
  ];
  const privateFiles = [...new Set(names)].filter(free.isPrivate);
  const text = pullRequestText({ proposal, removals, tokens: tokensOf(progress), call, privateFiles });
  writeAtomic(userPath(Deno.cwd(), flags.report), text);
}

/** The step that spends. Returns the exit code. */
async function paidStep(trim: Trim, progress: Progress): Promise<number> {
  const { root, flags, args, files, signal } = trim;
  const unmeasured = files.length - filesToMeasure(root, args).length;
  if (unmeasured > 0 && !flags.quiet) {
    const left = count(unmeasured, "file");
    note(`Not measured: ${left} that a session here does not start with. To measure one, name it: trimwrit trim FILE.`);
  }
  const free = progress.call ? await openFree(trim) : progress.free;
  const { trimmer, session, price } = await whileConnected(trim, signal, (connected) => measure(trim, free, connected));
  progress.price = price;
  warnDamage(trimmer.damage);
  if (!session) {
    const isChanged = progress.call || progress.reviews.some(({ removals }) => removals.length > 0);
    note(isChanged ? "Nothing was spent." : "Nothing was spent, and no rule file was changed.");
    return EXIT.done;
  }
  const review = trimmer.review();
  const applied = flags.apply && !signal.aborted;
  if (applied) removeRules(root, review.removals);
  progress.outcome = { units: trimmer.statuses(), review, applied, session };
  if (applied || !flags.apply) progress.reviews.push(review);
  if (!flags.json) printOutcome(progress.outcome);
  return session.outage || trimmer.nothingMeasured ? EXIT.unmeasured : EXIT.done;
}

/** With no paid step to come, all is shown. Else only what has something in it. */
function printFreeStep(progress: Progress, proposal: Proposal, isLast: boolean): void {
  const { free, call, outcome, price } = progress;
  const isShown = isLast
    ? outcome?.units.some(({ cases, onTasks }) => cases.length > 0 || onTasks)
    : outcome?.review.removals.length;
  if (outcome && isShown) {
    printOutcome(outcome);
    print();
  }
  const { changes, blocked, left, offered } = proposal;
  if (isLast || [changes, blocked, left, offered].some(({ length }) => length > 0)) {
    printProposal(free, { ...proposal, tokens: tokensOf(progress) }, call);
    if (!isLast) print();
  }
  if (price) print(`\n${priceText(price)}`);
}

async function bothSteps(trim: Trim): Promise<number> {
  const { flags } = trim;
  checkFlags(trim, trim.files);
  const progress = await freeStep(trim);
  const { free, call } = progress;
  const proposal = call ? free.afterApplying(progress.proposal) : progress.proposal;
  // Before any run too, since that step may be refused.
  writeReport(trim, progress);
  if (!flags.json) printFreeStep(progress, proposal, flags.budget === 0);
  let code: number = EXIT.done;
  if (flags.budget > 0) {
    code = await paidAlone(trim, () => paidStep(trim, progress), parseShard(flags.shard));
    writeReport(trim, progress);
  }
  if (flags.json && progress.outcome) {
    const removed = flags.apply ? [...progress.resumed, ...progress.reviews.flatMap(({ removable }) => removable)] : [];
    printJson<"trim">({
      ...outcomeJson(progress.outcome, removed),
      tokens: tokensOf(progress),
      price: priceJson(progress.price),
      ...proposalJson(free, proposal, call),
    });
  }
  return code;
}

export default defineCommand({
  args: ["[FILE...]"],
  details: "First checks the rule files against the repository, which is free: with --budget 0 it stops there, and " +
    "needs no claude. Then it splits them into units, says what measuring them costs, and measures them on " +
    "tasks that claude drafts. Without FILE it takes the rule files of this project. Only --apply edits them.",
  flags: FLAGS,
  example: "trimwrit trim --budget 0 --take all",
  run(typed): Promise<number | void> {
    const invocation = forHost(typed);
    const { against: ref } = invocation.flags;
    if (ref !== undefined) {
      checkFlags(invocation, []);
      return interruptible((signal) => against(invocation, ref, signal));
    }
    const files = filesToTrim(invocation.root, invocation.args);
    if (invocation.flags.list) return list({ ...invocation, files, signal: new AbortController().signal });
    return interruptible((signal) => bothSteps({ ...invocation, files, signal }));
  },
});
