import { excerpt } from "../../core/base/text.ts";
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { cleanProse } from "../../core/base/prose/clean.ts";
import { tailOf } from "../../core/base/prose/sentences.ts";
import { answerCheck } from "../kit/answer_check.ts";
import type { GateContext } from "../kit/gate.ts";
import { handbacksIn } from "./handbacks.ts";
import type { Config } from "./gate.ts";

const TAIL = 1500;
const SHOWN = 4;

const REMEDY = "Do it yourself first, with a placeholder where that is harmless. If only the user can, say why in " +
  "the same paragraph: only they know the answer; an irreversible or external act needs their go; the fact is absent " +
  "from every source that you searched; a human-only check or access that you lack is in the way; or the " +
  "terms forbid automation.";

async function faultIn(answer: string, { config, turn }: GateContext<Config>): Promise<string | null> {
  const extra = await compilePatterns(config.handback_patterns_extra, { verbose: true });
  const candidates = handbacksIn(tailOf(cleanProse(answer), TAIL), config.user_names, extra);
  if (candidates.length === 0) return null;
  const wanted = (await import("./prompt.ts")).wantedIn((await turn()).prompts);
  const found = candidates.filter(({ mayAdvise }) => wanted === "work" || (wanted === "answer" && !mayAdvise));
  if (found.length === 0) return null;
  const quotes = found.slice(0, SHOWN).map(({ sentence }) => `- "${excerpt(sentence, 160)}"`);
  return ["Your answer hands the user work with no reason why only they can do it:", ...quotes, REMEDY].join("\n");
}

export default answerCheck({ class: "handback_no_class", door: "handback_gate", skipsJson: true }, faultIn);
