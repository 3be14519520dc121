import { excerpt } from "../../core/base/text.ts";
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { ownSentences } from "../../core/base/prose/sentences.ts";
import { answerCheck } from "../kit/answer_check.ts";
import type { GateContext } from "../kit/gate.ts";
import { announcedRule } from "./announcement.ts";
import type { Config } from "./gate.ts";

const TAIL = 1600;

async function faultIn(answer: string, { config, projectDir }: GateContext<Config>): Promise<string | null> {
  const extra = await compilePatterns(config.phrase_patterns_extra, { verbose: true });
  const rule = announcedRule(ownSentences(answer, TAIL), [...config.vendor_names, ...config.vendor_names_extra], extra);
  if (rule === undefined) return null;
  const { namesEnforcer } = await import("./enforcer.ts");
  if (await namesEnforcer(answer, config.enforcer_path_prefixes, projectDir)) return null;
  return `Your answer announces a standing rule and names nothing that enforces it: "${excerpt(rule, 200)}" ` +
    "A promise or a note will not hold in the next session. Write the hook, script or test that enforces it and give " +
    `its path (under ${config.enforcer_path_prefixes.join(", ")}), name the installed hook or plugin that does, or ` +
    "leave the rule out and report only what you did.";
}

export default answerCheck({ class: "rule_no_door", door: "stop_rule_gate", skipsJson: true }, faultIn);
