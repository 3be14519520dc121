import { Refusal } from "../../core/base/errors.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { whyClientTooOld } from "../../core/upkeep/doctor/client.ts";
import { installGates } from "../../gates/kit/install/install.ts";
import { whyNotStarted } from "../../gates/kit/install/switched_on.ts";
import { findGate, RECOMMENDED } from "../../gates/registry.ts";
import { defineCommand, HOST_FLAG, JSON_FLAG } from "../command.ts";
import { printDiff } from "../diff.ts";
import { note, print, printJson, warn } from "../output.ts";
import { hostsInUse } from "../../core/host/all_hosts.ts";
import { host } from "../../core/host/registry.ts";
import { SCOPES } from "../../core/host/settings.ts";

export default defineCommand({
  args: ["[GATE...]"],
  details: "It keeps one handler per event in the settings file, and changes nothing else in it.",
  flags: {
    "recommended": { type: "switch", help: `The gates that nearly everyone keeps: ${RECOMMENDED.join(", ")}` },
    "scope": {
      type: "text",
      value: "SCOPE",
      choices: SCOPES,
      default: "user",
      help: "All your projects, this one for the whole team, or this one for you alone",
    },
    "host": HOST_FLAG,
    "dry-run": { type: "switch", help: "Show the change, and write nothing" },
    "json": JSON_FLAG,
  },
  example: "trimwrit install --recommended --scope project",
  async run({ args, root, flags: { recommended, scope, json, host: named, "dry-run": dryRun } }): Promise<void> {
    const names = [...new Set([...recommended ? RECOMMENDED : [], ...args.map((name) => findGate(name).name)])];
    if (names.length === 0) {
      throw new Refusal("install needs a GATE, or --recommended. trimwrit gate --list shows them.");
    }
    const { path, before, after, added } = installGates(names, scope, root.dir, dryRun);
    const idle = whyNotStarted(scope, root.dir);
    if (idle) warn(idle);
    const old = !dryRun && await whyClientTooOld(scope);
    if (old) warn(old);
    if (json) return printJson<"install">({ scope, path, added, changed: before !== after, dry_run: dryRun });
    const name = displayPath(root.dir, path);
    if (before === after) return print(`already installed in ${name}: ${names.join(", ")}`);
    if (dryRun) {
      printDiff({ name, before: before ?? "", after: after ?? "" });
      return note("Nothing was written.");
    }
    if (added.length > 0) print(`installed in ${name}: ${added.join(", ")}`);
    else print(`brought the handlers in ${name} up to date`);
    note(`Start a new ${host.title} session to be sure that it has them.`);
    if (scope === "project") note("Teammates need trimwrit on their PATH, or to run this command once.");
    for (const { name, title } of named ? [] : hostsInUse(root.dir)) {
      if (name !== host.name) note(`${title} is in use here too. For it, run this again with --host ${name}.`);
    }
  },
});
