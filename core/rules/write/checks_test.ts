import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../../base/errors.ts";
import { mainRuleFile } from "../../host/harness/harness.ts";
import { readLedger } from "../ledger/ledger.ts";
import { openRoot } from "../../base/store/root.ts";
import { checkDate, checkRuleId, ruleText } from "./checks.ts";
import { planBlock } from "./integrate.ts";

const TEXT = "Every public function has a doc comment.\n";

/** The file that a new rule would go to. Integrating, approving and moving a rule all plan it this way. */
function written(files, target) {
  using box = new Sandbox(files);
  using _home = shareHome(box);
  const marker = { cases: ["0001"], date: "2026-01-01", incident: "x" };
  const ledger = readLedger(openRoot(box.dir));
  return planBlock(ledger, target ?? mainRuleFile(box.dir), { id: "R0001" }, marker, "Be brief.").file.name;
}

describe("a new rule beside AGENTS.md", () => {
  for (const agents of ["AGENTS.md", ".claude/AGENTS.md"]) {
    it(`goes to ${agents}, and to no file that would switch it off`, () => {
      for (const files of [{ [agents]: TEXT }, { [agents]: TEXT, "CLAUDE.md": "<!-- see the other file -->\n" }]) {
        assertEquals(written(files), agents);
        for (const target of ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"]) {
          assertThrows(() => written(files, target), Refusal, `switch ${agents} off`);
        }
      }
    });
  }

  it("does not switch off that of a subfolder", () => {
    for (const target of ["CLAUDE.md", "web/CLAUDE.md"]) {
      assertThrows(() => written({ "web/AGENTS.md": TEXT }, target), Refusal, "switch web/AGENTS.md off");
    }
  });

  it("is written where nothing is lost", () => {
    for (
      const [files, target] of [
        [{ "CLAUDE.local.md": "@AGENTS.md\n" }, "CLAUDE.local.md"],
        [{ "CLAUDE.md": "Already here.\n" }, "CLAUDE.local.md"],
        [{}, "web/CLAUDE.md"],
        [{}, ".claude/rules/brief.md"],
      ]
    ) assertEquals(written({ "AGENTS.md": TEXT, ...files }, target), target);
  });
});

describe("what is typed for a rule", () => {
  it("is trimmed, gets LF, and may quote a marker", () => {
    assertEquals(ruleText("\uFEFF One.\r\n\r\nTwo.\n"), "One.\n\nTwo.");
    const quoted = "Keep it:\n```\n<!-- /trimwrit -->\n```";
    assertEquals(ruleText(quoted), quoted);
  });

  const REFUSED = {
    "is empty": () => ruleText(" \n"),
    "line 2 of --rule opens a code fence": () => ruleText("Run:\n```sh\nmake"),
    "holds a trimwrit marker": () => ruleText("One.\n<!-- /trimwrit -->"),
    "HTML comment that never ends": () => ruleText("<!-- note\nOne."),
    "cannot be a rule id": () => checkRuleId("R1:trigger"),
    "YYYY-MM-DD": () => checkDate("2026-02-30"),
  };
  for (const [words, check] of Object.entries(REFUSED)) {
    it(`is refused with "${words}"`, () => void assertThrows(check, Refusal, words));
  }
});
