// The checks of a name against a host's lists.
import { wordSet } from "../../base/prose/words.ts";
import type { Names } from "../host.ts";

/**
 * `fieldsByTool` and `commands` hold words with spaces between them. A guard serves every host, so a tool that this one
 * lacks is no mistake.
 */
export function namesOf(fieldsByTool: Record<string, string>, commands: string): Names {
  const builtIn = wordSet(commands);
  return {
    isBuiltInCommand: (name) => builtIn.has(name.toLowerCase()),
    whyNoCallHas(tool, field): string | null {
      if (field === "" || !Object.hasOwn(fieldsByTool, tool)) return null;
      const fields = fieldsByTool[tool]!.split(" ");
      return fields.includes(field) ? null : `${tool} has no field ${field}. It has ${fields.join(", ")}.`;
    },
  };
}
