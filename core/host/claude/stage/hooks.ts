import { basename, dirname, isAbsolute, join } from "@std/path";
import { Refusal } from "../../../base/errors.ts";
import { selfCommand } from "../../../base/process/self.ts";
import { readText } from "../../../base/store/files.ts";
import { isInside, realPath, statOf, userPath } from "../../../base/store/paths.ts";
import { OWN_GATE, type Retrieval, type Target } from "../../client.ts";
import { plainFilesIn } from "../../scratch.ts";
import { claudeConfigDir } from "../environment.ts";
import { type HookEntry, hooksText, parseHooks, settingsPaths } from "../settings.ts";
import type { Layout } from "./layout.ts";

/** A shell word, quotes included. */
const WORD = /(?:[^\s"';|&<>()]|"[^"]*"|'[^']*')+/g;

export function isSettings(path: string): boolean {
  return /^settings(\.local)?\.json$/.test(basename(path));
}

/** Seeds the hooks of each settings file, and for each script the hooks that call it, with the scripts that they name. */
export function stageHooks(layout: Layout, settings: readonly Target[], scripts: readonly Target[]): void {
  const entries = new Map<string, HookEntry[]>();
  for (const { path, text } of settings) {
    const hooks = parseHooks(text, layout.nameOf(path));
    if (hooks.length === 0 && parseHooks(readText(path), layout.nameOf(path)).length === 0) {
      throw new Refusal(`${layout.nameOf(path)} has no hooks, and nothing else in a settings file can be measured.`);
    }
    entries.set(path, hooks);
  }
  const calls = (entry: HookEntry, path: string): boolean =>
    scriptsOf(layout, entry).some((script) => realPath(script) === realPath(path));
  const others = scripts.length === 0 ? [] : settingsPaths(layout.rootDir).filter((path) => !layout.isTarget(path));
  for (const path of others) {
    const hooks = parseHooks(readText(path), layout.nameOf(path));
    entries.set(path, hooks.filter((entry) => scripts.some((script) => calls(entry, script.path))));
  }
  const known = [...entries.values(), ...settings.map(({ path }) => parseHooks(readText(path), path))].flat();
  const uncalled = scripts.find(({ path }) => !known.some((entry) => calls(entry, path)));
  if (uncalled) {
    throw new Refusal(
      `nothing would load ${layout.nameOf(uncalled.path)}: it is not Markdown or a settings file, and no hook in the ` +
        "settings calls it. Name a rule file, a SKILL.md, a settings file or a hook's script.",
    );
  }

  const seeded: HookEntry[] = [];
  for (const [path, listed] of entries) {
    // A hook whose script this arm lacks goes with it: `sh missing.sh` exits 2, which would block.
    const live = listed.filter((entry) => !scripts.some((script) => script.text === null && calls(entry, script.path)));
    entries.set(path, live);
    if (live.length > 0) layout.program(path, hooksText(live));
    seeded.push(...live.map((entry) => relocate(layout, entry)));
  }
  if (seeded.length > 0) layout.seed({ path: ".claude/settings.json", text: hooksText(seeded) });

  for (const { path } of settings) expectOne(layout, path, entries.get(path) ?? []);
  for (const { path } of scripts) expectOne(layout, path, [...entries.values()].flat().filter((e) => calls(e, path)));
}

function expectOne(layout: Layout, source: string, entries: readonly HookEntry[]): void {
  const events = [...new Set(entries.map(({ event }) => event))];
  if (events.length > 0) layout.arrivals.push({ kind: "hook", source: layout.nameOf(source), events });
}

function scriptsOf(layout: Layout, { handler: { command = "", args } }: HookEntry): string[] {
  const words = args ? [command, ...args] : command.match(WORD) ?? [];
  return words.flatMap((word) => scriptAt(layout, word) ?? []);
}

/** The text file of the project or the config folder that a word names, or null. */
function scriptAt(layout: Layout, word: string): string | null {
  const path = userPath(
    layout.rootDir,
    word.replace(/["']/g, "")
      .replace(/^\$\{?CLAUDE_PROJECT_DIR(:-[^}]*)?\}?\//, "./")
      .replace(/^\$\{?CLAUDE_CONFIG_DIR(:-[^}]*)?\}?\//, () => `${claudeConfigDir()}/`)
      .replace(/^\$\{?HOME\}?\//, "~/"),
  );
  const ours = [layout.rootDir, claudeConfigDir()].some((folder) => isInside(folder, path));
  return layout.isTarget(path) || (ours && layout.textOf(path) !== null) ? path : null;
}

/** Seeds the scripts that a hook names, and points it at the copies. */
function relocate(layout: Layout, entry: HookEntry): HookEntry {
  const { command, args } = entry.handler;
  if (command === undefined) return entry;
  const move = (word: string, spell: (place: string) => string): string => {
    const script = scriptAt(layout, word);
    if (script === null) return word;
    seedScript(layout, script);
    const bare = word.replace(/["']/g, "");
    const fixed = isAbsolute(bare) || /^(~|\$\{?(HOME|CLAUDE_CONFIG_DIR))/.test(bare);
    const place = layout.placeOf(script);
    return fixed || join(layout.rootDir, place) !== script ? spell(place) : word;
  };
  const inArgs = (word: string): string => move(word, (place) => `\${CLAUDE_PROJECT_DIR}/${place}`);
  const inShell = (word: string): string =>
    move(word, (place) => `"$CLAUDE_PROJECT_DIR"/'${place.replaceAll("'", "'\\''")}'`);
  const moved = args
    ? { command: inArgs(command), args: args.map(inArgs) }
    : { command: command.replace(WORD, inShell) };
  return { ...entry, handler: { ...entry.handler, ...moved } };
}

/** A script in a `hooks` folder comes with its neighbours, which it may import or read. */
function seedScript(layout: Layout, script: string): void {
  const folder = dirname(script);
  const neighbours = basename(folder) === "hooks" ? [...plainFilesIn(folder)].map((file) => join(folder, file)) : [];
  for (const path of [script, ...neighbours]) {
    const place = layout.placeOf(path);
    // A settings file that a hook only reads would come alive if it were copied.
    const text = layout.files.has(place) || isSettings(path) ? null : layout.textOf(path);
    if (text === null) continue;
    layout.seed({ path: place, text, executable: ((statOf(path)?.mode ?? 0o100) & 0o100) !== 0 });
    layout.program(path, text);
  }
}

function ownHook(event: string, job: readonly string[], matcher?: string): HookEntry {
  const [command, ...args] = [...selfCommand(), "--internal", ...job];
  return { event, group: { matcher }, handler: { type: "command", command, args } };
}

/** Seeds the ledger and the real gate, with a scratch state, and a last hook that fails unless the gate gave the rule. */
export function stageRetrieval(layout: Layout, { ledger, expected }: Retrieval): void {
  const hooks = hooksText([
    ownHook("UserPromptSubmit", ["context"]),
    ownHook("PreToolUse", ["context"], "Write|Edit|NotebookEdit"),
    ...expected.map(({ id, uid }) => ownHook("Stop", ["require-shown", id, uid])),
  ]);
  const settings = ".claude/settings.local.json";
  layout.seed({ path: ".trimwrit/ledger.jsonl", text: ledger });
  layout.seed({ path: settings, text: hooks });
  layout.visible.set(settings, "");
  layout.programs.set(OWN_GATE, { path: OWN_GATE, text: hooks });
  for (const event of ["UserPromptSubmit", ...expected.length > 0 ? ["Stop"] : []]) {
    layout.arrivals.push({ kind: "hook", source: "the context gate", events: [event] });
  }
}
