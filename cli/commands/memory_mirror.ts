import { Refusal } from "../../core/base/errors.ts";
import { didYouMean } from "../../core/base/nearest.ts";
import { count } from "../../core/base/text.ts";
import { type Project, projectOf } from "../../core/base/git/project.ts";
import { autoMemoryFolder } from "../../core/host/claude/environment.ts";
import { audit, backfill, mirroredPages } from "../../core/work/memory/mirror/review.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";
import { printTable } from "../table.ts";

function runBackfill(project: Project, json: boolean): void {
  const report = backfill(project);
  for (const { reason } of report.skipped) warn(`skipped: ${reason}`);
  if (json) return printJson<"memory mirror">(report);
  const { added, changed, unchanged } = report;
  const pages = added.length + changed.length + unchanged.length;
  if (pages === 0) return print(`no page to mirror in ${autoMemoryFolder(project)}.`);
  print(`${count(pages, "page")}: ${added.length} added, ${changed.length} changed, ${unchanged.length} unchanged.`);
}

function runList(project: Project, json: boolean): void {
  const pages = mirroredPages(project);
  if (json) return printJson<"memory mirror">(pages);
  if (pages.length === 0) return print("nothing is mirrored. Run trimwrit memory mirror backfill.");
  printTable(
    ["page", "mirrored", "original"].map((title) => ({ title })),
    pages.map(({ name, mirrored, deleted }) => [name, mirrored, deleted ? "deleted" : "present"]),
  );
}

function runShow(project: Project, name: string, json: boolean): void {
  const pages = mirroredPages(project);
  const page = pages.find((other) => other.name === name);
  if (page === undefined) {
    const hint = didYouMean(name, pages.map((other) => other.name));
    throw new Refusal(`no page ${name} is mirrored.${hint || " See trimwrit memory mirror list."}`);
  }
  if (json) printJson<"memory mirror">([page]);
  else print(page.text.trimEnd());
}

function runAudit(project: Project, json: boolean): number {
  const findings = audit(project);
  if (json) printJson<"memory mirror">(findings);
  else if (findings.length === 0) print("the mirror is up to date, and nothing is wrong with the auto-memory.");
  else printTable([{}, { gap: 2 }, { gap: 2 }], findings.map(({ name, problem, detail }) => [name, problem, detail]));
  return findings.length > 0 ? EXIT.finding : EXIT.done;
}

export default defineCommand({
  args: ["ACTION", "[PAGE]"],
  details: "ACTION is backfill (copy the project's auto-memory), list (the copies, or the text of PAGE) or audit " +
    "(exit 1 when the mirror is behind, or the auto-memory has a secret, a dead link or an unlisted page).",
  flags: { json: JSON_FLAG },
  example: "trimwrit memory mirror audit",
  run({ args: [action, page], flags: { json }, root }): number | void {
    if (action !== "backfill" && action !== "list" && action !== "audit") {
      throw new Refusal(`memory mirror has no action ${action}. Use backfill, list or audit.`);
    }
    const project = projectOf(root.dir);
    if (action === "list") return page === undefined ? runList(project, json) : runShow(project, page, json);
    if (page !== undefined) throw new Refusal(`${action} covers every page. Leave out ${page}.`);
    return action === "audit" ? runAudit(project, json) : runBackfill(project, json);
  },
});
