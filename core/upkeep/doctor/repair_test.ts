import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { openRoot } from "../../base/store/root.ts";
import { openRuleFile, placeRules } from "../../rules/files/rule_files.ts";
import { readLedger } from "../../rules/ledger/ledger.ts";
import { repair } from "./repair.ts";

it("leaves one case to two branches' corrections that have the same words", () => {
  const set = { status: "live", target: "CLAUDE.md", evals: "evals", incident: "it broke", cases: ["0001"] };
  const rows = ["No slang.", "No emoji."].flatMap((text, at) => [
    { kind: "correction", id: "0001", uid: `c${at}`, text: "too loose", case: "0001" },
    { kind: "rule", rule: "R1", ref: `r${at}`, set: { ...set, text, corrections: [`c${at}`] } },
  ]);
  using box = new Sandbox({
    "CLAUDE.md": "<!-- trimwrit: R1 case 0001, 2026-03-01: it broke -->\nNo slang.\nNo emoji.\n<!-- /trimwrit -->\n",
    ".trimwrit/ledger.jsonl": rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
    "evals/0001-too-loose/prompt.md": "Say hello.\n",
  });
  using _home = shareHome(box);
  const root = openRoot(box.dir);
  repair(root);
  const ledger = readLedger(root);
  assertEquals(ledger.corrections.map((one) => `${one.id} ${one.case}`), ["0001 0001", "0002 0001"]);
  const { own } = placeRules(ledger, [openRuleFile(root, "CLAUDE.md")]);
  assertEquals(own.map(({ rule, block }) => `${rule.cases} ${block.text}`), ["0001 No slang.", "0001 No emoji."]);
});
