import { defineCommand, JSON_FLAG } from "../command.ts";
import { reportScan } from "../scan_report.ts";

export default defineCommand({
  details: "Reads only what is new, and stores likely corrections privately, with secrets redacted. It calls no model.",
  flags: { json: JSON_FLAG },
  example: "trimwrit mine scan",
  run: ({ flags }): void => reportScan({ write: true, json: flags.json }),
});
