import { defineCommand, JSON_FLAG } from "../command.ts";
import { reportScan } from "../scan_report.ts";

export default defineCommand({
  details: "Counts what a scan would find, and writes nothing.",
  flags: { json: JSON_FLAG },
  example: "trimwrit mine status --json",
  run: ({ flags }): void => reportScan({ write: false, json: flags.json }),
});
