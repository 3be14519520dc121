import { Refusal } from "../../core/base/errors.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { hasGuard } from "../../core/rules/ledger/rule.ts";
import { scopeVeto } from "../../core/mine/scope.ts";
import { findListed } from "../../core/rules/catalog.ts";
import { setScope } from "../../core/rules/write/scope.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../output.ts";
import { changedFiles, openCatalog, printEdits, reportOverBudget, requireUser, warnOfUnseen } from "../rule_changes.ts";

export default defineCommand({
  args: ["ID", "SCOPE"],
  details: "SCOPE is project (this one) or global. A private rule that becomes global waits for rule approve. Any " +
    "other moves to the other root with its corrections and cases.",
  flags: { force: { type: "switch", help: "Make it global although it names a path or a project" }, json: JSON_FLAG },
  example: "trimwrit rule scope M0002 global",
  async run({ args: [typed = "", word = ""], flags, root }): Promise<number | void> {
    const scope = word.toLowerCase().replace(/^universal$/, "global");
    if (scope !== "project" && scope !== "global") {
      throw new Refusal(`the scope must be project or global, not "${word}".`);
    }
    const rule = findListed(openCatalog(root), typed);
    if (rule.store !== "private" || hasGuard(rule)) requireUser("moving this rule", `rule scope ${typed} ${scope}`);
    const widens = scope === "global" && rule.scope !== scope && !flags.force;
    const veto = widens ? scopeVeto(rule.text ?? "", [projectOf(root.dir).name]) : null;
    if (veto) {
      throw new Refusal(`${typed} names ${veto}, which ties it to one project. Pass --force if it holds everywhere.`);
    }
    const result = await setScope(rule, scope, root);
    if ("overBudget" in result) return reportOverBudget(result.overBudget, flags.json);
    const { name, status, edits } = result;
    warnOfUnseen(root, edits.filter(({ before, after }) => after.length > before.length).map(({ path }) => path));
    if (flags.json) {
      return printJson<"rule scope">({ rule: name, uid: rule.uid, scope, status, files: changedFiles(edits) });
    }
    printEdits(edits);
    print(`${name} is a ${scope} rule, and ${status}`);
    if (status === "proposed") print(`It does nothing until: trimwrit rule approve ${name}`);
  },
});
