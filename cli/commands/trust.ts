import { Refusal } from "../../core/base/errors.ts";
import { commaList, count } from "../../core/base/text.ts";
import { loadCases } from "../../core/cases/case.ts";
import { readRuleFiles } from "../../core/rules/files/rule_files.ts";
import type { Root } from "../../core/base/store/root.ts";
import { caseTrustables, stageTrustables } from "../../core/measure/trust.ts";
import { grantTrust, type Trustable, untrusted } from "../../core/base/trust.ts";
import { readLayers } from "../../gates/kit/config_files.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";
import { agentStartedUs } from "../../core/host/calling_agent.ts";
import { loginTrustables, stageHarness } from "../../core/host/runner.ts";
import { commandsIn } from "../../core/host/installer.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { GATES } from "../../gates/registry.ts";
import { guardedKeys, readConfig } from "../../gates/kit/config.ts";
import { configTrustable, trustFolder } from "../../gates/kit/config_trust.ts";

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
    if (!flags.list && agentStartedUs()) {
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

/** What the gates would run or be loosened by in a project, with the folder that trust is given for. */
async function gateTrustables(projectDir: string): Promise<{ dir: string; items: Trustable[] }[]> {
  const { layers } = await readConfig(projectDir, projectDir);
  const configs = layers.filter((layer) => layer.project !== null && Object.keys(guardedKeys(layer)).length > 0)
    .map((layer) => ({ dir: trustFolder(layer.project!), items: [configTrustable(guardedKeys(layer))] }));
  const { dir } = projectOf(projectDir);
  const files = await Promise.all(GATES.map((gate) => gate.trustables?.(dir) ?? []));
  return [...configs, { dir, items: files.flat() }];
}
