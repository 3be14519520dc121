import { assertEquals, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { gateCases, misjudged, misjudgedMessages, refusalOf } from "../../tools/testing/gate_cases.ts";
import gate from "./gate.ts";

const REFUSED = [
  "The retry fix (3fa9c01), (9be47d0).",
  "Fixed in commit 3fa9c01.",
  "See ticket ENG-482 for details.",
  "(ENG-482) is open.",
  "The commit (3fa9c01) is the cause.",
  "Compare 3fa9c01..9be47d0 for the change.",
  "Committed as `3fa9c01`. The tree is clean.",
  "コミットしました。`3fa9c01`",
  "Commit 3fa9c01 created successfully.",
  "I closed the duplicates (UI-410 and UI-422).",
  "Both UI-410/UI-422 are closed.",
  "Le correctif est dans 3fa9c01, lié à « FAC-77 ».",
  "It is 3FA9C01.",
  "PAY-7 is open.",
  "B2B-120 is open.",
  "API-204 is open.",
  "PAY-231's fix is merged.",
  "[PAY-231](https://example.com/PAY-231) is open.",
  "The fix (finally) landed in _3fa9c01_.",
  "The fix (see below\nand 3fa9c01) landed.",
  "job-42 failed.",
  "INC-2024 is closed.",
  "[done] Reverted 3fa9c01.",
  "Session 550e8400-e29b-41d4-a716-446655440000 expired.",
  "Reverted 3fa9c01…",
  "WEB-12 is next.",
];

const PASSED = [
  "The retry fix (3fa9c01 and 9be47d0) is in.",
  "Say the folder is b4c1d7e2.",
  "Worker 3fa9c01 took the lock. 9be47d0 waited on 3fa9c01, and 3fa9c01 never let go.",
  "- `3fa9c01` Fix the redirect",
  "Committed as `3fa9c01`:\n\n**Fix the redirect**",
  'Pushed 3fa9c01 "Fix the redirect".',
  "Commit 3fa9c01 removes the second retry.",
  "PAY-231 is the rounding fix.",
  "Say the branch starts at abc1234.",
  "The row has parent_id: 3fa9c01d.",
  "The DHT-22 sensor is on CPU-0, behind an RJ-45 jack.",
  "BLEU-4 is flat.",
  "The parser rejects ABC1234.",
  "It signs in by NIP-46, and chats over XEP-0045.",
  "I used duration-150 and scale-105.",
  "The redirect fix (commit 3fa9c01) and the retry test (NET-40) are in.",
  "Le correctif de connexion (3fa9c01) est prêt.",
  "Run `git show 3fa9c01` to see it.",
  'The log says "reverting 3fa9c01 now".',
  "> 3fa9c01 broke it",
  "The branch is fix/PAY-231-rounding.",
  "~~~\n3fa9c01\n~~~",
  "REQ-01 is login, REQ-02 is logout. REQ-02 is harder.",
  "Keys are ed25519, with AES-256 and UTF-8, under GPL-3 or Apache-2.0.",
  "CVE-2024-3094 and CWE-79 apply to GPT-4 and ResNet-50.",
  "COVID-19 data for FY-2024 is in us-east-1.",
  "The top-10 list has 12345678 rows, as of 2024-03-01, see #4821.",
  "The wall was defaced; deadbeef is a word.",
  "It uses bg-blue-500, Whirlpool-512 and swift-10.",
  "It answers HTTP-404 on x86-64.",
  '["3fa9c01"]',
  "The hash is in 3fa9c01.json.",
  "It follows ISO-27001, SOC-2, RFC-9110, ECMA-262 and FIPS-140.",
  "Phase-2 starts after TIER-3 support signs.",
  "We support MPEG-4, UTF-32 and Windows-1252.",
];

describe("bare-id-gate", () => {
  for (const [expect, messages] of [["block", REFUSED], ["allow", PASSED]]) {
    it(`gives ${expect} for its table, with LF or CRLF`, async () => {
      assertEquals(await misjudgedMessages(gate, messages, expect), []);
    });
  }

  it("agrees with the corpus", async () => {
    assertEquals(await misjudged(gate, gateCases("corpus.jsonl", gate.name)), []);
  });

  it("passes a key that the user typed, and a pasted sha only when the answer traces it", async () => {
    const cases = [
      { prompts: ["Close pay-231."], message: "PAY-231 is closed.", expect: "allow" },
      { prompts: ["Close PAY-231."], message: "PAY-231 and PAY-240 are closed.", expect: "block" },
      { prompts: ["Revert 3fa9c01."], message: "Reverted 3fa9c01.", expect: "block" },
      { prompts: ["Why is 3fa9c01 idle?"], message: "3fa9c01 is waiting. Nothing woke 3fa9c01.", expect: "allow" },
    ];
    assertEquals(await misjudged(gate, cases), []);
  });

  it("shows five ids at most, and adds the suffix", async () => {
    const reason = await refusalOf(gate, "AB-11 AB-11 AB-12 AB-13 AB-14 AB-15 AB-16", {
      reason_suffix: "See the wiki.",
    });
    assertStringIncludes(reason, "AB-11, AB-12, AB-13, AB-14, AB-15 and 1 more.");
    assertStringIncludes(reason, "again. See the wiki.");
  });

  it("matches further families as whole tokens, in their letter case", async () => {
    const config = { id_patterns_extra: ["T\\d|T\\d{4}"] };
    assertStringIncludes(await refusalOf(gate, "T1234 is open.", config), "T1234");
    assertEquals(await refusalOf(gate, "The export (T1234), t1234 and XT1234 are open.", config), null);
  });
});
