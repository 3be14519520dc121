// The answers of `lint`, `trim` and `prune` in one shape. Nothing is judged here.
import { ruleTokens } from "../../host/rule_tokens.ts";
import type { Review } from "../../measure/prune/review.ts";
import type { FreeStep, Proposal } from "../../measure/trim/free_step.ts";
import { everyChange } from "../../measure/trim/plan.ts";
import type { Placed } from "../../rules/files/rule_files.ts";
import type { Finding, Lines } from "../../rules/lint/finding.ts";

export interface Advice extends Lines {
  file: string;
  /** The first three save tokens. A `finding` has no fix, and `kept` is a rule that `prune` names and leaves. */
  kind: "deletion" | "fix" | "suggestion" | "finding" | "kept";
  /** The id of the rule or the change. */
  id: string | null;
  /** The kind that the command gives it, such as `orphan` or `move`. */
  ground: string;
  why: string;
  /** What is done, or what the owner can do. For a rule that is kept, its measurement. */
  remedy: string;
  text: string;
  /** An estimate of what it saves each time the file loads. */
  tokens: number;
}

/** What `prune` deletes, and what it keeps in spite of a finding. */
export function adviceOnRules({ removals, kept }: Review): Advice[] {
  const about = (
    { file, block: { line, end, text }, rule }: Placed,
  ): Pick<Advice, "file" | "line" | "end" | "id" | "text"> => (
    { file: file.name, line, end, id: rule.id, text }
  );
  const going = removals.map(({ placed, reason, ground }): Advice => ({
    ...about(placed),
    kind: "deletion",
    ground: ground === "orphan" ? ground : "inert",
    why: reason,
    remedy: "Delete it.",
    tokens: ruleTokens(`${placed.block.text}\n`),
  }));
  return going.concat(
    kept.flatMap(({ why, finding: { placed, kind: ground, detail } }): Advice[] =>
      placed ? [{ ...about(placed), kind: "kept", ground, why: `It stays: ${why}.`, remedy: detail, tokens: 0 }] : []
    ),
  );
}

export function adviceOnFinding(finding: Finding & { why?: string | null }): Advice {
  const { kind: ground, file, line, end = line, message: why } = finding;
  const remedy = finding.why ? `Not fixed: ${finding.why}.` : finding.remedy;
  return { kind: "finding", id: null, ground, file, line, end, why, remedy, text: "", tokens: 0 };
}

/** The changes of a proposal, and the findings that it leaves. */
export function adviceOnLines(free: FreeStep, { changes, left }: Proposal): Advice[] {
  const suggested = new Map(free.lint.suggestions.map(({ id, tokens }) => [id, tokens]));
  const outer = new Set<object>(changes);
  return everyChange({ changes }).map((change): Advice => {
    const { id, kind: ground, file, line, end, evidence: why, edit, finding } = change;
    const text = free.linesOf(file).slice(line - 1, end).join("\n");
    const [remedy, tokens] = edit.action === "cut"
      ? edit.leave ? [`Replace it with ${edit.leave}.`, 0] : ["Cut it.", ruleTokens(`${text}\n`)]
      : [edit.action === "move" ? `Move it to ${edit.to}.` : `Replace ${edit.from} with ${edit.to}.`, 0];
    const kind = finding ? "fix" : "suggestion";
    // A cut inside a move is counted with the move.
    const saved = outer.has(change) ? suggested.get(id) ?? tokens : 0;
    return { kind, id, ground, file, line, end, why, remedy, text, tokens: saved };
  }).concat(left.map(adviceOnFinding));
}
