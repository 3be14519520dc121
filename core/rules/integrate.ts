import { basename } from "@std/path";
import { Refusal } from "../base/errors.ts";
import { oneLine } from "../base/text.ts";
import { appendRows } from "./ledger/append.ts";
import { amendRow, type Correction, findCorrection, type Ledger, readLedger, ruleRow } from "./ledger/ledger.ts";
import type { Route } from "./ledger/pending.ts";
import { checkRoute, type Promotion, promotionRows } from "./ledger/promotion.ts";
import { isActive, type Rule, type RuleFields } from "./ledger/rule.ts";
import { refuseSecrets, withoutSecrets } from "../base/store/committed.ts";
import { checkWritable, writeAtomic } from "../base/store/files.ts";
import { newUid } from "../base/store/jsonl.ts";
import { displayPath, realPath, userPath } from "../base/store/paths.ts";
import { type Root, withRootLock } from "../base/store/root.ts";
import { requireAgentsStays } from "./agents_file.ts";
import { type Block, blockSource, findBlocks } from "./blocks.ts";
import { detailsOf } from "./details.ts";
import { checkDate, checkTargetType, citedCases, ruleText } from "./draft.ts";
import { editOf } from "./edit.ts";
import { blockToReplace, identify, type Identity } from "./identity.ts";
import { appendBlock, replaceBlock } from "./insert.ts";
import { formatBlock, type Marker, markerSafe } from "./markers.ts";
import { requireMayGo } from "./may_go.ts";
import { onDemandPath } from "./on_demand.ts";
import { isGlobalFile } from "./ownership.ts";
import { openRuleFile, readRuleFiles, type RuleFile } from "./rule_files.ts";

export interface Request {
  /** A correction's short id or uid. */
  correction: string;
  text: string;
  target: string;
  route: Route;
  date: string;
  /** Joined by `+`. Default: those of the block that is reworded, else the correction's case. */
  cases?: string;
  ruleId?: string;
  incident?: string;
}

export interface Integrated {
  id: string;
  uid: string;
  target: string;
  cases: string[];
  replaced: boolean;
  /** Whether a secret was taken out of the incident. */
  redacted: boolean;
  /** Null when the rule was already live. */
  route: Promotion["route"] | null;
  /** The file that held the rule until now, when that is another one and its copy is still there. */
  leftIn: string | null;
  /** The change to the file, when it replaced words that trimwrit has no record of writing. */
  overwrote: { name: string; before: string; after: string } | null;
}

function writeBlock(file: RuleFile, old: Block | undefined, source: string, id: string, text: string): string {
  const after = old ? replaceBlock(file.text, old, source) : appendBlock(file.text, source);
  const blocks = findBlocks(file.path, after);
  const written = old ? blocks.find(({ line }) => line === old.line) : blocks[file.blocks.length];
  if (written?.rule === id && written.text === text) return after;
  throw new Refusal(`${file.name} has a code fence that never ends, and the rule would be inside it. Close it first.`);
}

/** The target as it would be with this block, in place of the rule's `old` one. Refuses what could not be written. */
export function planBlock(
  ledger: Ledger,
  target: string,
  identity: Identity,
  marker: Omit<Marker, "rule">,
  text: string,
): { file: RuleFile; old: Block | undefined; after: string } {
  const file = openRuleFile(ledger.root, target);
  for (const path of [file.path, realPath(file.path)]) checkTargetType(path);
  checkWritable(file.path);
  const old = blockToReplace(ledger, file, identity);
  if (old) requireMayGo(ledger, { file, line: old.line, end: old.endLine, ground: "named", action: "replace" });
  refuseSecrets(file.path, text, "the rule");
  const incident = marker.incident && withoutSecrets(file.path, marker.incident);
  const source = formatBlock(file.path, { ...marker, incident, rule: identity.id }, text);
  const after = writeBlock(file, old, source, identity.id, text);
  requireAgentsStays(ledger.root, editOf(file, after));
  return { file, old, after };
}

/** The rule that the request is about, and where its block goes: a deferred rule stays in its own file. */
export function destinationOf(
  ledger: Ledger,
  correction: Correction,
  request: Request,
): { identity: Identity; deferred: boolean; target: string } {
  const identity = identify(ledger, correction, request.ruleId);
  const deferred = identity.existing !== undefined && detailsOf(identity.existing).trigger_in !== null;
  return { identity, deferred, target: deferred ? onDemandPath(ledger.root, identity.id) : request.target };
}

