import { Refusal } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { checkoutAt, resolvedPath } from "../../core/base/git/checkout.ts";
import { type Project, projectOf } from "../../core/base/git/project.ts";
import { companionsOf, describeCompanions } from "../../core/work/memory/decisions/companions.ts";
import { describeDecision, shortCommit, withinBudget } from "../../core/work/memory/decisions/digest.ts";
import { fileHistory, findDecisions } from "../../core/work/memory/decisions/lookup.ts";
import { projectPath } from "../../core/work/paths.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import { userPath } from "../../core/base/store/paths.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warnDamage } from "../output.ts";

/** A plan names a file outside the project by its real path. One in another repository has a memory of its own. */
function nameOf(project: Project, dir: string, file: string): string {
  const path = userPath(dir, file);
  if ((checkoutAt(path)?.commonDir ?? project.id) !== project.id) {
    throw new Refusal(`${file} is outside this project. Name its project with --root.`);
  }
  return projectPath(project, path) ?? resolvedPath(path);
}

export default defineCommand({
  args: ["[QUERY...]"],
  details: "Lists this project's approved plans, newest first, or those that fit QUERY, best first. Over the budget " +
    "it sheds rationales, then the reasons of files, then whole decisions, each from the end of the list.",
  flags: {
    file: { type: "text", value: "FILE", help: "Only the decisions behind this file, and what changes with it" },
    budget: { type: "integer", value: "TOKENS", default: 20_000, min: 1, help: "The most that the decisions may take" },
    json: JSON_FLAG,
  },
  example: "trimwrit memory recall --file src/retry.ts",
  run({ args, flags: { file, budget, json }, root }): void {
    if (file !== undefined && args.length > 0) throw new Refusal("give a QUERY or --file, but not both.");
    const project = projectOf(root.dir);
    const path = file === undefined ? undefined : nameOf(project, root.dir, file);
    const damage: Damage[] = [];
    const onDamage = (line: Damage): void => void damage.push(line);
    const history = path === undefined ? null : fileHistory(project, path, onDamage);
    const found = history?.decisions ?? findDecisions(project, args.join(" "), onDamage);
    const companions = path === undefined ? [] : companionsOf(project, path);
    const { decisions, tokens, shed } = withinBudget(found, budget);
    warnDamage(damage);
    if (json) {
      return printJson<"memory recall">({ decisions, tokens, shed, last_change: history?.last ?? null, companions });
    }

    if (history?.last) print(`${path} last changed in ${shortCommit(history.last.commit)}: ${history.last.reason}`);
    if (companions.length > 0) print(describeCompanions(path!, companions));
    if (found.length === 0) print("no decision found. A plan becomes one when you approve it in work mode.");
    else if (decisions.length > 0) print(decisions.map(describeDecision).join("\n\n"));
    if (Object.values(shed).some(Boolean)) {
      const [rationales, reasons] = [count(shed.rationales, "rationale"), count(shed.reasons, "decision")];
      note(
        `Left out to fit ${count(budget, "token")}: ${rationales}, the file reasons of ${reasons}, and ` +
          `${count(shed.decisions, "whole decision")}. Raise --budget for more.`,
      );
    }
  },
});
