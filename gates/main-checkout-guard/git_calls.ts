import { join } from "@std/path";
import { type GitCall, type GitPlace, pathFrom } from "../../core/base/git/call.ts";
import type { Checkout } from "../../core/base/git/checkout.ts";
import { MARKER } from "../../core/base/git/worktree_marker.ts";
import { mayName, pushedBranches, readPush } from "../../core/base/git/push.ts";
import type { Word } from "../../core/base/shell/analysis.ts";
import { isInside } from "../../core/base/store/paths.ts";
import { asksForHelp, isForced } from "../../core/base/git/verbs.ts";
import { BRANCH_HAZARDS, CHECKOUT_HAZARDS, DESTROYS } from "./hazards.ts";
import { markerRemoval, type Violation } from "./violation.ts";
import type { Checkouts } from "./checkouts.ts";

/** One call in one place. Where the place is not known, `owner` is the session's checkout. */
interface PlacedCall {
  call: GitCall;
  place: GitPlace | null;
  owner: Checkout;
  checkouts: Checkouts;
}

/** Why a git call is refused, or null. */
export async function judgeGitCall(call: GitCall, checkouts: Checkouts): Promise<Violation | null> {
  if (call.verb !== "push" && !CHECKOUT_HAZARDS.has(call.verb) && !BRANCH_HAZARDS.has(call.verb)) return null;
  if (asksForHelp(call)) return null;
  for (const place of call.places) {
    const owner = place ? checkouts.owner(place) : checkouts.session;
    const placed = owner && { call, place, owner, checkouts };
    const found = placed &&
      (await onBranch(placed) ?? await onRemote(placed) ?? await onCheckout(placed) ?? onRemoval(placed));
    if (found) return found;
    // Another checkout's HEAD can be pointed at the main checkout's files.
    const files = place?.workTree ?? (place?.gitDir && place.dir);
    const tree = files ? checkouts.at(files) : null;
    const overwrites = tree && await onCheckout({ call, place, owner: tree, checkouts });
    if (overwrites && (place?.workTree || overwrites.class === DESTROYS.class)) return overwrites;
  }
  return null;
}

async function onCheckout({ call, place, owner, checkouts }: PlacedCall): Promise<Violation | null> {
  const hazard = (place === null || (owner.isMain && owner.mainTop)) && CHECKOUT_HAZARDS.get(call.verb)?.(call);
  if (!hazard) return null;
  if (hazard.unlessDefault && hazard.unlessDefault.text === await checkouts.defaultBranch(owner)) return null;
  const { source } = call;
  if (place !== null) {
    const harm = `would ${hazard.harm} in the main checkout ${owner.top}`;
    return { class: hazard.class, source, harm, remedy: "checkout" };
  }
  const harm = `would ${hazard.harm} in a directory that cannot be worked out, and may be the main checkout`;
  return { class: "unresolved_target", source, harm, remedy: "literal" };
}

async function onBranch(placed: PlacedCall): Promise<Violation | null> {
  const { call, owner, checkouts } = placed;
  const names = (BRANCH_HAZARDS.get(call.verb)?.(call) ?? [])
    .map((name) => name.text === "HEAD" ? currentBranch(placed) : name)
    // Loops that tidy merged branches name them by a variable, and git keeps a branch that is checked out.
    .filter(({ known }) => known);
  if (names.length === 0) return null;
  const branch = await checkouts.defaultBranch(owner);
  if (!names.some((name) => mayName(name, branch))) return null;
  const harm = `would delete, rename or overwrite the default branch ${branch} of ${owner.mainTop ?? owner.commonDir}`;
  return { class: "main_ref_rewrite", source: call.source, harm, remedy: "branch" };
}

async function onRemote(placed: PlacedCall): Promise<Violation | null> {
  const { call, owner, checkouts } = placed;
  const push = call.verb === "push" ? readPush(call) : null;
  if (push === null || push.dryRun) return null;
  for (const update of push.updates.filter(({ forced, deletes }) => forced || deletes)) {
    const repository = owner.mainTop ?? owner.commonDir;
    const [branch, stored] = await Promise.all([checkouts.defaultBranch(owner), checkouts.git.config(repository)]);
    const config = (key: string): string[] =>
      call.config.has(key) ? [call.config.get(key)!.text] : stored.get(key) ?? [];
    const hit = pushedBranches(push, update, currentBranch(placed), config).find((name) => mayName(name, branch));
    if (hit === undefined) continue;
    const { source } = call;
    const lead = `would ${update.deletes ? "delete or overwrite" : "force a push onto"}`;
    if (hit.known) {
      const harm = `${lead} the default branch ${branch} of ${repository}`;
      return { class: "main_ref_rewrite", source, harm, remedy: "branch" };
    }
    const harm = `${lead} a branch that cannot be worked out, and may be ${branch}`;
    return { class: "unresolved_target", source, harm, remedy: "literal" };
  }
  return null;
}

function onRemoval({ call, place, owner, checkouts }: PlacedCall): Violation | null {
  const { verb, source } = call;
  const paths = (words: Word[]): (string | null)[] => words.map((word) => pathFrom(place?.dir ?? null, word));
  if (verb === "worktree" && call.operands[0]?.text === "remove" && isForced(call)) {
    if (paths(call.operands.slice(1)).every((path) => path !== null && checkouts.isNew(path))) return null;
    const harm = "would delete a worktree with its uncommitted work";
    return { class: DESTROYS.class, source, harm, remedy: "unforced" };
  }
  if ((verb !== "rm" && verb !== "mv") || !owner.isMain || call.has("--cached", "-n", "--dry-run")) return null;
  const removed = paths(verb === "mv" ? call.operands.slice(0, -1) : call.operands);
  return removed.some((path) => path && isInside(path, join(owner.top, MARKER)))
    ? markerRemoval(source, owner.top)
    : null;
}

function currentBranch({ place, owner, checkouts }: PlacedCall): Word {
  return place === null ? { text: "$HEAD", known: false } : checkouts.branchOf(owner);
}