function copyLeftBehind(root: Root, rule: Rule | undefined, file: RuleFile): string | null {
  if (!rule?.target || realPath(userPath(root.dir, rule.target)) === realPath(file.path)) return null;
  return readRuleFiles(root, [rule.target])[0]?.blocks.some((block) => block.rule === rule.id) ? rule.target : null;
}

/** Moves a rule's corrections over to its new id, which a 0.x reader needs to see promoted. */
function renumbering(ledger: Ledger, rule: Rule): Promotion {
  const corrections = ledger.corrections.filter(({ uid }) => rule.corrections.includes(uid));
  return { tag: rule.tag, route: "renumber", consequence: rule.incident, corrections };
}

function caseOf(correction: Correction, name: string): string {
  if (correction.case) return correction.case;
  throw new Refusal(`correction ${name} has no case, and a rule needs one. Run trimwrit case ${name}, or pass --case.`);
}

function integrateLocked(root: Root, request: Request): Integrated | { unearned: string } {
  const ledger = readLedger(root);
  const correction = findCorrection(ledger, request.correction);
  const { identity, deferred, target } = destinationOf(ledger, correction, request);
  const { id, existing } = identity;
  // New words are no reason to drop a case, which may be the one that keeps the rule from being pruned.
  const reworded = correction.rule === id ? blockToReplace(ledger, openRuleFile(root, target), identity) : undefined;
  const cases = citedCases(
    ledger,
    request.cases ?? reworded?.cases.join("+") ?? caseOf(correction, request.correction),
  );
  const text = ruleText(request.text);
  checkDate(request.date);
  const typedIncident = oneLine(request.incident ?? "") || null;
  const told = markerSafe(typedIncident ?? reworded?.incident ?? correction.consequence ?? correction.text);
  const incident = withoutSecrets(root.ledger, told);

  if (existing && deferred && (existing.id !== id || !isActive(existing))) {
    const first = isActive(existing) ? `defer ${existing.uid} --promote` : `restore ${id}`;
    throw new Refusal(`${existing.id} was deferred. Run trimwrit rule ${first} first.`);
  }
  const { file, old, after } = planBlock(ledger, target, identity, { cases, date: request.date, incident }, text);

  const earned = existing && isActive(existing) ? null : checkRoute(ledger, correction, request.route, typedIncident);
  if (earned && "unearned" in earned) return earned;
  const promotion = earned ?? (existing && existing.id !== id ? renumbering(ledger, existing) : null);

  const rule = { id, uid: existing?.uid ?? newUid() };
  const behind = [correction, ...promotion?.corrections ?? []].map(({ uid }) => uid);
  const fields: Partial<RuleFields> = {
    ...existing?.id === id ? {} : { id },
    text,
    scope: isGlobalFile(file.path) ? "global" : "project",
    delivery: deferred ? "on-demand" : basename(file.path) === "SKILL.md" ? "skill" : "always",
    origin: existing?.origin ?? "integrated",
    cases,
    target: file.name,
    evals: displayPath(root.dir, root.evals),
    tag: existing?.tag ?? correction.tag,
    incident,
    corrections: [...new Set([...existing?.corrections ?? [], ...behind])],
  };
  const leftIn = copyLeftBehind(root, existing, file);
  // The ledger first: it keeps the words that are overwritten, and after a crash the same command finishes the job.
  appendRows(root, [
    ruleRow(rule, fields, old && blockSource(file.text, old)),
    ...promotion ? promotionRows(rule, promotion) : [],
    amendRow(correction, "rule", id),
  ]);
  writeAtomic(file.path, after);
  const unrecorded = old !== undefined && old.text !== existing?.text && old.text !== text;
  const overwrote = unrecorded ? { name: file.name, before: file.text, after } : null;
  const route = earned?.route ?? null;
  return {
    ...rule,
    target: file.name,
    cases,
    replaced: old !== undefined,
    route,
    leftIn,
    overwrote,
    redacted: incident !== told,
  };
}

/**
 * Writes a rule into its file, or rewrites it there. Everything is checked first: on a refusal, or when the route has
 * not been earned, neither the file nor the ledger changes.
 */
export function integrate(root: Root, request: Request): Integrated | { unearned: string } {
  return withRootLock(root, () => integrateLocked(root, request));
}
