// The hosts, and which of them the running code speaks for. Only Claude Code is loaded before it is asked for.
import { CLAUDE } from "./claude/host.ts";
import type { Host, HostName, PartName, Parts } from "./host.ts";

/** Every host, by the name of its folder. */
const HOSTS: Record<HostName, () => Promise<Host>> = {
  claude: () => Promise.resolve(CLAUDE),
  codex: async () => (await import("./codex/host.ts")).CODEX,
  gemini: async () => (await import("./gemini/host.ts")).GEMINI,
};

export const HOST_NAMES = Object.keys(HOSTS) as readonly HostName[];

/** The `settingsNames` of all hosts, so that a hook loads the others only for a call that names one. */
export const SETTINGS_NAMES: readonly string[] = ["settings.json", "settings.local.json", "hooks.json", "config.toml"];

/** For their facts alone: no part is loaded, so these are not for `withHost`. */
export function everyHost(): Promise<Host[]> {
  return Promise.all(HOST_NAMES.map((name) => HOSTS[name]()));
}

/** Each host that has been asked for holds each part that has been asked for, so that a switch needs no waiting. */
const loaded = new Map<HostName, { host: Host; parts: Partial<Parts> }>([["claude", { host: CLAUDE, parts: {} }]]);
const wanted = new Set<PartName>();
/** The last one holds. */
const choices: { host: Host }[] = [];

function current(): Host {
  return choices.at(-1)?.host ?? CLAUDE;
}

/** Whichever host is current when a member is read: Claude Code, unless `withHost` or a hook's `--host` says otherwise. */
export const host: Host = new Proxy({} as Host, { get: (_, key: keyof Host) => current()[key] });

/** Whether the current host was asked for, and is not the default. */
export function isHostChosen(): boolean {
  return choices.length > 0;
}

/** The user's folder for our own gate settings and global ledger. It is one for all hosts, and may not exist. */
export function ownUserDir(): string {
  return CLAUDE.userDir();
}

async function loadParts(): Promise<void> {
  for (const { host, parts } of loaded.values()) {
    for (const name of wanted) if (!parts[name]) Object.assign(parts, { [name]: await host[name]() });
  }
}

export async function hostNamed(name: HostName): Promise<Host> {
  const named = await HOSTS[name]();
  if (!loaded.has(name)) loaded.set(name, { host: named, parts: {} });
  await loadParts();
  return named;
}

/** For a hook: this is the host for the rest of the process, and no part of another is loaded on its account. */
export async function useOnlyHost(name: HostName): Promise<void> {
  if (name !== "claude") loaded.delete("claude");
  choices.push({ host: await hostNamed(name) });
}

/**
 * Makes a host from `hostNamed` current until `work` has returned or, if it gives a promise, until that is settled.
 * The choice is the whole process's, so await one host's work before starting another's.
 */
export function withHost<T>({ name }: Host, work: () => T): T {
  const choice = { host: loaded.get(name)!.host };
  const leave = (): void => void choices.splice(choices.indexOf(choice), 1);
  let result: T | undefined;
  choices.push(choice);
  try {
    result = work();
    return result instanceof Promise ? result.finally(leave) as T : result;
  } finally {
    if (!(result instanceof Promise)) leave();
  }
}

/** A part of the current host, once `functionsOf` has asked for it. */
export function currentPart<Name extends PartName>(name: Name): Parts[Name] {
  return loaded.get(current().name)!.parts[name] as Parts[Name];
}

type Callable = (...args: never[]) => unknown;
type Functions<Part> = { [Key in keyof Part as Part[Key] extends Callable ? Key : never]: Part[Key] };

/** Loads a part, and gives the functions that every host has. Each call goes to the host that is current then. */
export async function functionsOf<Name extends PartName>(name: Name): Promise<Functions<Parts[Name]>> {
  wanted.add(name);
  await loadParts();
  const forward = (key: keyof Parts[Name]): Callable => (...args) => (currentPart(name)[key] as Callable)(...args);
  const keys = Object.keys(currentPart(name)) as (keyof Parts[Name])[];
  return Object.fromEntries(keys.map((key) => [key, forward(key)])) as Functions<Parts[Name]>;
}
