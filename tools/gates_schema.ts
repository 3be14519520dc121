// The JSON Schema of trimwrit-gates.json, from the gates' settings.
import { settingsOf, TRACE } from "../gates/kit/config.ts";
import type { Setting } from "../gates/kit/settings.ts";
import { GATES } from "../gates/registry.ts";

export const GATES_SCHEMA = "docs/reference/trimwrit-gates.schema.json";

const listOf = (items: object): object => ({ type: "array", items });
const TEXTS = listOf({ type: "string" });
const PATTERNS = listOf({ type: "string", pattern: "\\S" });

const TYPES: Record<Setting["type"], object> = {
  "flag": { type: "boolean" },
  "integer": { type: "integer" },
  "text": { type: "string" },
  "texts": TEXTS,
  "integers": listOf({ type: "integer" }),
  "patterns": PATTERNS,
  "verbose patterns": PATTERNS,
  "pattern map": { type: "object", additionalProperties: PATTERNS },
  "argv": TEXTS,
  "argvs": listOf(TEXTS),
  "records": listOf({ type: "object" }),
};

function settingSchema({ type, help, guarded, limits, default: fallback }: Setting): object {
  const description = `${help}.${guarded ? " In a project's file it needs trimwrit trust." : ""}`;
  return { description, ...TYPES[type], ...limits, default: fallback };
}

/** In draft 7, which editors know best. */
export function gatesSchema(): object {
  const sections = [...GATES, { ...TRACE, summary: "The records of the gates' own health" }].map((section) => {
    const settings = settingsOf(section.name === TRACE.name ? TRACE : section);
    const properties = Object.fromEntries(Object.entries(settings).map(([key, one]) => [key, settingSchema(one)]));
    return [section.name, {
      description: `${section.summary}.`,
      type: "object",
      additionalProperties: false,
      properties,
    }];
  });
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    $comment: "Written by `deno task docs` from the gates' settings. Edit those.",
    title: "trimwrit-gates.json",
    type: "object",
    allowComments: true,
    allowTrailingCommas: true,
    additionalProperties: false,
    properties: { $schema: { type: "string" }, ...Object.fromEntries(sections) },
  };
}
