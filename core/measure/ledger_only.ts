// Rules that the ledger alone holds, and that reach the model through the `context` gate. To be measured as the blocks
// of a file are, they are set out as a ledger of their own, with one line for each.
import { listCases } from "../cases/discover.ts";
import { type Ledger, ruleRow } from "../rules/ledger/ledger.ts";
import type { RowOf } from "../rules/ledger/rows.ts";
import { isActive, type Rule } from "../rules/ledger/rule.ts";
import { type Block, fileLines } from "../rules/files/blocks.ts";
import type { Placed, RuleFile } from "../rules/files/rule_files.ts";
import { displayPath } from "../base/store/paths.ts";
import type { Root } from "../base/store/root.ts";
import { cueDetails, currentCues } from "../rules/cues.ts";
import { isLedgerOnly } from "../rules/delivery.ts";

/** Without its cases, status and history, none of which changes what the model gets. */
function lineOf(rule: Rule): string {
  const { text, scope, delivery, origin, tag, details } = rule;
  const row = ruleRow(rule, { text, scope, delivery, origin, tag, details, status: "live" });
  return `${JSON.stringify({ ...row, uid: rule.uid })}\n`;
}

/** The cases by the rule that they are named after, as `ID` or `ID-anything`. The longest id that fits has the case. */
function namedCases(root: Root, rules: readonly Rule[]): Map<string | undefined, string[]> {
  const ids = new Set(rules.map(({ id }) => id));
  return Map.groupBy(
    listCases(root).map(({ name }) => name),
    (name) => name.split("-").map((_, at, parts) => parts.slice(0, at + 1).join("-")).findLast((id) => ids.has(id)),
  );
}

/** The ledger-only rules that have a case. Their file has the others too, since those compete for a place in the ranking. */
export function placeLedgerOnly({ root, rules }: Ledger): Placed[] {
  const ledgerOnly = rules.filter((rule) => isActive(rule) && isLedgerOnly(rule));
  if (ledgerOnly.length === 0) return [];
  const named = namedCases(root, rules);
  const blocks = ledgerOnly.map(({ id, cases, text, details: { when } }, at): Block => ({
    cases: [...new Set([...cases, ...named.get(id) ?? []])],
    ...{ rule: id, date: null, incident: null, line: at + 1, end: at + 1 },
    text: when ? `${when} ${text}` : text!,
  }));
  const name = displayPath(root.dir, root.ledger);
  const file: RuleFile = { path: root.ledger, name, text: ledgerOnly.map(lineOf).join(""), blocks };
  return ledgerOnly.map((rule, at) => ({ file, block: blocks[at]!, rule })).filter(({ block }) =>
    block.cases.length > 0
  );
}

/** The file with other words in these rules. Their own stay searchable, so that the same prompts bring them. */
export function rewordLedgerOnly(file: RuleFile, blocks: readonly Block[], text: string): string {
  const { lines } = fileLines(file.text);
  for (const { line } of blocks) {
    const row: RowOf<"rule"> = JSON.parse(lines[line - 1]!);
    const own = row.set.details ?? {};
    const cues = cueDetails(currentCues(own, row.set.text ?? ""), text, own);
    const details = { ...own, ...cues, why: `${own.why ?? ""} ${row.set.text}` };
    lines[line - 1] = `${JSON.stringify({ ...row, set: { ...row.set, text, details } })}\n`;
  }
  return lines.join("");
}
