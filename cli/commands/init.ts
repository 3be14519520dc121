import type { View } from "../../core/host/harness/views.ts";
import { host, withHost } from "../../core/host/registry.ts";
import { ignoreLedger, sharingOf } from "../../core/rules/ledger/sharing.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import type { Root } from "../../core/base/store/root.ts";
import { FreeStep } from "../../core/measure/trim/free_step.ts";
import { whyClientTooOld } from "../../core/upkeep/doctor/client.ts";
import { tryGates } from "../../gates/kit/backtest/trial.ts";
import { installGates } from "../../gates/kit/install/install.ts";
import { enforcingScopes, whyNotStarted } from "../../gates/kit/install/switched_on.ts";
import { askYes } from "../ask.ts";
import { defineCommand, EXIT, HOSTS_FLAG, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { note, print, printJson, warn } from "../output.ts";
import { commandsFor, gatesToOffer, type Start } from "../start/offers.ts";
import { printCost, printFindings, printGates, printLedger, printSaving, startJson } from "../start/report.ts";
import { wishesIn } from "../start/wishes.ts";
import { settingsFile } from "../../core/host/installer.ts";
import { type Scope, SCOPES } from "../../core/host/settings.ts";
import { findingsOfAll, viewsInUse } from "../reports/hosts.ts";

type Ask = (question: string) => Promise<boolean>;

async function offerGates({ recommended, asked }: Start, scope: Scope, { dir }: Root, ask: Ask): Promise<void> {
  const file = displayPath(dir, settingsFile(scope, dir));
  print(`\nA yes adds to the hooks in ${file}. trimwrit uninstall GATE takes a gate out again.`);
  const chosen = recommended.length > 0 && await ask("Install the recommended gates?") ? recommended : [];
  for (const { gate } of asked) if (await ask(`Install ${gate}?`)) chosen.push(gate);
  if (chosen.length === 0) return;
  installGates(chosen, scope, dir, false);
  print(`installed in ${file}: ${chosen.join(", ")}. They apply from your next ${host.title} session.`, "green");
  const idle = whyNotStarted(scope, dir);
  if (idle) warn(idle);
  const old = await whyClientTooOld(scope);
  if (old) warn(old);
}

async function offerPrivacy(root: Root, ask: Ask): Promise<void> {
  if (!await ask("Keep the ledger out of git?")) return;
  print(`added the ledger to ${displayPath(root.dir, ignoreLedger(root))}`, "green");
}

/** The saving and the gates are those of the first view's host, which is current. */
async function begin(root: Root, views: [View, ...View[]], scope: Scope, json: boolean): Promise<number | void> {
  // With the report going to a pipe, a question would be about text that nobody has seen.
  const attended = !json && Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
  if (attended) note("Reading the harness and your recent sessions...\n");
  const [{ harness }] = views;
  const free = await FreeStep.open(root, { installed: await enforcingScopes(root.dir) }, harness);
  const saving = free.propose(new Set(["all"]));
  const trial = await tryGates(root.dir);
  const gates = gatesToOffer(trial, wishesIn(harness, root));
  const { findings } = await findingsOfAll(root, views, free.lint);
  const start = { harness, views, ...free.lint, findings, saving, trial, ...gates, sharing: await sharingOf(root) };
  for (const fault of trial.faults) warn(`a gate was not tried: ${fault}`);
  for (const gate of trial.crashed) {
    warn(`${gate} crashed on your history. trimwrit backtest ${gate} shows where.`);
  }
  const commands = commandsFor(start, root, scope);
  if (json) return printJson<"init">(startJson(start, commands));

  return interruptible(async (signal) => {
    const ask: Ask = async (question) => {
      const yes = await askYes(question, "--json", signal);
      signal.throwIfAborted();
      return yes;
    };
    printSaving(start, commands);
    printCost(start);
    printFindings(start);
    printGates(start);
    if (commands.install && attended) await offerGates(start, scope, root, ask);
    else if (commands.install) print(`To install them:\n  ${commands.install}`);
    printLedger(start);
    if (commands.ignoreLedger && attended) await offerPrivacy(root, ask);
    else if (commands.ignoreLedger) print(`  ${commands.ignoreLedger}`);
    print(`\nNext: ${commands.next.command}`, "bold");
    print(`It ${commands.next.purpose}.`);
    return EXIT.done;
  });
}

export default defineCommand({
  details:
    "Shows what this harness costs and can save, and its lint findings. Then it offers the recommended gates, and " +
    "any that your own rules or corrections ask for. It calls no model and changes nothing without a yes. With no terminal, or with " +
    "--json, it only reports and prints the commands.",
  flags: {
    scope: { type: "text", value: "SCOPE", choices: SCOPES, default: "user", help: "Where to install gates" },
    host: HOSTS_FLAG,
    json: JSON_FLAG,
  },
  example: "trimwrit init",
  async run({ flags, root }): Promise<number | void> {
    const views = viewsInUse(root, flags.host);
    return await withHost(views[0].host, () => begin(root, views, flags.scope, flags.json));
  },
});
