import { readLedger } from "../../core/ledger/ledger.ts";
import { type Landing, restoreRule } from "../../core/rules/restore.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warnDamage } from "../output.ts";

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
    warnDamage(readLedger(root).damage);
    const { rule: { id, uid, status }, blocks } = restoreRule(root, name, flags.target);
    if (flags.json) return printJson({ rule: id, uid, status, blocks });
    for (const { target, landing } of blocks) print(`restored ${id} in ${target}, ${LANDINGS[landing]}`);
    print(`To keep prune from removing it again: trimwrit rule pin ${name}`);
  },
});
