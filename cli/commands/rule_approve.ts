import { Refusal } from "../../core/base/errors.ts";
import { DEFAULT_USD } from "../../core/host/spender.ts";
import { sharedRuleFile } from "../../core/host/harness/views.ts";
import { budgetsBrokenByApproval } from "../../core/rules/lint/growth.ts";
import { approveRule, destinationOf } from "../../core/rules/write/approve.ts";
import { catalogFrom, findApproved, findListed, nameIn } from "../../core/rules/catalog.ts";
import { displayPath } from "../../core/base/store/paths.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { CLAUDE_FLAG, MODEL_FLAGS } from "../measuring/model.ts";
import { maxUsdFlag } from "../measuring/shared.ts";
import { print, printJson } from "../output.ts";
import {
  openCatalog,
  PREVIEW_FLAGS,
  printEdits,
  reportOverBudget,
  requireUser,
  warnOfUnseen,
} from "../rule_changes.ts";

export default defineCommand({
  args: ["ID"],
  details: "Copies a private rule, your corrections behind it and its cases into the project, or into the Claude " +
    "config folder when it is global. It is refused in the agent's shell, except with --dry-run.",
  flags: {
    "target": { type: "text", value: "FILE", help: "The rule file, under that root (default: what your agents load)" },
    "case": { type: "text", value: "CASES", help: "Cite these cases of that root, joined by +, in place of its own" },
    "draft": { type: "switch", help: "Have claude write its cases, in one paid call" },
    "model": MODEL_FLAGS.model,
    "claude": CLAUDE_FLAG,
    "max-usd": maxUsdFlag(DEFAULT_USD.question),
    "dry-run": PREVIEW_FLAGS["dry-run"],
    "json": JSON_FLAG,
  },
  example: "trimwrit rule approve M0001",
  async run({ args: [name = ""], flags, root }): Promise<number> {
    const apply = !flags["dry-run"];
    if (flags.draft && (!apply || flags.case !== undefined)) {
      throw new Refusal("--draft writes new cases, so it goes with neither --case nor --dry-run. Drop one.");
    }
    if (apply) requireUser("approving a rule", `rule approve ${name}`);
    const catalog = openCatalog(root);
    const earlier = findApproved(catalog, name);
    if (earlier !== null) {
      if (flags.json) printJson<"rule approve">({ action: "none", root: earlier });
      else print(`${name} is already approved into ${earlier}`);
      return EXIT.done;
    }
    const listed = findListed(catalog, name);
    const into = destinationOf(listed, root);
    const file = flags.target ?? sharedRuleFile(into.dir);
    // Before the draft, which is paid for.
    const broken = budgetsBrokenByApproval(listed, into, file, root);
    if (broken.length > 0) return reportOverBudget(broken, flags.json);
    if (flags.draft) {
      const { draftForRule } = await import("../write_cases.ts");
      const options = { ...flags, dir: root.dir };
      const code = await interruptible((signal) => draftForRule(listed, options, signal));
      if (code !== EXIT.done) return code;
    }
    // A draft has given it cases.
    const current = findListed(catalogFrom(root), name);
    const copied = await approveRule(current, { into, target: file, cases: flags.case, apply });
    warnOfUnseen(root, copied.edits.map(({ path }) => path));
    const { uid, target, cases, corrections } = copied;
    const rule = nameIn(listed.scope, copied.id);
    if (flags.json) {
      const words = corrections.map(({ id, text }) => ({ id, text }));
      const action = apply ? "approved" : "preview";
      printJson<"rule approve">({ action, rule, uid, root: into.dir, target, cases, corrections: words });
      return EXIT.done;
    }
    printEdits(copied.edits);
    for (const { id, text } of corrections) print(`correction ${id}: ${text}`);
    for (const name of cases) print(`case ${name}`);
    print(`${apply ? "approved" : "would approve"} ${name} as ${rule} in ${displayPath(root.dir, into.ledger)}`);
    return EXIT.done;
  },
});
