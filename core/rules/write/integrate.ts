import { basename } from "@std/path";
import { Refusal } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { areCommentsSent } from "../../host/harness/views.ts";
import { appendRows } from "../ledger/append.ts";
import {
  amendRow,
  type Correction,
  findCorrection,
  findRule,
  type Ledger,
  namedAs,
  ruleRow,
  withLedger,
} from "../ledger/ledger.ts";
import { checkRoute, type Promotion, promotionRows, type Route } from "../ledger/promotion.ts";
import { isActive, requireSound, type Rule, type RuleFields } from "../ledger/rule.ts";
import { refuseSecrets, withoutSecrets } from "../../base/store/committed.ts";
import { checkWritable, writeAtomic } from "../../base/store/files.ts";
import { newUid } from "../../base/store/jsonl.ts";
import { displayPath, realPath, userPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { checkDate, checkRuleId, checkTargetType, existingCases, requireAgentsStays, ruleText } from "./checks.ts";
import { appendBlock, type Block, blockSource, findBlocks, recordedBlock, replaceBlock } from "../files/blocks.ts";
import {
  type Edit,
  editOf,
  isBlockOf,
  isGlobalFile,
  liesInRoot,
  openRuleFile,
  readRuleFiles,
  resembles,
  type RuleFile,
  unclosedFence,
} from "../files/rule_files.ts";
import { formatBlock, type Marker, markerSafe } from "../files/markers.ts";
import { requireMayGo } from "../remove/may_go.ts";
import { isGlobalRoot, onDemandPath } from "../files/on_demand.ts";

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
  overwrote: Edit | null;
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
  if (old) requireMayGo(ledger, { file, line: old.line, end: old.end, ground: "named", action: "replace" });
  refuseSecrets(file.path, text, "the rule");
  const incident = marker.incident && withoutSecrets(file.path, marker.incident);
  const date = areCommentsSent(ledger.root.dir, file.path) ? null : marker.date;
  const source = formatBlock(file.path, { ...marker, date, incident, rule: identity.id }, text);
  const after = old ? replaceBlock(file.text, old, source) : appendBlock(file.text, source);
  const blocks = findBlocks(file.path, after);
  const written = old ? blocks.find(({ line }) => line === old.line) : blocks[file.blocks.length];
  if (written?.rule !== identity.id || written.text !== text) throw unclosedFence(file);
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
  if (identity.existing) requireSound(identity.existing);
  const deferred = Boolean(identity.existing?.details.trigger_in);
  return { identity, deferred, target: deferred ? onDemandPath(ledger.root, identity.id) : request.target };
}

function copyLeftBehind(root: Root, rule: Rule | undefined, file: RuleFile): string | null {
  if (!rule?.target || realPath(userPath(root.dir, rule.target)) === realPath(file.path)) return null;
  return readRuleFiles(root, [rule.target])[0]?.blocks.some((block) => block.rule === rule.id) ? rule.target : null;
}

/**
 * Writes a rule into its file, or rewrites it there. Everything is checked first: on a refusal, or when the route has
 * not been earned, neither the file nor the ledger changes.
 */
