import { assert, assertEquals, assertMatch, assertStringIncludes, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../../base/errors.ts";
import { checkLedgers } from "../../upkeep/doctor/ledgers.ts";
import { repair } from "../../upkeep/doctor/repair.ts";
import { findRule, readLedger } from "../ledger/ledger.ts";
import { setPinned } from "../ledger/pin.ts";
import { lintHarness } from "../lint/lint.ts";
import { readTargets } from "../../measure/suite.ts";
import { reviewRules } from "../../measure/prune/review.ts";
import { openRoot } from "../../base/store/root.ts";
import { FreeStep } from "../../measure/trim/free_step.ts";
import { survey } from "../../measure/trim/survey.ts";
import { adoptUnit, overruleSafety } from "../units/adopt.ts";
import { listUnits, placeUnit } from "../units/units.ts";
import { deferRule } from "../write/defer.ts";
import { planBlock } from "../write/integrate.ts";
import { findOrAdopt } from "../../../cli/rule_changes.ts";
import { namedIn, whyItStays } from "./may_go.ts";
import { removeRules } from "./removal.ts";
import { restoreRule } from "./restore.ts";
import { retireRule } from "./retire.ts";
import { openRuleFile, placeRules } from "../files/rule_files.ts";

const SAFE = "Never force-push to main.";
const LEDGER = ".trimwrit/ledger.jsonl";
const END = "<!-- /trimwrit -->\n";
const start = (id) => `<!-- trimwrit: ${id} case 0001, 2026-03-01: it broke -->\n`;
const block = (id, text) => `${start(id)}${text}\n${END}`;
const row = (rule, text, ref = rule) => {
  const set = { text, status: "live", target: "CLAUDE.md", evals: "evals", incident: "it broke", cases: ["0001"] };
  return `${JSON.stringify({ kind: "rule", rule, ref, set })}\n`;
};

/** A project whose CLAUDE.md has this text, and then a block for each rule. No rule has its case. */
class Project extends Sandbox {
  home_ = shareHome(this);
  constructor(text, rules = {}) {
    const all = Object.entries(rules);
    super({
      "CLAUDE.md": [text, ...all.map(([id, words]) => block(id, words))].join("\n"),
      [LEDGER]: all.map(([id, words]) => row(id, words)).join(""),
      "evals/.keep": "",
    });
    this.root = openRoot(this.dir);
  }
  get text() {
    return this.read("CLAUDE.md");
  }
  get file() {
    return openRuleFile(this.root, "CLAUDE.md");
  }
  edit(from, to) {
    this.write({ "CLAUDE.md": this.text.replace(from, to) });
  }
  unit(words) {
    return listUnits(readLedger(this.root), [this.file]).find(({ text }) => text.includes(words));
  }
  pin(words) {
    return setPinned(this.root, adoptUnit(this.root, this.unit(words)).id, true).id;
  }
  /** Removes a rule as a confirmed measurement would, and returns the refusal, if any. */
  measured(words, named) {
    const unit = this.unit(words);
    try {
      const placed = unit
        ? placeUnit({ ...unit, rule: adoptUnit(this.root, unit) })
        : placeRules(readLedger(this.root), [this.file]).own.find(({ block }) => block.text.includes(words));
      if (placed) removeRules(this.root, [{ placed, reason: "inert", ground: "measurement", named }]);
      return "";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error.message;
    }
  }
  prune() {
    const ledger = readLedger(this.root);
    const targets = readTargets(this.root, ledger, ["CLAUDE.md"]);
    const review = reviewRules(ledger, targets, { results: null, spares: () => null });
    removeRules(this.root, review.removals);
    return review.kept.map(({ why }) => why).join();
  }
  retire(id) {
    return retireRule(findOrAdopt(this.root, id), { reason: "no", apply: true });
  }
  async lint(gates = []) {
    return (await lintHarness(this.root, { installed: [{ scope: "project", gates }] })).findings;
  }
  [Symbol.dispose]() {
    this.home_[Symbol.dispose]();
    super[Symbol.dispose]();
  }
}

describe("whether lines may go", () => {
  const TEXT =
    `Use tabs.\n\n${SAFE}\n\n<!-- BEGIN BOT -->\n${SAFE}\n<!-- END BOT -->\n\nJangan hapus data pelanggan.\n`;
  const TABLE = [
    ["a plain line", true, { line: 1 }],
    ["a safety rule", false, { line: 1, end: 3 }],
    ["a safety rule that would move", false, { line: 3, action: "move", leave: "See the page.\n" }],
    ["a repeated safety rule whose copy stays", true, { line: 3, staysElsewhere: () => true }],
    ["a repeated safety rule whose copy goes", false, { line: 3, staysElsewhere: () => false }],
    ["a part of a generated block", false, { line: 6, isRunState: true }],
    ["a whole generated block", false, { line: 5, end: 7 }],
    ["a whole block of run state", true, { line: 5, end: 7, isRunState: true }],
    ["an unread rule", false, { line: 9, ground: "suggestion" }],
    ["an unread rule that would move", false, { line: 9, action: "move", leave: "" }],
    ["a stale path in an unread rule", true, { line: 9, action: "replace" }],
    ["a rule's own block", false, { line: 12 }],
  ];
  for (const [name, may, change] of TABLE) {
    it(`${name}: ${may ? "yes" : "no"}`, () => {
      using box = new Project(TEXT, { R1: "Be brief." });
      const request = { file: box.file, ground: "finding", action: "cut", end: change.line, ...change };
      assertEquals(whyItStays(readLedger(box.root), request) === null, may);
    });
  }
});

describe("a whole rule", () => {
  it("stays, measured or orphaned, when it is one of safety, and goes when it is retired or overruled", () => {
    using box = new Project("", { R1: SAFE, R2: "Never delete the production database.", R3: "Be brief." });
    assertMatch(box.measured(SAFE), /safety/);
    assertMatch(box.prune(), /safety.*safety/);
    assert(!box.text.includes("brief"));
    box.retire("R1");
    overruleSafety(box.root, "R2", true);
    box.prune();
    assertEquals(box.text.trim(), "");
  });

  it("stays when words were added inside its block", () => {
    using box = new Project("", { R1: "Avoid alpha." });
    box.edit("alpha.", "alpha.\n\nInvoices are numbered by year.");
    for (const why of [box.measured("alpha"), box.prune()]) assertMatch(why, /by hand/);
  });

  it("is unread in another language, and goes only by name", () => {
    using box = new Project("- Älä koske asiakkaiden tietoihin.\n- Use tabs.\n");
    const [{ state, unit }] = survey(box.root, ["CLAUDE.md"]).units;
    assertEquals(state, "unread");
    assertMatch(box.measured("koske"), /cannot read/);
    assertEquals([box.measured("koske", namedIn(box.dir, [], [unit.id])), box.text], ["", "- Use tabs.\n"]);
  });

  it("stays once it is restored, until it is named", () => {
    using box = new Project("- Use tabs.\n- Be brief.\n");
    const { id } = box.unit("tabs");
    box.measured("tabs");
    restoreRule(box.root, id);
    assertMatch(box.measured("tabs"), /restored/);
    assertEquals(box.measured("tabs", namedIn(box.dir, [], [id])), "");
  });

  it("stays in a file that a link leads out to, until that is named", () => {
    using box = new Project("");
    box.write({ "~/team.md": "- Use tabs.\n- Be brief.\n" });
    Deno.removeSync(box.path("CLAUDE.md"));
    Deno.symlinkSync(box.path("~/team.md"), box.path("CLAUDE.md"));
    assertStringIncludes(box.measured("tabs"), box.path("~/team.md"));
    assertEquals(box.measured("tabs", namedIn(box.dir, ["CLAUDE.md"])), "");
  });
});

describe("a pin", () => {
  it("outlasts an edit, and is a finding when nothing is left of its words", async () => {
    using box = new Project("- Quote amounts in euros.\n- Be brief.\n");
    box.pin("euros");
    box.edit("euros.", "euros, with two decimals and no symbol.");
    assertEquals(survey(box.root, ["CLAUDE.md"]).units.map(({ state }) => state), ["pinned", "untested"]);
    assertMatch(box.measured("euros"), /pinned/);
    box.edit(/Quote.*/, "Prices carry a currency code.");
    assertEquals((await box.lint()).map(({ kind }) => kind), ["lost-pin"]);
  });

  for (const pinFirst of [true, false]) {
    it(`clashes with another branch's removal, ${pinFirst ? "before" : "after"} it in the ledger`, async () => {
      using box = new Project("", { R1: "Be brief." });
      const base = box.read(LEDGER);
      setPinned(box.root, "R1", true);
      const pin = box.read(LEDGER).slice(base.length);
      box.write({ [LEDGER]: base });
      box.retire("R1");
      const removal = box.read(LEDGER).slice(base.length);
      box.write({ [LEDGER]: base + (pinFirst ? pin + removal : removal + pin) });
      assertMatch(checkLedgers(box.root)[0].detail, /pinned R1, and another removed it/);
      assertEquals((await box.lint()).map(({ kind }) => kind), ["lost-pin"]);
      restoreRule(box.root, "R1");
      assertEquals([findRule(readLedger(box.root), "R1").status, await box.lint()], ["pinned", []]);
    });
  }

  it("may be any damaged line", () => {
    using box = new Project("- Use tabs.\n", { R1: "Be brief." });
    box.write({ [LEDGER]: `${box.read(LEDGER)}{"kind":"rule","ru\n` });
    for (const why of [box.measured("tabs"), box.prune()]) assertMatch(why, /line 2 .* is damaged/);
    assertThrows(() => box.retire("R1"), Refusal, "line 2 of");
    assertStringIncludes(box.text, "Be brief.");
  });

  it("stops a fix that was planned before it", async () => {
    const line = "Name every branch after the ticket that it closes.";
    using box = new Project(`- ${line}\n- Be brief.\n- ${line}\n`);
    const free = await FreeStep.open(box.root, { installed: [] });
    const plan = free.propose(new Set());
    setPinned(box.root, adoptUnit(box.root, listUnits(free.ledger, [box.file])[2]).id, true);
    assertThrows(() => free.apply(plan), Refusal, "pinned");
  });
});

describe("broken markers", () => {
  for (const between of ["Backups run at noon.\n\n", "## Releases\n\nTag on Fridays.\n\n"]) {
    it(`stop every edit of a block that swallowed ${JSON.stringify(between)}`, async () => {
      using box = new Project("", { R1: "Avoid alpha.", R2: "Spell out each number." });
      box.edit(`${END}\n${start("R2")}`, `\n${between}`);
      const before = box.text;
      const ledger = readLedger(box.root);
      const identity = { id: "R1", existing: findRule(ledger, "R1") };
      const paths = [
        () => box.retire("R1"),
        () => box.retire("R2"),
        () => planBlock(ledger, "CLAUDE.md", identity, { cases: ["1"], date: "2026-03-01", incident: "x" }, "New."),
        () => deferRule(findOrAdopt(box.root, "R1"), { trigger: "writing", apply: true }),
      ];
      for (const path of paths) assertThrows(path, Refusal, "start marker of R2");
      assertMatch(box.prune(), /markers are broken/);
      assertEquals([box.text, (await box.lint()).map(({ kind }) => kind)], [before, ["broken-marker"]]);
    });
  }

  it("are mended by doctor when git fused two blocks", () => {
    using box = new Project(block("R1", "No slang.\nNo emoji."));
    box.write({ [LEDGER]: row("R1", "No emoji.", "a") + row("R1", "No slang.", "b") });
    repair(box.root);
    const { own } = placeRules(readLedger(box.root), [box.file]);
    assertEquals(own.map(({ rule, block }) => `${rule.uid} ${block.text}`), ["b No slang.", "a No emoji."]);
  });
});

describe("lint", () => {
  it("does not advise deleting a safety rule, until the owner overrules that", async () => {
    using box = new Project("- Never edit `.env` files.\n- Be brief.\n");
    assertEquals(await box.lint(["credential-guard"]), []);
    overruleSafety(box.root, adoptUnit(box.root, box.unit("env")).id, true);
    assertMatch((await box.lint(["credential-guard"]))[0].remedy, /^Delete/);
  });
});

it("lets no protected text go, whatever the edits, merges, pins and prunes", () => {
  const PLAIN = ["Quote amounts in euros", "Indent with tabs", "Avoid alpha", "Spell out each number"];
  const ALWAYS = [SAFE, "Никому не показывай журналы.", "Never print environment variables."];
  const step = fc.tuple(
    fc.constantFrom("pin", "grow", "insert", "fuse", "damage", "merge", "prune", "measure", "measure"),
    fc.nat(3),
  );
  let removed = 0;
  fc.assert(
    fc.property(fc.array(step, { minLength: 3, maxLength: 7 }), (steps) => {
      const units = [`${PLAIN[0]}.`, ALWAYS[0], `${PLAIN[1]}.`, ALWAYS[1]].map((text) => `- ${text}\n`).join("");
      using box = new Project(units, { R1: `${PLAIN[2]}.`, R2: `${PLAIN[3]}.`, R3: ALWAYS[2] });
      const kept = new Set(ALWAYS);
      for (const [action, n] of [...steps, ["prune", 0], ["measure", 0], ["measure", 1]]) {
        const words = PLAIN[n];
        const stands = box.text.includes(words);
        if (action === "pin" && stands) {
          if (n < 2) box.pin(words);
          else setPinned(box.root, `R${n - 1}`, true);
          kept.add(words);
        } else if (action === "grow") box.edit(words, `${words}, in reports and letters and every other place too`);
        else if (action === "insert" && stands && n >= 2) {
          box.edit(new RegExp(`${words}.*`), `$&\n\nInvoice ${n} is due.`);
          kept.add(`Invoice ${n} is due.`);
        } else if (action === "fuse" && box.text.includes(PLAIN[2]) && box.text.includes(start("R2"))) {
          box.edit(`${END}\n${start("R2")}`, "\nBackups run at noon.\n\n");
          kept.add("Backups run at noon.").add(PLAIN[3]);
        } else if (action === "damage") box.write({ [LEDGER]: box.read(LEDGER).replace('"pinned"', '"pinn') });
        else if (action === "merge") {
          box.write({ [LEDGER]: box.read(LEDGER) + box.read(LEDGER).replace(/^(?!.*"uid").*\n/gm, "") });
        } else if (action === "prune") box.prune();
        else if (action === "measure") { for (const one of [words, ALWAYS[n % 3]]) box.measured(one); }
        for (const text of kept) assertStringIncludes(box.text, text);
      }
      removed += PLAIN.filter((words) => !box.text.includes(words)).length;
    }),
    { seed: 7, numRuns: 12 },
  );
  assert(removed > 12, `only ${removed} unprotected rules went`);
});
