import { Refusal } from "../../core/base/errors.ts";
import { count } from "../../core/base/text.ts";
import { checkoutAt } from "../../core/base/git/checkout.ts";
import { projectOf } from "../../core/base/git/project.ts";
import { ingestDocuments } from "../../core/work/memory/documents/ingest.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { print, printJson, warn } from "../output.ts";

export default defineCommand({
  args: ["ACTION"],
  details:
    "ACTION is ingest: index the READMEs, docs and ADRs that git tracks or would, so that the context gate can " +
    "quote them. It reads only the files that were touched, and forgets deleted ones.",
  flags: { json: JSON_FLAG },
  example: "trimwrit memory docs ingest",
  async run({ args: [action], flags, root }): Promise<void> {
    if (action !== "ingest") throw new Refusal(`memory docs has no action ${action}. Use ingest.`);
    const project = projectOf(root.dir);
    const report = await ingestDocuments(project, checkoutAt(root.dir)?.top ?? project.dir);
    for (const { reason } of report.skipped) warn(`skipped: ${reason}`);
    if (flags.json) return printJson<"memory docs">(report);
    const { added, changed, removed, unchanged, passages } = report;
    const documents = added.length + changed.length + unchanged;
    if (documents + removed.length === 0) return print("no README, page of docs or ADR to ingest.");
    print(
      `${count(documents, "document")} in ${count(passages, "passage")}: ${added.length} added, ` +
        `${changed.length} changed, ${unchanged} unchanged, ${removed.length} removed.`,
    );
  },
});
