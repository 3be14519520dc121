// Our hooks in Codex's hooks.json. One for an event is the same whatever its gates are, so that it stays trusted.
import { attempt } from "../../../base/errors.ts";
import { readText } from "../../../base/store/files.ts";
import { realPath } from "../../../base/store/paths.ts";
import type { Installer, Settings, Switches } from "../../settings.ts";
import { HINT_LINE, hookLine, readHookLine, shellArgv } from "../../shared/install/hook_line.ts";
import { faultIn, type Row, rowsIn } from "../../shared/install/hook_table.ts";
import { gatesAtEvent, type HookForm, installerOf, ownRows, settingsTexts } from "../../shared/install/installer.ts";
import { configFile, parseConfig, tableAt, trustIn, userConfigFile } from "../settings.ts";
import { gatesOf, hooksFile } from "./gate_list.ts";
import { DEFAULT_TIMEOUT_SECONDS, HOW_TO_TRUST, identityOf, isTrusted, offSwitch } from "./trust.ts";

export { hooksFile as settingsFile };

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

function oursIn(path: string): Row[] {
  return attempt(() => ownRows(readText(path) ?? "", FORM)) ?? [];
}

export function readSettings(projectDir: string): Settings {
  const { files, loaded } = settingsTexts(hooksFile, projectDir, faultOf);
  const configs = [userConfigFile(), configFile(projectDir)]
    .map((path) => ({ path, values: attempt(() => parseConfig(readText(path) ?? "")) ?? {} }));
  const off = configs.find(({ values }) => offSwitch(values));
  const user = configs[0]!.values;
  const untrusted = loaded.flatMap(({ scope, path, text }) => {
    const unknown = scope === "project" && trustIn(user, realPath(projectDir)) !== "trusted";
    const events = ownRows(text, FORM)
      .filter((row) => unknown || ![path, realPath(path)].some((file) => isTrusted(user, file, row)))
      .map(({ event }) => event);
    const first = unknown ? "Trust the project when codex asks. " : "";
    return events.length > 0 ? [{ path, events, fix: first + HOW_TO_TRUST }] : [];
  });
  const enforcers = (some: typeof loaded): Settings["running"] => (
    { commands: some.flatMap(({ text, path }) => commandsIn(text, path)), plugins: [] }
  );
  return {
    files,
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
  const config = attempt(() => parseConfig(text));
  if (!config) return { on: [], off: [], fault: "It would not be TOML." };
  const projects = Object.keys(tableAt(config, "projects"))
    .filter((dir) => tableAt(config, "projects", dir).trust_level === "trusted");
  const ours = [hooksFile("user", ""), ...projects.map((dir) => hooksFile("project", dir))]
    .flatMap((file) => oursIn(file).map((row) => ({ file, row })));
  const isOff = ({ file, row }: typeof ours[0]): boolean =>
    tableAt(config, "hooks", "state", identityOf(file, row).key).enabled === false;
  const named = ({ file, row }: typeof ours[0]): string => `the hook on ${row.event} of ${file}`;
  const isUsers = realPath(path) === realPath(userConfigFile());
  return {
    on: isUsers ? ours.filter(({ file, row }) => isTrusted(config, file, row)).map(named) : [],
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
  const on = ownRows(text, FORM).flatMap((row) => [
    ...gatesAtEvent(row),
    `the hook on ${row.event}, which is trusted only as it is (${identityOf(path, row).hash.slice(7, 15)}) ` +
    `and where it is (group ${row.path[2]}, place ${row.path[4]})`,
  ]);
  return { on, off: [], fault: null };
}

export function noteOnMoved(before: string, after: string, path: string): string | null {
  const others = (text: string): string =>
    rowsIn(text).filter(({ handler }) => FORM.gatesOf(handler).length === 0 && handler.command !== HINT_LINE)
      .map((row) => row.path).join(" ");
  return others(before) === others(after)
    ? null
    : `your other hooks in ${path} have moved up, so Codex CLI skips them for now. ${HOW_TO_TRUST}`;
}

export function argvFor(gates: readonly string[], portable: boolean): string[] {
  return shellArgv(hookLine("codex", gates, portable, 1));
}
