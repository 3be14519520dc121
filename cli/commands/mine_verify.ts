import { count, excerpt } from "../../core/base/text.ts";
import { verifyEvidence } from "../../core/mine/ingest/ingest.ts";
import { QUOTE_FAULTS } from "../../core/mine/quotes.ts";
import type { Damage } from "../../core/base/store/jsonl.ts";
import { defineCommand, EXIT, JSON_FLAG } from "../command.ts";
import { note, print, printJson, warnDamage } from "../output.ts";

export default defineCommand({
  details: "Checks the quotes behind every rule against the transcripts, live or archived. Exits 1 if one is false. " +
    "A quote whose transcript is gone is expired, not false.",
  flags: { json: JSON_FLAG },
  example: "trimwrit mine verify",
  run({ flags, root }): number {
    const damage: Damage[] = [];
    const quotes = verifyEvidence({ root, damage });
    warnDamage(damage);
    const verified = quotes.filter(({ result }) => result === "verified").length;
    const expired = quotes.filter(({ result }) => result === "expired").length;
    const failed = quotes.length - verified - expired;
    if (flags.json) printJson<"mine verify">({ verified, expired, failed, quotes });
    else {
      for (const { rule, session, quote, result } of quotes) {
        const cited = `${rule}, session ${session.slice(0, 8)}: "${excerpt(quote, 60)}"`;
        if (result === "expired") print(`${cited} has expired`, "dim");
        else if (result !== "verified") print(`${cited} ${QUOTE_FAULTS[result]}`, "red");
      }
      print(`${count(quotes.length, "quote")}: ${verified} verified, ${expired} expired, ${failed} failed`);
      if (expired > 0) note("trimwrit mine archive keeps the transcripts that are still there.");
    }
    return failed > 0 ? EXIT.finding : EXIT.done;
  },
});
