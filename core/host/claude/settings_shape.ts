// What the client accepts in a settings file. It drops a bad hook or permission rule and keeps the rest, but one bad
// value anywhere else makes it skip the whole file. Only the keys that people commonly write are known here.
import * as v from "valibot";
import { isRecord } from "../event.ts";

const flag = v.optional(v.boolean());
const text = v.optional(v.string());
const texts = v.optional(v.array(v.string()));
const rules = v.optional(v.array(v.unknown()));

/** To valibot a list is an object. */
const record = v.custom<Record<string, unknown>>(isRecord, "must be an object");

const anyHandler = { if: text, timeout: v.optional(v.pipe(v.number(), v.gtValue(0))) };

export const HookGroup = v.object({ matcher: v.optional(v.string(), ""), hooks: v.array(v.unknown()) });
export const HookHandler = v.variant("type", [
  v.object({ type: v.literal("command"), command: v.string(), args: texts, async: flag, ...anyHandler }),
  v.object({ type: v.picklist(["prompt", "agent"]), prompt: v.string(), ...anyHandler }),
  v.object({ type: v.literal("http"), url: v.string(), ...anyHandler }),
  v.object({ type: v.literal("mcp_tool"), ...anyHandler }),
]);

/** A hook on these may be what makes the permissions beside it safe, so the client never drops it alone. */
const GUARDING_EVENTS = ["PreToolUse", "PermissionRequest"];

const MODES = ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];

function each<S>(keys: string, schema: S): Record<string, S> {
  return Object.fromEntries(keys.split(" ").map((key) => [key, schema]));
}

const guards = v.nullish(v.array(v.object({ matcher: text, hooks: v.array(HookHandler) })));
const misplaced = v.optional(v.custom((value) => !Array.isArray(value) || value.length === 0, 'belongs under "hooks"'));

const Shape = v.object({
  ...each("model outputStyle apiKeyHelper language agent plansDirectory", text),
  ...each("includeCoAuthoredBy disableAllHooks enableAllProjectMcpServers alwaysThinkingEnabled", flag),
  ...each("autoMemoryEnabled respectGitignore spinnerTipsEnabled", flag),
  ...each("enabledMcpjsonServers disabledMcpjsonServers claudeMdExcludes companyAnnouncements availableModels", texts),
  ...each("env sandbox", v.optional(record)),
  ...v.entriesFromList(GUARDING_EVENTS, misplaced),
  cleanupPeriodDays: v.optional(v.pipe(v.number(), v.integer("must be a whole number"), v.gtValue(0))),
  enabledPlugins: v.optional(v.pipe(record, v.record(v.string(), v.union([v.boolean(), v.array(v.string())])))),
  statusLine: v.optional(v.object({ type: v.literal("command"), command: v.string() })),
  permissions: v.optional(v.pipe(
    record,
    v.object({
      ...each("allow ask deny", rules),
      additionalDirectories: texts,
      defaultMode: v.optional(v.picklist(MODES)),
      disableBypassPermissionsMode: v.optional(v.literal("disable")),
    }),
  )),
  hooks: v.optional(
    v.lazy((hooks) => isRecord(hooks) ? v.object(v.entriesFromList(GUARDING_EVENTS, guards)) : v.unknown()),
  ),
});

/** A value that the client does not accept. */
export interface Mistake {
  at: (string | number)[];
  /** Names the key and what it takes. It never quotes the value, which may be a secret. */
  problem: string;
}

const IN_WORDS: Record<string, string> = {
  string: "a string",
  number: "a number",
  boolean: "true or false, with no quotes",
  "(boolean | Array)": "true or false, with no quotes",
  Array: "a list",
  Object: "an object",
  ">0": "over 0",
};

function wanted({ input, expected }: v.BaseIssue<unknown>): string {
  if (input === undefined) return "is missing";
  return `must be ${IN_WORDS[expected!] ?? expected!.replace(/[()]/g, "").replaceAll(" | ", " or ")}`;
}

/** Parses one part of the settings, with complaints in the words of a `Mistake`. */
export function checkShape<S extends v.GenericSchema>(
  schema: S,
  value: unknown,
): { output: v.InferOutput<S> | null; mistakes: Mistake[] } {
  const { success, output, issues = [] } = v.safeParse(schema, value, { message: wanted });
  const mistakes = issues.map((issue) => ({
    at: issue.path?.map(({ key }) => key as string | number) ?? [],
    problem: `${v.getDotPath(issue) ?? "it"} ${issue.message}`,
  }));
  return { output: success ? output : null, mistakes };
}

/** The values for which the client skips all of a user's or a project's settings file. */
export function fatalMistakes(values: Record<string, unknown>): Mistake[] {
  return checkShape(Shape, values).mistakes;
}
