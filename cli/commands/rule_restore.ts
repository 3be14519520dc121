import { Refusal } from "../../core/base/errors.ts";
import { findListed } from "../../core/rules/catalog.ts";
import { type Landing, restoreRule } from "../../core/rules/restore.ts";
import { layersAt } from "../../core/skills/layers.ts";
import { isLearnedSkill, restoreLearned } from "../../core/skills/retire.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";
import { openCatalog } from "../rule_changes.ts";

const LANDINGS: Record<Landing, string> = {
  exact: "where it was",
  nearby: "beside what it stood next to",
  end: "at the end, since its place is gone",
  present: "which already held its text",
};

export default defineCommand({
  args: ["ID"],
  details: "The same numbers would prune it again. To keep it whatever they say, pin it.",
  flags: {
    target: { type: "text", value: "FILE", help: "The file to put it in (default: the one that it was in)" },
    json: JSON_FLAG,
  },
  example: "trimwrit rule restore R0007",
  run({ args: [name = ""], flags, root }): void {
    const listed = findListed(openCatalog(root), name);
    const { ledger, rule, name: id } = listed;
    if (isLearnedSkill(rule)) {
      if (flags.target !== undefined) throw new Refusal(`${name} is a learned skill. Drop --target.`);
      const { folder } = restoreLearned(layersAt(root.dir), listed);
      if (flags.json) return printJson({ rule: id, uid: rule.uid, status: "live", blocks: [] });
      return print(`restored ${id} in ${folder}, on a new probation`);
    }
    const { rule: { uid, status }, blocks } = restoreRule(ledger.root, rule.uid, flags.target);
    if (flags.json) return printJson({ rule: id, uid, status, blocks });
    if (blocks.length === 0) return print(`restored ${id}, which is ${status} again`);
    for (const { target, landing } of blocks) print(`restored ${id} in ${target}, ${LANDINGS[landing]}`);
    print(`To keep prune from removing it again: trimwrit rule pin ${name}`);
  },
});
