import { Refusal } from "../../core/base/errors.ts";
import { amendRow, findCorrection, readLedger } from "../../core/rules/ledger/ledger.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { reportCorrection } from "../correction_report.ts";
import { appendRows } from "../../core/rules/ledger/append.ts";

export default defineCommand({
  args: ["ID", "TAG"],
  flags: { json: JSON_FLAG },
  example: "trimwrit tag 0007 emoji",
  run({ args: [id = "", typed = ""], flags, root }): void {
    const tag = typed.trim();
    if (tag === "") throw new Refusal("the tag is empty. Give a short name for the kind of mistake.");
    const correction = findCorrection(readLedger(root), id);
    appendRows(root, [amendRow(correction, "tag", tag)]);
    reportCorrection(root, "tagged", { ...correction, tag }, flags.json);
  },
});
