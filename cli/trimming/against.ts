// `trim --against REF`: whether the owner's own edit of the rule files lost a behaviour.
import { join } from "@std/path";
import { Refusal } from "../../core/base/errors.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { writeAtomic } from "../../core/base/store/files.ts";
import { realPath, userPath } from "../../core/base/store/paths.ts";
import { count } from "../../core/base/text.ts";
import { makeScratch, removeTree } from "../../core/host/scratch.ts";
import { Comparison } from "../../core/measure/against/comparison.ts";
import { readEdit } from "../../core/measure/against/edit.ts";
import { commitOf, commitTree, readVersion, workingTree } from "../../core/measure/against/version.ts";
import type { Session } from "../../core/measure/session.ts";
import { pathFrom } from "../../core/measure/workspace/source.ts";
import { readLedger } from "../../core/rules/ledger/ledger.ts";
import type { Invocation } from "../command.ts";
import { capOf } from "../measuring/model.ts";
import { type Connected, paidAlone, spend, whileConnected } from "../measuring/session.ts";
import { note, print, printJson, warnDamage } from "../output.ts";
import { againstJson, checkText, type Compared, exitOf, lineOf, priceLine, summaryText } from "./against_report.ts";
import type { MEASURE_FLAGS } from "./measure.ts";

type Call = Invocation<typeof MEASURE_FLAGS> & { flags: { report: string | undefined; json: boolean } };
type Commit = Pick<Compared, "ref" | "commit">;

function checkAlone({ given, args }: Call): void {
  const other = ["apply", "take", "list", "unit", "shard", "persist"].find((name) => given.has(name));
  if (other === undefined && args.length === 0) return;
  throw new Refusal(`--against compares all the rule files, and edits none. Drop ${other ? `--${other}` : args[0]}.`);
}

/** Null when nothing is left to pay for, or the user says no. */
async function pay({ flags }: Call, comparison: Comparison, connected: Connected): Promise<Session | null> {
  const { budget } = flags;
  comparison.model = connected.model;
  await comparison.prepare(connected.workspace);
  const price = comparison.price();
  if (!price) return null;
  const statement = `${priceLine(price)} This call makes at most ${count(budget, "run")} (--budget).`;
  const terms = { history: comparison.history, cap: capOf(flags, budget), budget, statement, ask: !flags.yes };
  const spent = await spend(connected, terms, (session) => comparison.measure(session));
  if (!spent) note("Nothing was spent.");
  return spent?.session ?? null;
}

async function compare(call: Call, at: Commit, comparison: Comparison, signal: AbortSignal): Promise<number> {
  const { flags } = call;
  warnDamage([...comparison.ledger.damage, ...comparison.history.damage]);
  const report = (session: Session | null): Compared => {
    const { isChanged, edit: { added } } = comparison;
    const compared = { ...at, isChanged, added, results: comparison.results(), price: comparison.price(), session };
    if (flags.report !== undefined) writeAtomic(userPath(Deno.cwd(), flags.report), checkText(compared));
    return compared;
  };
  // With no model named, every rule that has a task may still need runs on today's.
  const stored = comparison.model;
  comparison.model = flags.model ?? (flags.budget === 0 ? stored : "");
  // Before any run too, since that step may be refused.
  let compared = report(null);
  if (flags.budget > 0 && compared.price) {
    for (const result of compared.results) if (result.verdict === "safety removed") note(lineOf(result));
    const paying = (connected: Connected): Promise<Session | null> => pay(call, comparison, connected);
    compared = report(await paidAlone(call, () => whileConnected(call, signal, paying)));
  }
  if (flags.json) printJson<"trim --against">(againstJson(compared));
  else print(summaryText(compared));
  return exitOf(compared);
}

export async function against(call: Call, ref: string, signal: AbortSignal): Promise<number> {
  checkAlone(call);
  const { root } = call;
  const top = checkoutAt(root.dir)?.top;
  if (top === undefined) throw new Refusal(`--against: ${root.dir} is in no git repository. Check --root.`);
  const commit = await commitOf(top, ref);
  const [scratch, project, ledger] = [makeScratch(), pathFrom(top, realPath(root.dir)), readLedger(root)];
  try {
    const before = await readVersion(await commitTree(top, commit), join(scratch, "before"), project);
    const now = await readVersion(await workingTree(top), join(scratch, "now"), project);
    const comparison = new Comparison(ledger, { before, now }, readEdit(ledger, before, now));
    return await compare(call, { ref, commit }, comparison, signal);
  } finally {
    removeTree(scratch);
  }
}
