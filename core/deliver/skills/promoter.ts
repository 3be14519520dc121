// The only way from a model's proposal to a skill on disk.
import { isFixable, messageOf } from "../../base/errors.ts";
import { excerpt } from "../../base/text.ts";
import type { Entry } from "../../host/transcript/entry.ts";
import { type Finding, Findings } from "./content.ts";
import { withSkillsLock } from "./folders.ts";
import type { Intent } from "./intent.ts";
import { writeSkills } from "./apply.ts";
import type { Layers } from "./layers.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import { leaveNote } from "./note.ts";
import { planChange } from "./plan.ts";
import { comparable, indexOfUnnegated } from "../../base/verbatim.ts";

interface Source {
  /** What the model was shown, in which each proposal's evidence must be verbatim. */
  transcript: string | Iterable<Entry>;
  session: string;
  limits?: Limits;
}

/** `ok` when it landed, which is when there are no findings. */
export interface Verdict {
  action: Intent["action"];
  name: string;
  ok: boolean;
  findings: Finding[];
}

const MAX_REASON = 1000;

function summary({ action, name, ok, findings }: Verdict): string {
  const checks = [...new Set(findings.map(({ check }) => check))].join(", ");
  // A rejected name is unchecked model output, and the note goes into the next session's context.
  return `${ok ? "landed" : "rejected"} ${action} ${name.replace(/[^\w.-]/g, "?")}${ok ? "" : ` (${checks})`}`;
}

/**
 * Judges the proposals in order, each against the skills as the earlier ones left them. One lands whole, with the
 * skills that it absorbs and rewrites, or changes nothing. The verdicts are left as a note for the next session.
 */
export function promote(layers: Layers, intents: readonly Intent[], source: Source): Verdict[] {
  const { transcript, session, limits = DEFAULT_LIMITS } = source;
  const evidenceFault = evidenceChecker(transcript);
  const judge = (intent: Intent): Verdict => {
    const found = new Findings();
    const { action, name, reason, evidence } = intent;
    found.expect(reason !== "" && reason.length <= MAX_REASON, "led", "it needs a reason of up to 1,000 characters");
    const fault = found.expect(evidence !== "", "led", "it has no evidence") && evidenceFault(evidence);
    if (fault) found.add("evidence", fault);
    try {
      const plan = planChange(layers, intent, limits, found);
      if (found.all.length === 0) writeSkills(plan, intent, session);
    } catch (error) {
      if (!isFixable(error)) throw error;
      found.add("landing", messageOf(error));
    }
    return { action, name: excerpt(name, 64), ok: found.all.length === 0, findings: found.all };
  };
  const verdicts = withSkillsLock(() => intents.map(judge));
  leaveNote(layers, verdicts.map(summary));
  return verdicts;
}

const MAX_LENGTH = 4000;
const MIN_WORDS = 3;

function textsOf(entry: Entry): string[] {
  if (entry.kind !== "call") return "text" in entry ? [entry.text] : [];
  return [
    JSON.stringify(entry.call.input),
    ...Object.values(entry.call.input).filter((value) => typeof value === "string"),
  ];
}

/**
 * Gives a function that says what is wrong with a quote, or null. Letter case counts, and white space does not.
 * Unlike a mined rule's quote, it may be a tool's output.
 */
export function evidenceChecker(transcript: string | Iterable<Entry>): (quote: string) => string | null {
  const texts = (typeof transcript === "string" ? [transcript] : [...transcript].flatMap(textsOf)).map(comparable);
  return (given) => {
    if (given.length > MAX_LENGTH) return "the evidence is over 4,000 characters";
    const quote = comparable(given);
    const parts = new Intl.Segmenter("en", { granularity: "word" }).segment(quote.replace(/\[redacted[^\]]*\]/gi, ""));
    if ([...parts].filter(({ isWordLike }) => isWordLike).length < MIN_WORDS) return "the evidence is under 3 words";
    const holding = texts.filter((text) => text.includes(quote));
    if (holding.length === 0) return "the evidence is not verbatim in the transcript";
    const isWhole = holding.some((text) => indexOfUnnegated(text, quote) !== -1);
    return isWhole ? null : "the evidence leaves out the negation in front of it";
  };
}
