import { join } from "@std/path";
import { idDigits } from "../base/numbers.ts";
import { redactFully } from "../base/secrets.ts";
import { localStamp } from "../base/time.ts";
import { parseCase } from "../cases/case.ts";
import { type CaseSpec, renderCase } from "../cases/render.ts";
import { writeCase } from "../cases/write.ts";
import { appendRows } from "../rules/ledger/append.ts";
import { type Ledger, readLedger, ruleRow } from "../rules/ledger/ledger.ts";
import { nextCorrectionId } from "../rules/ledger/corrections.ts";
import type { NewRow } from "../rules/ledger/rows.ts";
import type { Rule, RuleFields } from "../rules/ledger/rule.ts";
import { newUid } from "../base/store/jsonl.ts";
import { readSavedLines } from "../base/store/lines.ts";
import { ensurePrivateRoot, type Root, withRootLock } from "../base/store/root.ts";

/** A rule for the private root. By default it is `proposed`, and delivered `always`. */
export interface Proposal
  extends
    Pick<RuleFields, "scope" | "origin">,
    Partial<Pick<RuleFields, "tag" | "delivery" | "status" | "target" | "details">> {
  text: string;
  /** Derive one from the rule's source, and proposing it again changes nothing. */
  uid?: string;
  /** When it came to be, if that was before now. */
  at?: string;
  /** Each has passed `prepareCase`, and is written as `<rule id>-<its name>`. */
  cases?: CaseSpec[];
  /** The user's words behind it, already redacted. Each becomes a correction. */
  corrections?: { text: string; session: string; at: string }[];
}

/** The id of a rule whose line is damaged stays taken: the line can be mended, and its case is on the disk. */
function highestRuleNumber({ root, rules, damage }: Ledger): number {
  const decoder = new TextDecoder();
  const texts = damage.length === 0
    ? rules.map(({ id }) => `"${id}"`)
    : Array.from(readSavedLines(root.ledger), ({ bytes }) => bytes ? decoder.decode(bytes) : "");
  return texts.reduce((highest, text) => Math.max(highest, Number(/"M(\d{4,9})"/.exec(text)?.[1] ?? 0)), 0);
}

function saveCase(root: Root, id: string, spec: CaseSpec): string {
  const name = `${id}-${spec.name}`;
  const files = renderCase({ ...spec, name });
  writeCase({ testCase: parseCase({ name, dir: join(root.evals, name) }, files), files, unproven: [] });
  return name;
}

/**
 * The one way to add rules to the private root, under the ids M0001 and up. Returns a rule for each proposal, in order.
 * For a uid that is already there, that is the rule as it stands, whatever has become of it.
 */
export function proposeRules(proposals: readonly Proposal[]): Rule[] {
  if (proposals.length === 0) return [];
  const root = ensurePrivateRoot();
  return withRootLock(root, () => {
    const ledger = readLedger(root);
    const known = new Map(ledger.rules.map((rule) => [rule.uid, rule]));
    let lastRule = highestRuleNumber(ledger);
    let nextCorrection = BigInt(nextCorrectionId(ledger));
    const rows: NewRow[] = [];

    function add(proposal: Proposal): Rule {
      const { uid = newUid(), at = localStamp(), scope, origin, tag = null, details = {} } = proposal;
      const id = `M${idDigits(++lastRule)}`;
      const cases = (proposal.cases ?? []).map((spec) => saveCase(root, id, spec));
      const corrections = (proposal.corrections ?? []).map((words) => {
        const own = { id: idDigits(nextCorrection++), uid: newUid() };
        rows.push({ kind: "correction", ...own, ...words, tag, source: origin, case: cases[0], rule: id });
        return own.uid;
      });
      const fields = {
        text: redactFully(proposal.text),
        delivery: proposal.delivery ?? "always",
        status: proposal.status ?? "proposed",
        target: proposal.target ?? null,
        incident: proposal.corrections?.[0]?.text ?? null,
        ...{ scope, origin, tag, cases, corrections, details },
      };
      rows.push({ ...ruleRow({ id, uid }, fields), at });
      const rule = { uid, id, at, evals: null, ...fields };
      known.set(uid, rule);
      return rule;
    }

    const rules = proposals.map((proposal) => known.get(proposal.uid ?? "") ?? add(proposal));
    if (rows.length > 0) appendRows(root, rows);
    return rules;
  });
}
