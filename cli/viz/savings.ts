// What the page opens on. It asks what `lint`, `trim` and `prune` ask, and writes nothing.
import { ownCommand } from "../../core/base/install/own_command.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { privacyIn } from "../../core/base/store/private.ts";
import type { Root } from "../../core/base/store/root.ts";
import { targetFiles } from "../../core/host/harness/harness.ts";
import type { LoadedPiece } from "../../core/host/harness/piece.ts";
import type { View } from "../../core/host/harness/views.ts";
import { host as current, withHost } from "../../core/host/registry.ts";
import { type Advice, adviceOnFinding, adviceOnLines, adviceOnRules } from "../../core/inspect/viz/advice.ts";
import { readOrNote, type Troubles } from "../../core/inspect/viz/cases.ts";
import { type Cost, costsOf } from "../../core/inspect/viz/costs.ts";
import type { Graph } from "../../core/inspect/viz/graph.ts";
import { currentModel } from "../../core/measure/prune/proof.ts";
import { type Review, reviewRules } from "../../core/measure/prune/review.ts";
import { readTargets } from "../../core/measure/suite.ts";
import { FreeStep, type Proposal } from "../../core/measure/trim/free_step.ts";
import { readLedger } from "../../core/rules/ledger/ledger.ts";
import { pendingTags } from "../../core/rules/ledger/promotion.ts";
import { enforcingScopes } from "../../gates/kit/install/switched_on.ts";
import { clientModelOf } from "../measuring/model.ts";
import { readStored } from "../measuring/review.ts";
import { THRESHOLD_FLAG } from "../measuring/shared.ts";
import { costFor, findingsOfAll, hostOption, isClaudeAlone } from "../reports/hosts.ts";
import { sumOf } from "@std/collections/sum-of";

export interface Savings {
  /** On every request, now and once every deletion, fix and suggestion is made. */
  tokens: Proposal["tokens"];
  /** A line for each host, the one of `tokens` first. None for Claude Code alone. */
  hosts: string[];
  costs: Cost[];
  advice: Advice[];
  next: { command: string; purpose: string } | null;
}

/** As `prune --results` answers in a terminal. */
async function readReview(root: Root, troubles: Troubles): Promise<Review | null> {
  const [ledger, stored] = [readLedger(root), readStored(root)];
  const today = (): Promise<string | null> => clientModelOf(current.name, root.dir, new AbortController().signal);
  const model = await currentModel(stored, today);
  const results = { ...stored, model, threshold: THRESHOLD_FLAG.default };
  const names = targetFiles(root.dir, undefined);
  const review = (): Review => reviewRules(ledger, readTargets(root, ledger, names), { results, spares: () => null });
  return readOrNote(troubles, review);
}

/** Private files are left out before the checks run, since a finding may quote one file as evidence on another. */
function without(isPrivate: (path: string) => boolean, { host, harness }: View): View {
  const isShown = ({ path }: LoadedPiece): boolean => !isPrivate(path);
  const [pieces, others] = [harness.pieces.filter(isShown), harness.others.filter(isShown)];
  const tokens = sumOf(pieces, (piece) => piece.always ? piece.tokens : 0);
  return { host, harness: { ...harness, pieces, others, tokens } };
}

/** Measured deletions come first: runs are about the file as it is, so any other edit outdates them. */
function nextStep(
  advice: readonly Advice[],
  { nodes }: Graph,
  isPending: boolean,
  program: string,
  host: string,
): Savings["next"] {
  const rules = nodes.flatMap((node) => node.kind === "rule" && node.status === "live" ? [node] : []);
  const going = (kind: string): Advice[] => advice.filter((one) => one.kind === "deletion" && one.ground === kind);
  const adopted = new Set(rules.filter(({ origin }) => origin === "adopted").map(({ name }) => name));
  const has = (...kinds: Advice["kind"][]): boolean => advice.some(({ kind }) => kinds.includes(kind));
  const open = rules.filter(({ result }) => result.verdict === "undecided" || result.verdict === "unmeasured");
  const shows = (what: string): string => `Shows ${what} as a diff, for free. Add --apply to make the edit.`;
  const steps: [isDue: boolean, command: string, purpose: string][] = [
    [going("inert").some(({ id }) => !adopted.has(id!)), `prune${host} --results`, shows("the deletions")],
    [going("inert").length > 0, `trim${host} --budget 0`, shows("the deletions and fixes")],
    [has("fix", "suggestion"), `trim${host} --budget 0 --take all`, shows("the fixes and suggestions")],
    [going("orphan").length > 0, `prune${host}`, shows("the deletion of rules whose cases are gone")],
    [
      open.some(({ name, origin }) => origin === "hand-written" || adopted.has(name)),
      `trim${host}`,
      "Measures which rules the model follows anyway. It says the price and asks first.",
    ],
    [
      open.length > 0 && nodes.some(({ kind }) => kind === "case"),
      `run${host} --decide --ablate rule`,
      "Runs each case with and without its rule. It names its cap and asks first.",
    ],
    [has("finding"), `lint${host}`, "Lists the findings, each with its remedy."],
    [isPending, "pending", "Says which corrections are ready to become a rule."],
    [rules.length === 0, "mine scan", "Finds corrections in your past conversations, with no model call."],
  ];
  const step = steps.find(([isDue]) => isDue);
  return step ? { command: `${program} ${step[1]}`, purpose: step[2] } : null;
}

/** The leading view comes first. What is `shared` has nothing of a private file. */
export async function readSavings(
  root: Root,
  whole: readonly View[],
  graph: Graph,
  troubles: Troubles,
  shared: boolean,
): Promise<Savings> {
  const isPrivate = shared ? privacyIn(root) : (): boolean => false;
  const isShown = ({ file }: Advice): boolean => !isPrivate(userPath(root.dir, file));
  const views = whole.map((view) => shared ? without(isPrivate, view) : view) as [View, ...View[]];
  const [{ host, harness }] = views;
  const review = await withHost(host, () => readReview(root, troubles));
  const onRules = review ? adviceOnRules(review).filter(isShown) : [];
  const free = await withHost(
    host,
    async () => FreeStep.open(root, { installed: await enforcingScopes(root.dir) }, harness),
  );
  const { findings } = await findingsOfAll(root, views, free.lint);
  const ofOthers = findings.filter((one) => one.host && one.host !== host.name);
  return withHost(host, () => {
    const proposal = free.propose(new Set(["all"]), onRules.filter(({ kind }) => kind === "deletion"));
    const isPending = pendingTags(free.ledger).length > 0;
    const { before, after } = proposal.tokens;
    const advice = [...onRules, ...adviceOnLines(free, proposal), ...ofOthers.map(adviceOnFinding)].filter(isShown);
    return {
      tokens: { before, after: after - free.saving(review?.edits ?? []) },
      hosts: isClaudeAlone(views) ? [] : views.map(costFor),
      costs: costsOf(free),
      advice,
      // How it is installed here may be a path of this machine.
      next: nextStep(advice, graph, isPending, shared ? "trimwrit" : ownCommand(), hostOption(host.name)),
    };
  });
}
