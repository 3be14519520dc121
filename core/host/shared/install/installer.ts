// The part of an `Installer` that is the same for every host, given how the host writes one hook.
import { Refusal } from "../../../base/errors.ts";
import { readExact } from "../../../base/store/files.ts";
import type { Handler, Hook, Installer, Scope, Settings } from "../../settings.ts";
import { HINT_LINE } from "./hook_line.ts";
import { faultIn, type Row, rowsIn, withHandlers } from "./hook_table.ts";

type Fields = Row["handler"];

export interface HookForm {
  /** Set when its settings may hold comments. */
  comments?: true;
  /** The gates that a handler runs, when `install` wrote it. Empty for anyone else's. */
  gatesOf(handler: Fields): string[];
  /** How many of the host's units of time make a second. */
  perSecond: number;
  /** Set when an event can have a second handler of ours, which is not waited for. */
  hasAsync?: true;
  groupOf(hook: Hook, portable: boolean): { matcher: string | undefined; handler: Fields };
  /** The launcher that a handler of ours names, or null when it names no path of one machine. */
  launcherOf(handler: Fields): string | null;
}

/** A matcher for these tools, as a regex. Undefined for all of them. */
export function toPattern(only: readonly string[]): string | undefined {
  return only.map((name) => `^${name.replaceAll("*", ".*")}$`).join("|") || undefined;
}

/** Undoes `toPattern`, and reads a list of plain words too. */
function fromMatcher(matcher: unknown): string[] {
  if (typeof matcher !== "string" || matcher === "" || matcher === "*") return [];
  return matcher.split("|").map((part) => part.replace(/^\^|\$$/g, "").replaceAll(".*", "*"));
}

/** Gives the hint when a conversation starts. */
const HINT_GROUP = { event: "SessionStart", matcher: "startup", handler: { command: HINT_LINE } };

/** Our handlers, in a text that has no fault. */
export function ownRows(text: string, { gatesOf }: HookForm): (Row & { gates: string[] })[] {
  return rowsIn(text).map((row) => ({ ...row, gates: gatesOf(row.handler) })).filter(({ gates }) => gates.length > 0);
}

/** As `Switches.on` names them. */
export function gatesAtEvent({ event, gates }: Pick<Hook, "event" | "gates">): string[] {
  return gates.map((gate) => `${gate} at ${event}`);
}

export function installerOf(form: HookForm): Pick<Installer, "commandsIn" | "handlersIn" | "withHooks"> {
  const checked = (text: string, source: string): string => {
    const fault = faultIn(text, source, form);
    if (fault) throw new Refusal(`${fault}. The file was left as it is: repair it and try again.`);
    return text;
  };
  const isAsync = (handler: Fields): boolean => form.hasAsync === true && handler.async === true;
  const isHint = ({ command }: Fields): boolean => command === HINT_LINE;
  return {
    commandsIn: (text, source) =>
      rowsIn(checked(text ?? "", source)).filter(({ handler }) => !isHint(handler)).map(({ handler }) => {
        const gates = form.gatesOf(handler);
        return gates.length > 0 ? `trimwrit gate ${gates.join(" ")}` : `${handler.command ?? ""}`;
      }),
    handlersIn: (text, source) =>
      ownRows(checked(text, source), form).map(({ event, gates, group, handler }): Handler => {
        const timeoutSeconds = Number(handler.timeout) / form.perSecond || 0;
        return { event, gates, only: fromMatcher(group.matcher), timeoutSeconds, launcher: form.launcherOf(handler) };
      }),
    withHooks(text, source, hooks, portable, notes): string {
      const groups = hooks.map((hook) => ({ event: hook.event, ...form.groupOf(hook, portable) }));
      text = checked(text, source);
      for (const async of [false, true]) {
        const isOurs = (handler: Fields): boolean => isAsync(handler) === async && form.gatesOf(handler).length > 0;
        text = withHandlers(text, isOurs, groups.filter(({ handler }) => isAsync(handler) === async), notes);
      }
      return withHandlers(text, isHint, portable && hooks.length > 0 ? [HINT_GROUP] : [], notes);
    },
  };
}

/**
 * The user's file and the project's, where they exist, and the texts of those with no fault. In the home folder, the
 * one is not also the other.
 */
export function settingsTexts(
  settingsFile: Installer["settingsFile"],
  projectDir: string,
  faultOf: (text: string, path: string) => string | null,
): { files: Settings["files"]; loaded: { scope: Scope; path: string; text: string }[] } {
  const files = (["user", "project"] as const).flatMap((scope) => {
    const path = settingsFile(scope, projectDir);
    const text = scope === "project" && path === settingsFile("user", projectDir) ? null : readExact(path);
    return text === null ? [] : [{ scope, path, text, fault: faultOf(text, path) }];
  });
  return { files: files.map(({ text: _, ...file }) => file), loaded: files.filter(({ fault }) => !fault) };
}
