import { didYouMean } from "../../../base/nearest.ts";
import { isRecord } from "../../event.ts";
import { checkShape, HookGroup, HookHandler } from "../settings_shape.ts";
import type { JsonPath } from "../../../base/install/json_text.ts";
import { mistypedTool } from "../names.ts";
import { commandFault, type Machine } from "./hook_command.ts";
import { handlerHazard, timeoutKeyFault } from "./hook_hazards.ts";
import type { SettingsFile } from "./settings.ts";
import type { Fault, HostFinding } from "../../harness/faults.ts";
import { attempt } from "../../../base/errors.ts";

const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"];
const EVENTS = [
  ...TOOL_EVENTS,
  ...("SessionStart InstructionsLoaded UserPromptSubmit UserPromptExpansion PostToolBatch MessageDisplay Stop " +
    "StopFailure Interrupt SubagentStart SubagentStop PreCompact PostCompact SessionEnd Notification Setup " +
    "TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove " +
    "CwdChanged FileChanged DirectoryAdded PreModelSwitch PostModelSwitch PreSkillShellCommand").split(" "),
];
const NEVER_ABOUT_A_TOOL = ["SessionStart", "SessionEnd", "UserPromptSubmit", "Stop", "SubagentStop", "PreCompact"];

/** What a matcher is compared with, for the events that have a closed list. */
const SOURCES: Record<string, string[]> = {
  SessionStart: ["startup", "resume", "clear", "compact", "fork"],
  PreCompact: ["manual", "auto"],
  PostCompact: ["manual", "auto"],
};

function malformed(problem: string): Fault {
  return {
    message: `The client skips this hook (${problem}).`,
    remedy: 'Write it as "Event": [{"hooks": [{"type": "command", "command": "..."}]}].',
  };
}

function wordFault(event: string, word: string, words: ReadonlySet<string>): Fault | null {
  const sources = SOURCES[event];
  if (sources?.includes(word) === false) {
    return { message: `The matcher ${word} never fits ${event}.`, remedy: `Use one of ${sources.join(", ")}.` };
  }
  if (sources) return null;
  const meant = /^mcp__[^_]+$/.test(word) ? `${word}__.*` : mistypedTool(word);
  // `Bash|bash` loses nothing by its second half.
  if (meant === null || words.has(meant)) return null;
  return { message: `The matcher ${word} fits no tool: a name must be exact.`, remedy: `Write ${meant}.` };
}

function matcherFault(event: string, matcher: string): Fault | null {
  if (matcher === "*" || !(TOOL_EVENTS.includes(event) || event in SOURCES)) return null;
  if (/^[\w|, -]*$/.test(matcher)) {
    const words = new Set(matcher.split(/[|,]/).map((word) => word.trim()).filter(Boolean));
    return [...words].map((word) => wordFault(event, word, words)).find(Boolean) ?? null;
  }
  const pattern = attempt(() => new RegExp(matcher)) ?? null;
  const tool = /^(Bash|Read|Edit|Write)(?=[(:])(?=.*[ /:.*])[^|]*$/.exec(matcher.slice(0, 200))?.[1];
  if (tool && !pattern?.test(tool)) {
    return {
      message: `The matcher ${matcher} never fits: a matcher sees only the name of the tool.`,
      remedy: `Match ${tool}, and move the pattern to the handler's "if".`,
    };
  }
  if (pattern) return null;
  return { message: `The matcher ${matcher} is not a valid regular expression.`, remedy: "Write it as Edit|Write." };
}

function handlerFault(event: string, entry: unknown, machine: Machine): Fault | null {
  const { output: handler, mistakes } = checkShape(HookHandler, entry);
  if (!handler) return malformed(mistakes[0]!.problem);
  if (handler.if && NEVER_ABOUT_A_TOOL.includes(event)) {
    return { message: `"if" tests a tool call and ${event} has none, so the hook never runs.`, remedy: 'Delete "if".' };
  }
  return handler.type === "command" ? commandFault(handler.command, handler.args, machine) : null;
}

/** Hooks whose event, shape, matcher or command keeps them from ever running, and those that run and go wrong. */
function faultsIn(file: SettingsFile, machine: Machine, variables: ReadonlySet<string>): HostFinding[] {
  const report = (at: JsonPath, fault: Fault | null, kind: HostFinding["kind"] = "dead-hook"): HostFinding[] =>
    fault ? [file.finding(["hooks", ...at], kind, fault)] : [];
  if (!isRecord(file.hooks)) return report([], malformed("hooks must be an object"));
  return Object.entries(file.hooks).flatMap(([event, groups]) => {
    if (!EVENTS.includes(event)) {
      const remedy = `Name an event of the client, or delete its hooks.${didYouMean(event, EVENTS)}`;
      return report([event], { message: `There is no event ${event}.`, remedy });
    }
    if (!Array.isArray(groups)) return report([event], malformed("an event takes a list"));
    return groups.flatMap((entry, at) => {
      const { output: group, mistakes } = checkShape(HookGroup, entry);
      if (!group) return report([event, at], malformed(mistakes[0]!.problem));
      return [
        ...report([event, at, "matcher"], matcherFault(event, group.matcher)),
        ...report([event, at], timeoutKeyFault(entry, "group"), "broken-hook"),
        ...group.hooks.flatMap((handler, n) => {
          const dead = handlerFault(event, handler, machine);
          if (dead) return report([event, at, "hooks", n], dead);
          return report([event, at, "hooks", n], handlerHazard(event, handler, machine.dir, variables), "broken-hook");
        }),
      ];
    });
  });
}

export function faultyHooks(settings: readonly SettingsFile[], dir: string, ci: boolean): HostFinding[] {
  const searchPath = ci ? null : Deno.env.get("PATH") ?? null;
  const variables = new Set(settings.flatMap(({ env }) => Object.keys(env)));
  return settings.flatMap((file) => faultsIn(file, { dir, searchPath }, variables));
}
