import { dirname } from "@std/path";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { askYes } from "../ask.ts";
import { Refusal } from "../../core/base/errors.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { installedGates } from "../../gates/kit/install/install.ts";
import { settingsAround, uninstallEverything, uninstallFrom } from "../../gates/kit/install/uninstall.ts";
import { findGate } from "../../gates/registry.ts";
import { defineCommand, EXIT, HOST_FLAG, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warn } from "../output.ts";
import { SCOPES } from "../../core/host/settings.ts";

/** Asks whether a team's committed file may change. Where it stays, says how to change it later. */
async function askAbout(host: string, path: string, dryRun: boolean): Promise<boolean> {
  const question = `${path} is committed. Take its gates out for the whole team?`;
  if (!dryRun && Deno.stdin.isTerminal() && await askYes(question, "--scope", new AbortController().signal)) {
    return true;
  }
  const how = `trimwrit uninstall --all --scope project --host ${host} --root ${shellQuote(dirname(dirname(path)))}`;
  note(`${dryRun ? "would ask about" : "left"} ${path}, which is committed. To take the team's gates out: ${how}`);
  return false;
}

export default defineCommand({
  args: ["[GATE...]"],
  details: "Your ledgers, cases, rules, config and logs stay. Plugins are removed with claude plugin uninstall.",
  flags: {
    "all": { type: "switch", help: "Take out everything that trimwrit installed on this machine, or in --scope" },
    "scope": { type: "text", value: "SCOPE", choices: SCOPES, help: "Change only this scope, and not all three" },
    "host": { ...HOST_FLAG, help: "Change only this agent client's settings" },
    "dry-run": { type: "switch", help: "Show what would go, and write nothing" },
    "json": JSON_FLAG,
  },
  example: "trimwrit uninstall claim-gate",
  async run({ args, root, flags: { all, scope, host, json, "dry-run": dryRun } }): Promise<number> {
    if (all === args.length > 0) throw new Refusal("name the gates to take out, or give --all, but not both.");
    // A teammate's gate that this version does not know can be named too. Any other unknown name is a slip.
    const present = installedGates(root.dir).flatMap(({ gates }) => gates);
    const names = args.map((name) => present.includes(name) ? name : findGate(name).name);
    let anyLeft = false;
    const mayChange = async (host: string, path: string): Promise<boolean> => {
      const agreed = await askAbout(host, path, dryRun);
      anyLeft ||= !agreed;
      return agreed;
    };
    const tried = all && !scope
      ? await uninstallEverything(root.dir, { dryRun, warn, mayChange }, host)
      : await uninstallFrom(await settingsAround(root.dir, host, scope), all ? "all" : names, { dryRun, warn });

    const removals = tried.filter(({ removed, fault }) => removed.length > 0 || fault !== null);
    if (json) printJson<"uninstall">({ removals, dry_run: dryRun });
    else if (removals.length === 0 && !anyLeft) print("nothing to remove. For a plugin, use claude plugin uninstall.");
    for (const { place, removed, fault } of removals) {
      const verb = dryRun ? "would remove" : "removed";
      if (fault !== null) note(`error: ${fault}`);
      else if (!json) print(`${verb} from ${displayPath(root.dir, place)}: ${removed.join(", ")}`);
    }
    return removals.some(({ fault }) => fault !== null) ? EXIT.refused : EXIT.done;
  },
});
