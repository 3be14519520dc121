import { join } from "@std/path";
import { count } from "../../core/base/text.ts";
import { type Diagnosis, failure, ok, orOk } from "../../core/upkeep/doctor/check.ts";
import { launcherPath } from "../../core/base/install/launcher.ts";
import { isOnPath } from "../../core/base/install/own_command.ts";
import { displayPath, statOf } from "../../core/base/store/paths.ts";
import { type InstalledScope } from "../../gates/kit/install/install.ts";
import { loadedScopes, pluginGates } from "../../gates/kit/install/switched_on.ts";
import type { Gate } from "../../gates/kit/gate.ts";
import { subscriptions } from "../../gates/kit/subscriptions.ts";
import { GATES } from "../../gates/registry.ts";
import { probe } from "./probe.ts";
import { argvFor } from "../../core/host/installer.ts";
import { host } from "../../core/host/registry.ts";
import type { Handler, Settings } from "../../core/host/settings.ts";
import { pluginFolder } from "../../core/host/claude/harness/plugins.ts";

const CORE_PLUGIN = "trimwrit@trimwrit";

/** What became of the hook on one event. */
type Tried = { event: string; fault: string | null };

function known(names: readonly string[]): Gate[] {
  return GATES.filter(({ name }) => names.includes(name));
}

function matches({ only }: Handler, tool: string): boolean {
  return only.length === 0 || only.includes("*") || only.includes(tool);
}

/** The command is built again from the gates' names, so a cloned project's settings cannot choose what is run. */
async function tryHandler({ event, gates, launcher }: Handler): Promise<Tried> {
  if (launcher !== null && launcher !== launcherPath()) {
    return { event, fault: `names ${launcher}, which is not this machine's launcher` };
  }
  if (launcher === null && !statOf(launcherPath()) && !isOnPath()) {
    return { event, fault: "finds no trimwrit, so no gate runs" };
  }
  return { event, fault: await probe(argvFor(gates, launcher === null), event, known(gates)) };
}

/** One finding for each distinct fault, since a missing program breaks every event alike. */
function summarise(place: string, gates: readonly string[], tried: readonly Tried[], fix: string): Diagnosis[] {
  const faults = [...Map.groupBy(tried.filter(({ fault }) => fault), ({ fault }) => fault)].map(([fault, all]) =>
    failure(`${place}: the hook on ${all.map(({ event }) => event).join(", ")} ${fault}`, fix)
  );
  return orOk(faults, `${place}: ${count(tried.length, "hook")} ran, for ${count(gates.length, "gate")}`);
}

async function checkScope({ scope, path, gates, handlers }: InstalledScope, dir: string): Promise<Diagnosis[]> {
  const tried: Tried[] = [];
  for (const handler of handlers) tried.push(await tryHandler(handler));
  for (const gate of known(gates)) {
    const serving = (event: string): Handler[] =>
      handlers.filter((one) => one.event === event && one.gates.includes(gate.name));
    const lacking = subscriptions([gate]).filter(({ event }) => serving(event).length === 0);
    tried.push(...lacking.map(({ event }) => ({ event, fault: `is missing for ${gate.name}` })));
    for (const { event, only } of subscriptions([gate])) {
      const missed = only.filter((tool) => !serving(event).some((handler) => matches(handler, tool)));
      const fault = `has a matcher that leaves out ${missed.join(", ")}`;
      const isNew = !tried.some((one) => one.event === event && one.fault === fault);
      if (serving(event).length > 0 && missed.length > 0 && isNew) tried.push({ event, fault });
    }
  }
  const option = host.name === "claude" ? "" : ` --host ${host.name}`;
  const fix = known(gates).length < gates.length
    ? "Update trimwrit, or take the gate that it does not know out of that file."
    : `Run trimwrit install ${gates.join(" ")} --scope ${scope}${option}.`;
  return summarise(displayPath(dir, path), gates, tried, fix);
}

async function checkPlugins(gates: readonly Gate[], dir: string): Promise<Diagnosis[]> {
  const absent = [...gates.map(({ name }) => `${name}@trimwrit`), CORE_PLUGIN].find((id) => !pluginFolder(id, dir));
  if (absent) {
    return [failure(`the plugin ${absent} is needed, and not installed`, `Run claude plugin install ${absent}.`)];
  }
  const names = gates.map(({ name }) => name);
  const argv = [join(pluginFolder(CORE_PLUGIN, dir)!, "bin", "trimwrit"), "gate", ...names];
  const tried: Tried[] = [];
  for (const { event } of subscriptions(gates)) tried.push({ event, fault: await probe(argv, event, gates) });
  return summarise("plugins", names, tried, `Uninstall the plugin ${CORE_PLUGIN}, and install it again.`);
}

/** Runs each hook of ours on a sample payload. Nobody else's is run. */
export async function checkHooks(settings: Settings, dir: string): Promise<Diagnosis[]> {
  const scopes = loadedScopes(settings).filter(({ handlers }) => handlers.length > 0);
  const [plugins, off] = [pluginGates(settings), settings.hooksOff];
  if (scopes.length + plugins.length === 0) return [ok("no gate is on")];
  const findings = await Promise.all([
    ...scopes.map((scope) => checkScope(scope, dir)),
    ...plugins.length > 0 ? [checkPlugins(plugins, dir)] : [],
  ]);
  const untrusted = (settings.untrusted ?? []).map(({ path, events, fix }) => {
    const skips = `${host.title} skips the hooks on ${events.join(", ")}, which are not trusted`;
    return failure(`${displayPath(dir, path)}: ${skips}`, fix);
  });
  const allOff = off ? [failure(`no gate runs, because of ${off}`, "Remove that key.")] : [];
  return [...allOff, ...untrusted, ...findings.flat()];
}
