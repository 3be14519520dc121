import { compilePatterns } from "../../core/base/linear_pattern.ts";
import { isJsonDocument } from "../../core/base/prose/clean.ts";
import type { Check } from "../kit/gate.ts";
import { bareIds, unknownTo } from "./ids.ts";
import type { Config } from "./gate.ts";

const SHOWN = 5;

/** Anchors a pattern at both ends, after any leading flags. */
function wholeToken(pattern: string): string {
  const flags = /^\(\?[a-z]+\)/.exec(pattern)?.[0] ?? "";
  return `${flags}^(?:${pattern.slice(flags.length)})$`;
}

const check: Check<Config> = async (_event, { config, message, turn }) => {
  const text = await message();
  if (isJsonDocument(text)) return {};
  const bare = bareIds(text, await compilePatterns(config.id_patterns_extra.map(wholeToken)));
  const ids = bare.length === 0 ? bare : unknownTo((await turn()).prompts, bare, text);
  if (ids.length === 0) return {};
  const more = ids.length > SHOWN ? ` and ${ids.length - SHOWN} more` : "";
  const reason = `Your answer gives ids that tell the reader nothing: ${ids.slice(0, SHOWN).join(", ")}${more}. ` +
    `Say what each stands for beside it, as in "the login fix (${ids[0]})", or drop the ` +
    `id. Then give the whole answer again. ${config.reason_suffix}`;
  return { refuse: { reason: reason.trimEnd(), class: "internal_id_bare", door: "bare_id_gate" } };
};

export default check;
