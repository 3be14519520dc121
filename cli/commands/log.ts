import { logCorrection } from "../../core/rules/ledger/corrections.ts";
import { enclosingRoot } from "../../core/rules/ledger/ledger.ts";
import { shellQuote } from "../../core/base/shell/quote.ts";
import { defineCommand, JSON_FLAG } from "../command.ts";
import { reportCorrection } from "../correction_report.ts";
import { note, warn } from "../output.ts";

export default defineCommand({
  args: ["TEXT"],
  details: "A tag earns a rule at its second correction, or at its first if that has a consequence.\n" +
    "Keys, tokens and passwords are redacted before anything is stored.",
  flags: {
    tag: { type: "text", value: "TAG", help: "The kind of mistake. Reuse a tag, since that is what is counted" },
    consequence: { type: "text", help: "The harm that it did, if any" },
    session: { type: "text", value: "ID", help: "The conversation. The same words count once in each" },
    source: { type: "text", value: "NAME", default: "manual", help: "What recorded it" },
    json: JSON_FLAG,
  },
  example: 'trimwrit log "no emoji in release notes" --tag emoji',
  run({ args: [text = ""], flags: { json, ...fields }, given, root }): void {
    const above = given.has("root") ? null : enclosingRoot(root);
    const { correction, redacted } = logCorrection(root, { text, ...fields });
    if (above) {
      const remedy = `To use the project's, delete that file and pass --root ${shellQuote(above)}.`;
      warn(`this started a second ledger in ${root.ledger}. ${remedy}`);
    }
    if (redacted) note("A secret in the text was stored as [redacted].");
    reportCorrection(root, "logged", correction, json);
  },
});
