import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { answerCheck } from "../kit/answer_check.ts";
import type { GateContext } from "../kit/gate.ts";
import { bareIds, unknownTo } from "./ids.ts";
import type { Config } from "./gate.ts";

const SHOWN = 5;

/** Anchors a pattern at both ends, after any leading flags. */
function wholeToken(pattern: string): string {
  const flags = /^\(\?[a-z]+\)/.exec(pattern)?.[0] ?? "";
  return `${flags}^(?:${pattern.slice(flags.length)})$`;
}

async function faultIn(answer: string, { config, turn }: GateContext<Config>): Promise<string | null> {
  const bare = bareIds(answer, await compilePatterns(config.id_patterns_extra.map(wholeToken)));
  const ids = bare.length === 0 ? bare : unknownTo((await turn()).prompts, bare, answer);
  if (ids.length === 0) return null;
  const more = ids.length > SHOWN ? ` and ${ids.length - SHOWN} more` : "";
  return `Your answer gives ids that tell the reader nothing: ${ids.slice(0, SHOWN).join(", ")}${more}. ` +
    `Say what each stands for beside it, as in "the login fix (${ids[0]})", or drop the id.`;
}

export default answerCheck({ class: "internal_id_bare", door: "bare_id_gate", skipsJson: true }, faultIn);
