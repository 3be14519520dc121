import { Refusal } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { readLedger } from "../../core/rules/ledger/ledger.ts";
import { findListed } from "../../core/rules/catalog.ts";
import { type Position, restoreRule } from "../../core/rules/remove/restore.ts";
import { layersAt } from "../../core/deliver/skills/layers.ts";
import { restoreLearned } from "../../core/deliver/skills/retire.ts";
import type { Root } from "../../core/base/store/root.ts";
import { namesChanges, restoreChanges } from "../../core/measure/trim/apply.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";
import { openCatalog } from "../rule_changes.ts";
import { channelOf } from "../../core/rules/delivery.ts";

const POSITIONS: Record<Position, string> = {
  exact: "where it was",
  nearby: "beside what it stood next to",
  end: "at the end, since its place is gone",
  present: "which already held its text",
};

function restoreTrimmed(root: Root, name: string, json: boolean): void {
  const { changes, files } = restoreChanges(root, name);
  if (json) return printJson<"rule restore">({ call: changes[0]!.call, changes: changes.map(({ id }) => id), files });
  const what = changes[0]!.id === name ? name : `all of ${name}`;
  if (files.length > 0) {
    print(`restored ${what} in ${files.length > 3 ? count(files.length, "file") : files.join(", ")}`);
  } else print(`${what} is no longer in force. No file was changed: the text is back already, or has been rewritten.`);
  print("trim makes a restored change again only when --take names its id.");
}

export default defineCommand({
  args: ["ID"],
  details: "ID is a rule, a change that trim made, or a whole call of trim. " +
    "The same numbers would prune a rule again. To keep it whatever they say, pin it.",
  flags: {
    target: { type: "text", value: "FILE", help: "The file to put it in (default: the one that it was in)" },
    json: JSON_FLAG,
  },
  example: "trimwrit rule restore R0007",
  run({ args: [name = ""], flags, root }): void {
    if (namesChanges(readLedger(root), name)) {
      if (flags.target !== undefined) throw new Refusal(`${name} is a change that trim made. Drop --target.`);
      return restoreTrimmed(root, name, flags.json);
    }
    const rule = findListed(openCatalog(root), name);
    const { name: id } = rule;
    if (channelOf(rule) === "learned-skill") {
      if (flags.target !== undefined) throw new Refusal(`${name} is a learned skill. Drop --target.`);
      const { folder } = restoreLearned(layersAt(root.dir), rule);
      if (flags.json) return printJson<"rule restore">({ rule: id, uid: rule.uid, status: "live", blocks: [] });
      return print(`restored ${id} in ${folder}, on a new probation`);
    }
    const { rule: { uid, status }, blocks } = restoreRule(rule.root, rule.uid, flags.target);
    if (flags.json) return printJson<"rule restore">({ rule: id, uid, status, blocks });
    if (blocks.length === 0) return print(`restored ${id}, which is ${status} again`);
    for (const { target, landing } of blocks) print(`restored ${id} in ${target}, ${POSITIONS[landing]}`);
    print(`To keep prune from removing it again: trimwrit rule pin ${name}`);
  },
});
