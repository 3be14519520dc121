import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { asksIn } from "./wishes.ts";

const CASES = {
  "**Never** use em-dashes.": "no-em-dash",
  "No emojis or em dashes": "no-em-dash",
  "Don\u2019t use emojis, semicolons, or em dashes.": "no-em-dash",
  "Long dashes are banned here.": "no-em-dash",
  "Use an em dash for asides.": "",
  "Do not remove em dashes from quotes.": "",
  "No hyphens, use an em dash.": "",
  "It is not slow. Em dashes are fine.": "",
  "```\nNever use em dashes\n```": "",
  "When you start a subagent, always set the model.": "explicit-subagent-model",
  "Do not give a subagent an explicit model.": "",
  "Never open PRs against upstream.": "no-third-party-pr",
  "Do not commit in the main checkout.": "main-checkout-guard",
  "stop asking me to run things": "handback-gate",
  "No bare ticket numbers in answers.": "bare-id-gate",
};

describe("asksIn", () => {
  for (const [text, expected] of Object.entries(CASES)) {
    it(JSON.stringify(text), () => assertEquals(asksIn(text).map(({ gate }) => gate).join(), expected));
  }
});
