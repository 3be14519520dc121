// Copies a rule, with its uid, its corrections and its cases, from one root into another.
import { Refusal } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { idDigits } from "../../base/numbers.ts";
import { localDate } from "../../base/time.ts";
import { parseCase, readCaseFiles } from "../../cases/case.ts";
import { type CaseFolder, listCases, PROMPT_FILE } from "../../cases/discover.ts";
import { caseDir, checkShareable, writeCase } from "../../cases/write.ts";
import { appendRows } from "../ledger/append.ts";
import { type Correction, type Ledger, readLedger, ruleRow } from "../ledger/ledger.ts";
import { nextCorrectionId } from "../ledger/corrections.ts";
import { promotionRows } from "../ledger/promotion.ts";
import { isActive, requireNotRemoved, requireSound } from "../ledger/rule.ts";
import { displayPath } from "../../base/store/paths.ts";
import { isPrivateFile } from "../../base/store/private.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { cites } from "../files/blocks.ts";
import type { ListedRule } from "../catalog.ts";
import { deferRule } from "./defer.ts";
import { existingCases, ruleText } from "./checks.ts";
import { type Edit, editOf, openRuleFile, saveEdit } from "../files/rule_files.ts";
import { planBlock } from "./integrate.ts";
import { markerSafe } from "../files/markers.ts";
import { isGlobalRoot } from "../files/on_demand.ts";
import { needsBlock } from "../delivery.ts";

export interface CopyRequest {
  into: Root;
  target: string;
  /** Cases that `into` already has, joined by `+`, to cite in place of the rule's own. */
  cases?: string;
  /** False only works out what would be copied. */
  apply: boolean;
}

export interface Copied {
  id: string;
  uid: string;
  /** Null when the ledger alone holds it. */
  target: string | null;
  cases: string[];
  corrections: Correction[];
  edits: Edit[];
}

/** The folders of the cases that a rule cites. */
export function casesOf(rule: ListedRule): CaseFolder[] {
  return listCases(rule.root).filter(({ name }) => rule.cases.some((item) => cites(item, name)));
}

/** The rule's corrections under the ids that they have, or will have, in the other ledger. */
function renumbered(rule: ListedRule, into: Ledger): Correction[] {
  let next = BigInt(nextCorrectionId(into));
  return readLedger(rule.root).corrections.filter(({ uid }) => rule.corrections.includes(uid)).map((correction) =>
    into.corrections.find(({ uid }) => uid === correction.uid) ??
      { ...correction, id: idDigits(next++), case: null, rule: null, promoted: null }
  );
}

function copyCase(from: CaseFolder, dir: string, name: string): void {
  const files = readCaseFiles(from.dir);
  files.set(PROMPT_FILE, files.get(PROMPT_FILE)!.replace(/^name:.*/m, (line) => line.replace(from.name, () => name)));
  writeCase({ testCase: parseCase({ name, dir }, files), files, unproven: [] });
}

function carryOver(source: ListedRule, { into, target, cases: typedCases, apply }: CopyRequest): Copied {
  const ledger = readLedger(into);
  const { uid, origin, tag, details } = source;
  const existing = ledger.rules.find((rule) => rule.uid === uid);
  const corrections = renumbered(source, ledger);
  if (existing?.details.trigger_in) {
    if (isActive(existing)) return { ...existing, corrections, edits: [] };
    throw new Refusal(`${into.dir} has this rule as ${existing.id}, deferred and removed. Restore it there.`);
  }
  // A plain number is kept for the rule of the correction that has it, now or later.
  const numbered = corrections[0] && `R${corrections[0].id}`;
  const isFree = numbered && ledger.rules.every((rule) => rule.id !== numbered);
  const id = existing?.id ?? (isFree ? numbered : `R${sha256(uid).slice(0, 6)}`);
  const prefix = id === numbered ? corrections[0]!.id : id;
  const folders = typedCases === undefined ? casesOf(source) : [];
  const names = folders.map(({ name }) => `${prefix}-${name.replace(/^[^-]*-/, "")}`);
  const cases = typedCases === undefined ? names : existingCases(ledger, typedCases);
  const text = ruleText(source.text ?? "");
  const incident = markerSafe(source.incident ?? details.why ?? `approved from ${source.name}`);
  if (needsBlock(source) && cases.length === 0) {
    throw new Refusal(
      `${source.name} has no case, and a rule in a rule file needs one. Approve it with --draft, which has claude ` +
        "write some, or with --case, which cites one that trimwrit case wrote.",
    );
  }
  const block = needsBlock(source)
    ? planBlock(ledger, target, { id, existing }, { cases, date: localDate(), incident }, text)
    : null;
  const dirs = names.map((name) => caseDir(into, name, block !== null && isPrivateFile(into, block.file.path)));
  folders.forEach(({ dir }, at) => checkShareable(dirs[at]!, readCaseFiles(dir)));
  const edits = block ? [editOf(block.file, block.after)] : [];
  const copied = { id, uid, target: block?.file.name ?? null, cases, corrections, edits };
  if (!apply) return copied;

  const set = {
    id,
    scope: isGlobalRoot(into) ? "global" : "project",
    delivery: block ? "always" : source.delivery,
    status: source.status === "pinned" ? "pinned" : "live",
    origin,
    text,
    target: copied.target,
    evals: displayPath(into.dir, into.evals),
    tag,
    incident,
    cases,
    corrections: source.corrections,
    // A project's id is a path of this machine.
    details: { ...details, project: undefined, project_name: undefined },
  } as const;
  const promotion = { tag, route: "approve", consequence: incident, corrections } as const;
  // The ledger first, which fixes the ids: after a crash the same call finds them by uid, and finishes the job.
  appendRows(into, [
    ...corrections.filter((one) => !ledger.corrections.includes(one))
      .map((one) => ({ kind: "correction", ...one, rule: id, case: names.length > 0 ? prefix : null } as const)),
    ...existing && isActive(existing) ? [] : promotionRows({ id, uid }, promotion),
    ruleRow({ id, uid }, set, block?.old?.text),
  ]);
  folders.forEach((folder, at) => copyCase(folder, dirs[at]!, names[at]!));
  for (const edit of edits) saveEdit(into, edit);
  if (!block || source.delivery !== "on-demand") return copied;
  const moved = deferRule({ ...source, root: into, name: id }, { trigger: details.trigger ?? null, apply });
  const after = openRuleFile(into, target).text;
  return { ...copied, edits: [editOf(block.file, after), ...moved.filter(({ path }) => path !== block.file.path)] };
}

/** Makes the rule live in another root. Everything is checked before the first write, and repeating it is safe. */
export function copyRule(source: ListedRule, request: CopyRequest): Copied {
  requireNotRemoved(source, source.name);
  requireSound(source, source.retrievalFault);
  if (source.delivery === "skill") throw new Refusal(`${source.name} is a skill, and has no block to write.`);
  // Taking the lock creates files, which a refusal or a preview must not do.
  const planned = carryOver(source, { ...request, apply: false });
  return request.apply ? withRootLock(request.into, () => carryOver(source, request)) : planned;
}
