import { count } from "../../core/base/text.ts";
import { type Check, type Diagnosis, failure, orOk } from "../../core/upkeep/doctor/check.ts";
import { checkClients, checkLogin } from "../../core/upkeep/doctor/client.ts";
import { checkLeaks } from "../../core/upkeep/doctor/leaks.ts";
import { checkDelivery, checkLedgers } from "../../core/upkeep/doctor/ledgers.ts";
import { checkBacklog, checkTranscripts } from "../../core/upkeep/doctor/mining.ts";
import { checkSchedule } from "../../core/upkeep/doctor/schedule.ts";
import type { Root } from "../../core/base/store/root.ts";
import { installedGates } from "../../gates/kit/install/install.ts";
import { gatesSwitchedOn } from "../../gates/kit/install/switched_on.ts";
import { checkConfig, checkCrashes, checkGuards } from "./gates.ts";
import { checkHooks } from "./hooks.ts";
import { readSettings } from "../../core/host/installer.ts";
import type { Settings } from "../../core/host/settings.ts";
import { withHost } from "../../core/host/registry.ts";
import type { Host } from "../../core/host/host.ts";

function checkSettings(settings: Settings, dir: string): Diagnosis[] {
  const scopes = installedGates(dir);
  const findings = settings.files.flatMap(({ path, fault }) => {
    if (fault) return failure(fault, "Mend the file. Until then the client skips it, with its gates and rules.");
    const misshapen = scopes.some((scope) => scope.path === path && scope.fault);
    return misshapen ? failure(`${path} has a hook of the wrong shape`, "Mend it: trimwrit lint gives the line.") : [];
  });
  return orOk(findings, `${count(settings.files.length, "file")} read`);
}

/** With several hosts, each finding says whose it is. */
async function forEachHost(
  hosts: readonly Host[],
  check: () => Diagnosis[] | Promise<Diagnosis[]>,
): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const host of hosts) {
    const lead = hosts.length > 1 ? `${host.title}: ` : "";
    findings.push(...(await withHost(host, check)).map((one) => ({ ...one, detail: lead + one.detail })));
  }
  return findings;
}

/** Every check, in the order of the table. Each reads what it needs itself, so that a fault stays with its check. */
export function allChecks(root: Root, client: string, hosts: readonly Host[]): Record<string, Check> {
  const [{ dir }, now] = [root, new Date()];
  const settings = (): Settings => readSettings(dir);
  const gatesOn = (): string[] => gatesSwitchedOn(settings()).map(({ name }) => name);
  return {
    client: () => checkClients(hosts, client),
    login: () => hosts[0]!.name === "claude" ? checkLogin(client, dir) : [],
    settings: () => forEachHost(hosts, () => checkSettings(settings(), dir)),
    hooks: () => forEachHost(hosts, () => checkHooks(settings(), dir)),
    config: () => checkConfig(dir),
    crashes: () => checkCrashes(dir, hosts.flatMap((host) => withHost(host, gatesOn)), now),
    ledger: () => checkLedgers(root),
    privacy: () => checkLeaks(root),
    corrections: () => checkBacklog(now),
    transcripts: () => checkTranscripts(settings(), now),
    delivery:
      async () => [...checkDelivery(root, settings().hooksOff ? [] : gatesOn(), hosts), ...await checkGuards(dir)],
    schedule: () => checkSchedule(now),
  };
}
