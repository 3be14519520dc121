import { sumOf } from "@std/collections/sum-of";
import { count } from "../../base/text.ts";
import { viewsOf } from "../../host/harness/views.ts";
import type { Host } from "../../host/host.ts";
import { type Ledger, projectRoot } from "../../rules/ledger/ledger.ts";
import { pinClashes } from "../../rules/ledger/pin.ts";
import { sharedIds } from "../../rules/ledger/renumber.ts";
import { isActive } from "../../rules/ledger/rule.ts";
import { reaches, readCatalog } from "../../rules/catalog.ts";
import { shellQuote } from "../../base/shell/quote.ts";
import { displayPath } from "../../base/store/paths.ts";
import type { Root } from "../../base/store/root.ts";
import { type Diagnosis, failure, ok, orOk, warning } from "./check.ts";

function faultsOf(ledger: Ledger, here: Root): Diagnosis[] {
  const file = displayPath(here.dir, ledger.root.ledger);
  const [[first], shared] = [ledger.damage, sharedIds(ledger)];
  const findings = pinClashes(ledger).map(({ message, remedy }) => failure(`${file}: ${message}`, remedy));
  if (first) {
    findings.push(failure(
      `${file}: ${count(ledger.damage.length, "damaged line")}, from line ${first.line} (${first.reason})`,
      "Mend or delete each such line. Until then it is skipped, and prune and trim delete nothing.",
    ));
  }
  if (shared.length > 0) {
    const where = ledger.root.dir === here.dir ? "" : ` --root ${shellQuote(ledger.root.dir)}`;
    findings.push(failure(`${file}: two branches took ${shared.join(", ")}`, `Run trimwrit doctor --fix${where}.`));
  }
  return findings;
}

/** The project's, the global and the private ledger: damaged lines, and ids that two branches took. */
export function checkLedgers(root: Root): Diagnosis[] {
  const { ledgers, rules } = readCatalog(projectRoot(root));
  const corrections = sumOf(ledgers, (ledger) => ledger.corrections.length);
  const summary = `${count(corrections, "correction")} and ${count(rules.length, "rule")}`;
  return orOk(ledgers.flatMap((ledger) => faultsOf(ledger, root)), summary);
}

/** What this project costs and the rules that reach it, and those that would but for a gate that is off. */
export function checkDelivery(root: Root, gatesOn: readonly string[], hosts: readonly Host[]): Diagnosis[] {
  const [first, ...others] = viewsOf(hosts, root.dir, { subfolders: false });
  const shares = others.map(({ host, harness }) => `${harness.tokens} in ${host.title}`).join(", ");
  const live = readCatalog(projectRoot(root)).rules.filter((listed) => isActive(listed) && reaches(listed, root.dir));
  const kinds = [...Map.groupBy(live, ({ delivery }) => delivery)].map(([kind, { length }]) => `${length} ${kind}`);
  const cost = `about ${count(first!.harness.tokens, "token")} on every request`;
  const summary = [
    shares ? `${cost} in ${first!.host.title} (${shares})` : cost,
    count(live.length, "live rule") + (kinds.length > 0 ? ` (${kinds.join(", ")})` : ""),
    count(gatesOn.length, "gate"),
  ].join(", ");
  const { length: throughContext } = live.filter(({ delivery, target, store }) =>
    target === null && (delivery === "on-demand" || (delivery === "always" && store === "private"))
  );
  if (throughContext === 0 || gatesOn.includes("context")) return [ok(summary)];
  const gateOff = `the context gate is off, which leaves out ${count(throughContext, "live rule")}`;
  return [ok(summary), warning(gateOff, "Run trimwrit install context.")];
}
