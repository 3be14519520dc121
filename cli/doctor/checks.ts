import { count } from "../../core/base/text.ts";
import { type Check, failure, type Finding, orOk } from "../../core/upkeep/doctor/check.ts";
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

function checkSettings(settings: Settings, dir: string): Finding[] {
  const scopes = installedGates(dir);
  const findings = settings.files.flatMap(({ path, fault }) => {
    if (fault) return failure(fault, "Mend the file. Until then the client skips it, with its gates and rules.");
    const misshapen = scopes.some((scope) => scope.path === path && scope.fault);
    return misshapen ? failure(`${path} has a hook of the wrong shape`, "Mend it: trimwrit lint gives the line.") : [];
  });
  return orOk(findings, `${count(settings.files.length, "file")} read`);
}

/** With several hosts, each finding says whose it is. */
async function forEachHost(hosts: readonly Host[], check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const host of hosts) {
    const lead = hosts.length > 1 ? `${host.title}: ` : "";
    findings.push(...(await withHost(host, check)).map((one) => ({ ...one, detail: lead + one.detail })));
  }
  return findings;
}

/** Every check, in the order of the table. Each reads what it needs itself, so that a fault stays with its check. */
export function allChecks(root: Root, client: string, now: Date, hosts: readonly Host[]): Check[] {
  const { dir } = root;
  const settings = (): Settings => readSettings(dir);
  const gatesOn = (): string[] => gatesSwitchedOn(settings()).map(({ name }) => name);
  return [
    { name: "client", run: () => checkClients(hosts, client) },
    { name: "login", run: () => hosts[0]!.name === "claude" ? checkLogin(client, dir) : [] },
    { name: "settings", run: () => forEachHost(hosts, () => checkSettings(settings(), dir)) },
    { name: "hooks", run: () => forEachHost(hosts, () => checkHooks(settings(), dir)) },
    { name: "config", run: () => checkConfig(dir) },
    { name: "crashes", run: () => checkCrashes(dir, hosts.flatMap((host) => withHost(host, gatesOn)), now) },
    { name: "ledger", run: () => checkLedgers(root) },
    { name: "privacy", run: () => checkLeaks(root) },
    { name: "corrections", run: () => checkBacklog(now) },
    { name: "transcripts", run: () => checkTranscripts(settings(), now) },
    {
      name: "delivery",
      run: async () => [...checkDelivery(root, settings().hooksOff ? [] : gatesOn(), hosts), ...await checkGuards(dir)],
    },
    { name: "schedule", run: () => checkSchedule(now) },
  ];
}
