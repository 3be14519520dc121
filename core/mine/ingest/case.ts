import { asRefusal, Refusal } from "../../base/errors.ts";
import { hideSecrets } from "../../base/secrets.ts";
import { excerpt, oneLine, slug } from "../../base/text.ts";
import { validate } from "../../base/validate.ts";
import type { CaseSpec } from "../../cases/render.ts";
import { prepareCase } from "../../cases/write.ts";
import { DRAFT_SECONDS } from "../../cases/draft/draft.ts";
import { gradersOf, patternFault } from "../../cases/draft/graders.ts";
import { leakOf } from "../../cases/draft/leak.ts";
import { DraftSchema } from "../../cases/draft/schema.ts";
import { privateRoot } from "../../base/store/root.ts";
import type { Candidate } from "./candidate.ts";

/** A candidate's case has the keys of a drafted one. */
export const MinedCase = DraftSchema.entries.cases.wrapped.item;

export type CheckedCase = { spec: CaseSpec; fault: null } | { spec: null; fault: string };

async function proven(candidate: Candidate, signal: AbortSignal): Promise<CaseSpec> {
  if (!candidate.case) throw new Refusal("it has no case");
  const drafted = validate(MinedCase, candidate.case, "its case");
  if (Object.values(drafted).some((text) => hideSecrets(text) !== text)) throw new Refusal("its case holds a secret");
  if (!drafted.good.trim() || !drafted.bad.trim() || drafted.good === drafted.bad) {
    throw new Refusal("its case needs a good answer and a different, bad one");
  }
  const leak = leakOf(drafted, candidate.rule);
  if (leak !== null) throw new Refusal(`its case leaks the rule: ${leak}`);
  const spec: CaseSpec = {
    name: slug(candidate.rule, 5).slice(0, 60) || "case",
    prompt: drafted.prompt,
    graders: gradersOf(drafted),
    description: excerpt(candidate.rule, 200),
    origin: "Drafted by a model for a mined rule.",
    tags: candidate.tag ? [candidate.tag] : [],
    timeoutSeconds: DRAFT_SECONDS,
  };
  const { testCase } = await prepareCase(privateRoot(), spec, { strict: true, signal });
  const fault = await patternFault([testCase], signal);
  if (fault !== null) throw new Refusal(fault.replace(/^prompt 1/, "its case"));
  return spec;
}

/** Holds a candidate's case to the checks of a drafted one. Writes nothing. */
export async function checkCase(candidate: Candidate, signal: AbortSignal): Promise<CheckedCase> {
  const spec = await proven(candidate, signal).catch(asRefusal);
  if (!(spec instanceof Refusal)) return { spec, fault: null };
  return { spec: null, fault: oneLine(spec.message.replace(/^.*\n/, "its case fails its check: ")) };
}