export function integrate(root: Root, request: Request): Integrated | { unearned: string } {
  return withLedger(root, (ledger) => {
    const correction = findCorrection(ledger, request.correction);
    const { identity, deferred, target } = destinationOf(ledger, correction, request);
    const { id, existing } = identity;
    // New words are no reason to drop a case, which may be the one that keeps the rule from being pruned.
    const reworded = correction.rule === id ? blockToReplace(ledger, openRuleFile(root, target), identity) : undefined;
    const typedCases = request.cases ?? reworded?.cases.join("+") ?? (correction.case || null);
    if (typedCases === null) {
      const name = request.correction;
      throw new Refusal(
        `correction ${name} has no case, and a rule needs one. Run trimwrit case ${name}, or pass --case.`,
      );
    }
    const cases = existingCases(ledger, typedCases);
    const text = ruleText(request.text);
    checkDate(request.date);
    const typedIncident = oneLine(request.incident ?? "") || null;
    const earlier = reworded && (reworded.incident ?? existing?.incident);
    const told = markerSafe(typedIncident ?? earlier ?? correction.consequence ?? correction.text);
    const incident = withoutSecrets(root.ledger, told);

    if (existing && deferred && (existing.id !== id || !isActive(existing))) {
      const first = isActive(existing) ? `defer ${existing.uid} --promote` : `restore ${id}`;
      throw new Refusal(`${existing.id} was deferred. Run trimwrit rule ${first} first.`);
    }
    const { file, old, after } = planBlock(ledger, target, identity, { cases, date: request.date, incident }, text);

    const earned = existing && isActive(existing) ? null : checkRoute(ledger, correction, request.route, typedIncident);
    if (earned && "unearned" in earned) return earned;
    // A live rule that takes a new id takes its corrections along.
    const renamed = !earned && existing?.id !== id
      ? ledger.corrections.filter(({ uid }) => existing?.corrections.includes(uid))
      : [];

    const rule = { id, uid: existing?.uid ?? newUid() };
    const behind = [correction, ...earned?.corrections ?? []].map(({ uid }) => uid);
    const fields: Partial<RuleFields> = {
      ...existing?.id === id ? {} : { id },
      text,
      scope: isGlobalFile(file.path) || isGlobalRoot(root) ? "global" : "project",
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
      ...earned ? promotionRows(rule, earned) : renamed.map((one) => amendRow(one, "promoted", id)),
      amendRow(correction, "rule", id),
    ]);
    writeAtomic(file.path, after);
    const unrecorded = old !== undefined && old.text !== existing?.text && old.text !== text;
    return {
      ...rule,
      target: file.name,
      cases,
      replaced: old !== undefined,
      route: earned?.route ?? null,
      leftIn,
      overwrote: unrecorded ? editOf(file, after) : null,
      redacted: incident !== told,
    };
  });
}

export interface Identity {
  id: string;
  /** The rule that is written again, which has another id when it is being renumbered. */
  existing: Rule | undefined;
}

/** The rule that a correction, and `--rule-id` if it was typed, stand for. A wrong answer overwrites another rule. */
function identify(ledger: Ledger, correction: Correction, typedId: string | undefined): Identity {
  const id = typedId ?? `R${correction.id}`;
  checkRuleId(id);
  const taken = namedAs(ledger.rules, id);
  const own = ledger.rules.filter(({ corrections }) => corrections.includes(correction.uid));
  if (taken.length === 0) {
    // A free id for a rule whose own is shared: the way out of a merge in which two branches took one id.
    const shared = typedId === undefined ? undefined : own.find((rule) => namedAs(ledger.rules, rule.id).length > 1);
    return { id, existing: shared };
  }
  if (typedId !== undefined) {
    const existing = findRule(ledger, id);
    if (existing.origin === "adopted") {
      throw new Refusal(`${id} is a hand-written unit. Edit it in ${existing.target}, or pass another --rule-id.`);
    }
    return { id: existing.id, existing };
  }
  const existing = taken.find((rule) => own.includes(rule) || rule.corrections.length === 0);
  if (existing) return { id, existing };
  throw new Refusal(`${id} is the rule of another correction. Give this one an id of its own with --rule-id ${id}b.`);
}

/** The block that the new one replaces, if any. Refuses when its id is in use by another root's rule. */
function blockToReplace(ledger: Ledger, file: RuleFile, { id, existing }: Identity): Block | undefined {
  const withId = (wanted: string): Block[] => file.blocks.filter(({ rule }) => rule === wanted);
  const blocks = withId(existing?.id ?? id).map((block) => recordedBlock(file, block, existing?.text ?? null));
  const free = existing === undefined || existing.id === id || withId(id).length === 0;
  if (free && existing && namedAs(ledger.rules, existing.id).length > 1) {
    return blocks.find(({ text }) => text === existing.text) ?? blocks.find((block) => resembles(block, existing));
  }
  const own = existing && blocks.find((block) => isBlockOf(ledger.root, file.path, block, existing));
  // In this root, a marker that the ledger does not know is left over from a write that was never recorded.
  const leftOver = existing === undefined && liesInRoot(ledger.root, file.path);
  if (free && (own || leftOver || blocks.length === 0)) return own ?? blocks[0];
  throw new Refusal(`${file.name} already holds an ${id} that is not this rule. Pass another id with --rule-id.`);
}
