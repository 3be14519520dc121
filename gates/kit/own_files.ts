// The kit's own gate, on whenever a gate that refuses is. Without it the agent could set that gate to `warn`, forge the
// user's `allow once`, or trust a script.
import { basename, dirname, join } from "@std/path";
import type { HookEvent } from "../../core/host/event.ts";
import type { Host } from "../../core/host/host.ts";
import { lineOf } from "../../core/host/tool_call.ts";
import { type ShellCommand, textsOf } from "../../core/base/shell/analysis.ts";
import { isInside, realPath, stateDir } from "../../core/base/store/paths.ts";
import { CONFIG_FILE } from "./config_files.ts";
import type { Check, Gate, Result } from "./gate.ts";
import { everyHost, HOST_NAMES, ownUserDir, SETTINGS_NAMES } from "../../core/host/registry.ts";

/** The commands that speak for the client or for the user. */
const NOT_THE_AGENTS = /^(?:gate|trust|uninstall|rule approve)(?= |$)/;

/** Our state and config, and the transcripts, which are the proof of what the user typed. */
function isOurs(path: string, transcripts: readonly string[]): boolean {
  const real = realPath(path).toLowerCase();
  const lies = (folder: string): boolean => isInside(realPath(folder).toLowerCase(), real);
  const isConfig = (name: string): boolean => basename(name) === CONFIG_FILE && basename(dirname(name)) === ".claude";
  if (isConfig(path.toLowerCase()) || isConfig(real) || lies(stateDir())) return true;
  return real.endsWith(".jsonl") ? transcripts.some(lies) : lies(join(ownUserDir(), CONFIG_FILE));
}

function reservedCommand({ program, args }: ShellCommand, hosts: readonly Host[]): string | undefined {
  const words = textsOf(args);
  if (words.some((word) => /^(-h|--help|--list|--dry-run)$/.test(word))) return undefined;
  const plain = words.filter((word, at) => !word.startsWith("-") && !/^--[re]\w*$/.test(words[at - 1] ?? "")).join(" ");
  const reserved = /^trimwrit(\.exe)?$/.test(program)
    ? NOT_THE_AGENTS.exec(plain)?.[0]
    : hosts.find(({ name }) => name === program)?.switchingOff?.(program, plain);
  return reserved && `${program} ${reserved}`;
}

const ASK_THE_USER = "The gates are the user's to change. Say what you would change and why, and go on without it.";

function refuse(seen: string, kind: string, advice = ASK_THE_USER): Result {
  return { refuse: { reason: `${seen} ${advice}`, class: kind } };
}

function concerns({ call, cwd }: HookEvent): boolean {
  const text = `${lineOf(call).replace(/["'\\]/g, "")} ${cwd}`.toLowerCase();
  const names = ["trimwrit", "features disable", ".jsonl", ...SETTINGS_NAMES, basename(stateDir()).toLowerCase()];
  return call.kind !== "shell" || names.some((name) => text.includes(name));
}

const check: Check = async (event, context) => {
  const { commands, writes } = await context.analysis();
  const concernsHost = writes.some(({ path }) => path && /\.jsonl$/i.test(realPath(path))) ||
    commands.some(({ program }) => HOST_NAMES.some((name) => name === program));
  const hosts = concernsHost ? await everyHost() : [];
  const transcripts = hosts.map(({ userDir, transcriptsFolder }) => join(userDir(), transcriptsFolder));
  const write = writes.find(({ path, written }) =>
    path ? isOurs(path, transcripts) : /trimwrit(_home|-gates)/i.test(written)
  );
  if (write) return refuse(`The gates rely on ${write.written}.`, "own_file");
  const name = commands.map((command) => reservedCommand(command, hosts)).find(Boolean);
  if (name) return refuse(`${name} is not for the agent's shell.`, "own_command");
  const toSettings = writes.some(({ path }) => SETTINGS_NAMES.some((name) => path?.toLowerCase().includes(name)));
  const off = toSettings && await (await import("./own_hooks.ts")).switchedOff(event, context);
  if (!off) return {};
  const advice = off.fault ? `${off.fault} Make the change in one edit that leaves it valid.` : ASK_THE_USER;
  return refuse(`This would ${off.what}, in ${off.path}.`, "own_hooks", advice);
};

export const OWN_FILES: Gate = {
  name: "own-files",
  summary: "Keeps the agent out of the gates' config and state",
  events: { beforeTool: ["edit", "shell"] },
  settings: {},
  toleratesBadConfig: true,
  concerns,
  load: () => Promise.resolve({ default: check }),
};

/** The gates that run when these are asked for. */
export function withOwnFiles(gates: readonly Gate[]): Gate[] {
  return gates.some((gate) => !gate.passive) ? [...gates, OWN_FILES] : [...gates];
}
