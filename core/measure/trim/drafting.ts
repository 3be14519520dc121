import { sha256 } from "../../base/hash.ts";
import { writeCase } from "../../cases/write.ts";
import { draftCases } from "../../cases/draft/draft.ts";
import { isOverruled, safetyWords } from "../../rules/remove/safety.ts";
import type { Runner } from "../runner.ts";
import { isPrivateFile } from "../../base/store/private.ts";
import { withRootLock } from "../../base/store/root.ts";
import { adoptUnit } from "../../rules/units/adopt.ts";
import { wordsHash } from "../../rules/units/fingerprint.ts";
import type { Unit } from "../../rules/units/units.ts";
import { type DraftNote } from "../../rules/ledger/details.ts";

/** Spends one call on cases for the unit, and stores them or the reason why there are none. Says what came of it. */
export async function draftUnit(runner: Runner, unit: Unit, model: string): Promise<string> {
  const { root, spender, signal } = runner.options;
  const { id, text, headings, file } = unit;
  const request = {
    root,
    group: id,
    kind: "rule",
    text,
    headings,
    context: file.text,
    private: isPrivateFile(root, file.path),
    isSafety: safetyWords(unit) !== null,
    notSafety: isOverruled(unit),
  } as const;
  const drafted = await spender.spend("a draft", (calls) => draftCases(request, calls, model, signal));
  if (!drafted) return "not drafted: the spending has ended";
  const { outcome } = drafted;
  runner.count(outcome.kind === "failed" ? outcome.failure : null);
  if (outcome.kind === "cases") {
    withRootLock(root, () => {
      for (const prepared of outcome.cases) writeCase(prepared);
      adoptUnit(root, unit, { cases: [id], details: { drafted_for: wordsHash(text) } });
    });
    return `drafted ${outcome.cases.length} cases`;
  }
  const { kind, reason } = outcome.kind === "failed" ? { kind: "rejected" as const, ...outcome.failure } : outcome;
  const draft: DraftNote = { kind, reason, sha256: sha256(text) };
  if (!runner.outage) {
    adoptUnit(root, unit, {
      details: { draft: { ...draft, ...outcome.kind === "tools" && { tools: outcome.tools } } },
    });
  }
  return `${kind === "rejected" ? "skipped" : kind === "tools" ? "needs the repository" : kind}: ${reason}`;
}
