// The part of an `Installer` that is the same for every host, given how the host writes one hook.
import type { Handler, Hook, Installer, Scope } from "../settings.ts";
import { HINT_LINE } from "./hook_line.ts";
import { everyHandler, type Placed, placedIn, type Spelling, withGroups } from "./settings_text.ts";

type Fields = Record<string, unknown>;

export interface HookForm extends Spelling {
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
export function fromMatcher(matcher: unknown): string[] {
  if (typeof matcher !== "string" || matcher === "" || matcher === "*") return [];
  return matcher.split("|").map((part) => part.replace(/^\^|\$$/g, "").replaceAll(".*", "*"));
}

/** Gives the hint when a conversation starts. */
const HINT_GROUP = { event: "SessionStart", matcher: "startup", handler: { command: HINT_LINE } };

export function installerOf(form: HookForm): Pick<Installer, "commandsIn" | "handlersIn" | "withHooks"> {
  const isAsync = (handler: Fields): boolean => form.hasAsync === true && handler.async === true;
  const ofKind = (async: boolean): Spelling => (
    { ...form, gatesOf: (handler) => isAsync(handler) === async ? form.gatesOf(handler) : [] }
  );
  const ofHint: Spelling = { ...form, gatesOf: ({ command }) => command === HINT_LINE ? ["hint"] : [] };
  return {
    commandsIn: (text, source) =>
      everyHandler(text ?? "", source, form).filter(({ handler }) => handler.command !== HINT_LINE)
        .map(({ handler, gates }) =>
          gates.length > 0 ? `trimwrit gate ${gates.join(" ")}` : `${handler.command ?? ""}`
        ),
    handlersIn: (text, source) =>
      placedIn(text, source, form).map(({ event, gates, group, handler }): Handler => {
        const timeoutSeconds = Number(handler.timeout) / form.perSecond || 0;
        return { event, gates, only: fromMatcher(group.matcher), timeoutSeconds, launcher: form.launcherOf(handler) };
      }),
    withHooks(text, source, hooks, portable, notes): string {
      const groups = hooks.map((hook) => ({ event: hook.event, ...form.groupOf(hook, portable) }));
      for (const async of [false, true]) {
        text = withGroups(
          text,
          source,
          ofKind(async),
          groups.filter(({ handler }) => isAsync(handler) === async),
          notes,
        );
      }
      return withGroups(text, source, ofHint, portable && hooks.length > 0 ? [HINT_GROUP] : [], notes);
    },
  };
}

/** As `Switches.on` names them. */
export function gatesAtEvent({ event, gates }: Placed): string[] {
  return gates.map((gate) => `${gate} at ${event}`);
}

/** The user's file and the project's, where they exist. In the home folder, the one is not also the other. */
export function settingsTexts(
  settingsFile: Installer["settingsFile"],
  projectDir: string,
  read: (path: string) => string | null,
): { scope: Scope; path: string; text: string }[] {
  return (["user", "project"] as const).flatMap((scope) => {
    const path = settingsFile(scope, projectDir);
    const text = scope === "project" && path === settingsFile("user", projectDir) ? null : read(path);
    return text === null ? [] : [{ scope, path, text }];
  });
}
