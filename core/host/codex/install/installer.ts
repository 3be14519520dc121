// Our hooks in Codex's hooks.json. One for an event is the same whatever its gates are, so that it stays trusted.
import { join } from "@std/path";
import { attempt } from "../../../base/errors.ts";
import { projectOf } from "../../../base/git/project.ts";
import { readExact, readText } from "../../../base/store/files.ts";
import { realPath } from "../../../base/store/paths.ts";
import { HINT_LINE, hookLine, readHookLine, shellArgv } from "../../install/hook_line.ts";
import { gatesAtEvent, type HookForm, installerOf, settingsTexts } from "../../install/installer.ts";
import { everyHandler, faultIn, type Placed, placedIn } from "../../install/settings_text.ts";
import type { Installer, Settings, Switches } from "../../settings.ts";
import { gatesOf, hooksFile } from "./listed.ts";
import {
  configIn,
  DEFAULT_TIMEOUT_SECONDS,
  HOW_TO_TRUST,
  identityOf,
  isTrusted,
  offSwitch,
  tableAt,
  trustedProjects,
  userConfigFile,
} from "./trust.ts";

export const settingsFile = hooksFile;

/** The client allows no more at the end of a session. */
const SESSION_END_SECONDS = 3;

const FORM: HookForm = {
  perSecond: 1,
  gatesOf: (handler) => readHookLine("codex", handler.command) ? gatesOf(handler) : [],
  // A hook has no matcher and the longest timeout, since either would change with its gates. Each gate has its own.
  groupOf({ event, gates }, portable) {
    const command = hookLine("codex", ["--installed", portable ? "project" : "user"], portable, 1);
    const timeout = event === "SessionEnd" ? SESSION_END_SECONDS : DEFAULT_TIMEOUT_SECONDS;
    return { matcher: undefined, handler: { command, timeout, gates } };
  },
  launcherOf: ({ command }) => readHookLine("codex", command)!.launcher,
};

const shared = installerOf(FORM);
export const { commandsIn, handlersIn } = shared;

/** The client skips a file that starts with this, without a word. */
const BOM = "\ufeff";

function faultOf(text: string, path: string): string | null {
  if (text.startsWith(BOM)) return `${path} starts with a byte order mark, which trimwrit install takes out`;
  const fault = faultIn(text, path, FORM);
  if (fault) return fault;
  const stray = Object.keys(JSON.parse(text.trim() || "{}")).find((key) => key !== "hooks" && key !== "description");
  return stray ? `${path} has the key "${stray}", where only "hooks" and "description" may stand` : null;
}

function oursIn(path: string): Placed[] {
  return attempt(() => placedIn(readText(path) ?? "", path, FORM)) ?? [];
}

export function readSettings(projectDir: string): Settings {
  const files = settingsTexts(hooksFile, projectDir, readExact)
    .map((file) => ({ ...file, fault: faultOf(file.text, file.path) }));
  const configs = [userConfigFile(), join(projectDir, ".codex", "config.toml")]
    .map((path) => ({ path, values: configIn(readText(path) ?? "") ?? {} }));
  const off = configs.find(({ values }) => offSwitch(values));
  const user = configs[0]!.values;
  const folders = [projectDir, projectOf(projectDir).dir].map((dir) => realPath(dir));
  const known = trustedProjects(user).some((dir) => folders.includes(realPath(dir)));
  const loaded = files.filter(({ fault }) => !fault);
  const untrusted = loaded.flatMap(({ scope, path }) => {
    const events = oursIn(path).filter((placed) =>
      (scope === "project" && !known) || ![path, realPath(path)].some((file) => isTrusted(user, file, placed))
    ).map(({ event }) => event);
    const first = scope === "project" && !known ? "Trust the project when codex asks. " : "";
    return events.length > 0 ? [{ path, events, fix: first + HOW_TO_TRUST }] : [];
  });
  const enforcers = (some: typeof files): Settings["running"] => (
    { commands: some.flatMap(({ text, path }) => commandsIn(text, path)), plugins: [] }
  );
  return {
    files: files.map(({ scope, path, fault }) => ({ scope, path, fault })),
    hooksOff: off ? `${offSwitch(off.values)} in ${off.path}` : null,
    configured: enforcers(loaded),
    running: enforcers(off ? [] : loaded.filter(({ path }) => !untrusted.some((one) => one.path === path))),
    keptDays: Infinity,
    untrusted,
  };
}

export const withHooks: Installer["withHooks"] = (text, source, hooks, portable, notes) => {
  if (text.startsWith(BOM)) notes[":start"] = BOM;
  const edited = shared.withHooks(text.replace(/^\ufeff/, ""), source, hooks, portable, notes);
  return hooks.length > 0 ? edited : (notes[":start"] ?? "") + edited;
};

/** What the user's config.toml does for our hooks: it trusts each, and their project. */
function configSwitches(text: string, path: string): Switches {
  const config = configIn(text);
  if (!config) return { on: [], off: [], fault: "It would not be TOML." };
  const projects = trustedProjects(config).filter((dir) => oursIn(hooksFile("project", dir)).length > 0);
  const ours = [hooksFile("user", ""), ...projects.map((dir) => hooksFile("project", dir))]
    .flatMap((file) => oursIn(file).map((placed) => ({ file, placed })));
  const isOff = ({ file, placed }: typeof ours[0]): boolean =>
    tableAt(config, "hooks", "state", identityOf(file, placed).key).enabled === false;
  const named = ({ file, placed }: typeof ours[0]): string => `the hook on ${placed.event} of ${file}`;
  const isUsers = realPath(path) === realPath(userConfigFile());
  return {
    on: isUsers ? ours.filter(({ file, placed }) => isTrusted(config, file, placed)).map(named) : [],
    off: [...offSwitch(config) ? ["every hook"] : [], ...ours.filter(isOff).map(named)],
    trusted: Object.keys(tableAt(config, "hooks", "state")).flatMap((key) => {
      const hash = tableAt(config, "hooks", "state", key).trusted_hash;
      return typeof hash === "string" ? `the hook ${key} (${hash})` : [];
    }),
    fault: null,
  };
}

export function switchesIn(text: string, path: string): Switches {
  if (path.toLowerCase().endsWith(".toml")) return configSwitches(text, path);
  const fault = faultOf(text, path);
  if (fault) return { on: [], off: [], fault: `Codex CLI skips a whole file for this: ${fault}.` };
  const on = placedIn(text, path, FORM).flatMap((placed) => [
    ...gatesAtEvent(placed),
    `the hook on ${placed.event}, which is trusted only as it is (${identityOf(path, placed).hash.slice(7, 15)}) ` +
    `and where it is (group ${placed.path[2]}, place ${placed.path[4]})`,
  ]);
  return { on, off: [], fault: null };
}

export function noteOnMoved(before: string, after: string, path: string): string | null {
  const others = (text: string): string =>
    everyHandler(text, path, FORM).filter(({ gates, handler }) => gates.length === 0 && handler.command !== HINT_LINE)
      .map((placed) => placed.path).join(" ");
  return others(before) === others(after)
    ? null
    : `your other hooks in ${path} have moved up, so Codex CLI skips them for now. ${HOW_TO_TRUST}`;
}

export function argvFor(gates: readonly string[], portable: boolean): string[] {
  return shellArgv(hookLine("codex", gates, portable, 1));
}
