import { Refusal } from "../../core/base/errors.ts";
import { commaList, count } from "../../core/base/text.ts";
import { loadCases } from "../../core/cases/case.ts";
import { readRuleFiles } from "../../core/rules/files/rule_files.ts";
import type { Root } from "../../core/base/store/root.ts";
import { caseTrustables, stageTrustables } from "../../core/measure/trust.ts";
import { grantTrust, type Trustable, untrusted } from "../../core/base/trust.ts";
import { readLayers } from "../../gates/kit/config_files.ts";
import { gateTrustables } from "../../gates/kit/trustables.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";
import { host } from "../../core/host/registry.ts";
import { loginTrustables, stageHarness } from "../../core/host/runner.ts";
import { commandsIn } from "../../core/host/installer.ts";

function trustables(root: Root, targets: string[]): Trustable[] {
  // A settings file may hold a login and no hook.
  const files = readRuleFiles(root, targets).filter(({ path, text }) =>
    !/settings(\.local)?\.json$/.test(path) || commandsIn(text, path).length > 0
  );
  // A run seeds all of its targets, or only the one that holds the rule.
  const stages = [files, ...files.map((file) => [file])].map((seeded) => stageHarness(root.dir, seeded));
  return [...loadCases(root).flatMap(caseTrustables), ...stages.flatMap(stageTrustables), ...loginTrustables(root.dir)];
}

export default defineCommand({
  details: "Trust is for the content as it is now, in this folder: after an edit it has to be given again.",
  flags: {
    target: {
      type: "text",
      value: "FILES",
      default: ".claude/settings.json",
      help: "The hook settings, scripts and skills that you measure, separated by commas",
    },
    list: { type: "switch", help: "Show what is not trusted, and change nothing" },
    json: JSON_FLAG,
  },
  example: "trimwrit trust --list",
  async run({ root, flags }): Promise<void> {
    if (!flags.list && host.startedUs()) {
      throw new Refusal("trust is yours to give, not the agent's. Run trimwrit trust in your own terminal.");
    }
    for (const { fault } of await readLayers(root.dir, root.dir)) if (fault) warn(`${fault}. It was left out.`);
    const measuring = { dir: root.dir, items: trustables(root, commaList(flags.target)) };
    const waiting = [measuring, ...await gateTrustables(root.dir)].flatMap(({ dir, items }) => {
      const open = untrusted(dir, items);
      if (!flags.list) grantTrust(dir, open);
      return open;
    });
    if (flags.json) {
      return printJson<"trust">({ granted: !flags.list, items: waiting.map(({ name, why }) => ({ name, why })) });
    }
    if (waiting.length === 0) return print("nothing here is waiting for trust.");
    printTable([{}, { gap: 2 }], waiting.map(({ name, why }) => [name, why]));
    print(`${flags.list ? "not trusted" : "trusted"}: ${count(waiting.length, "item")}.`);
  },
});
