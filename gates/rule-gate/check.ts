import { excerpt } from "../../core/base/text.ts";
import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { cleanProse, isJsonDocument } from "../../core/base/prose/clean.ts";
import { tailOf } from "../../core/base/prose/sentences.ts";
import type { Check } from "../kit/gate.ts";
import { announcedRule } from "./announcement.ts";
import type { Config } from "./gate.ts";

const TAIL = 1600;

const check: Check<Config> = async (_event, { config, message, projectDir }) => {
  const text = await message();
  if (isJsonDocument(text)) return {};
  const extra = await compilePatterns(config.phrase_patterns_extra, { verbose: true });
  const vendors = [...config.vendor_names, ...config.vendor_names_extra];
  const rule = announcedRule(tailOf(cleanProse(text), TAIL), vendors, extra);
  if (rule === null) return {};
  const { namesEnforcer } = await import("./enforcer.ts");
  if (await namesEnforcer(text, config.enforcer_path_prefixes, projectDir)) return {};

  const reason = `Your answer announces a standing rule and names nothing that enforces it: "${excerpt(rule, 200)}" ` +
    "A promise or a note will not hold in the next session. Write the hook, script or test that enforces it and give " +
    `its path (under ${config.enforcer_path_prefixes.join(", ")}), name the installed hook or plugin that does, or ` +
    `leave the rule out and report only what you did. Then give the whole answer again. ${config.reason_suffix}`;
  return { refuse: { reason: reason.trimEnd(), class: "rule_no_door", door: "stop_rule_gate" } };
};

export default check;
