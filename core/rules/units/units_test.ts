import { assert, assertEquals, assertNotEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import * as fc from "fast-check";
import { DOCUMENT } from "../../../tools/testing/rule_documents.ts";
import { setEnv } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../../base/errors.ts";
import { readLedger } from "../ledger/ledger.ts";
import { setPinned } from "../ledger/pin.ts";
import { removeBlocks, replaceBlock } from "../files/blocks.ts";
import { removeRules } from "../remove/removal.ts";
import { restoreRule } from "../remove/restore.ts";
import { placeRules, readRuleFiles } from "../files/rule_files.ts";
import { openRoot } from "../../base/store/root.ts";
import { statusOf } from "../../measure/trim/state.ts";
import { adoptUnit, overruleSafety } from "./adopt.ts";
import { fingerprints } from "./fingerprint.ts";
import { listUnits, placeAdopted, placeUnit } from "./units.ts";

const LEDGER = ".trimwrit/ledger.jsonl";

class Project extends Sandbox {
  root = openRoot(this.dir);

  constructor(text, more = {}) {
    super({ "CLAUDE.md": text, ...more });
    this.loseCache();
  }

  loseCache() {
    setEnv({ TRIMWRIT_HOME: this.path(`~/${crypto.randomUUID()}`) });
  }

  list(name = "CLAUDE.md") {
    return listUnits(readLedger(this.root), readRuleFiles(this.root, [name]));
  }

  ids(text) {
    if (text !== undefined) this.write({ "CLAUDE.md": text });
    return this.list().map(({ id }) => id);
  }

  place(unit) {
    return placeUnit({ ...unit, rule: adoptUnit(this.root, unit) });
  }

  remove(...units) {
    removeRules(this.root, units.map((unit) => ({ placed: this.place(unit), reason: "inert", ground: "named" })));
  }
}

describe("listUnits", () => {
  it("derives ids from the words, and writes nothing in the project", () => {
    using box = new Project("- Use tabs\n- Be bri\u00e9f\n");
    const [tabs, brief] = box.ids();
    box.loseCache();
    assertEquals(box.ids("\uFEFF# New\r\n* Be\r\n  brie\u0301f\r\n\r\nUse tabs"), [brief, tabs]);
    assertEquals([...Deno.readDirSync(box.dir)].map(({ name }) => name), ["CLAUDE.md"]);
  });

  const EDITS = [
    ["Run the tests before you commit", "Always run the unit tests before you commit.", true],
    ["Do not edit generated files", "Never edit generated files by hand", true],
    ["Use tabs", "Use tabs, not spaces", true],
    ["Keep each pull reqest small and about one topic", "Keep each pull request small and about one topic", true],
    ["Use tabs", "Never push to main", false],
    ["Use tabs for indentation", "Use spaces for indentation", false],
    ["Use tabs, not spaces", "Use spaces, not tabs", false],
    ["Always rebase before merging a branch", "Never rebase before merging a branch", false],
    ["Never push to main", "Never push to staging", false],
  ];
  for (const [before, after, same] of EDITS) {
    it(`takes "${after}" for ${same ? "an edit of" : "another rule than"} "${before}"`, () => {
      for (const adopted of [false, true]) {
        using box = new Project(`- ${before}\n`);
        const [unit] = box.list();
        if (adopted) adoptUnit(box.root, unit), box.loseCache();
        assertEquals(box.ids(`- ${after}\n`)[0] === unit.id, same);
      }
    });
  }

  it("follows a unit to another file, but not a copy", () => {
    using box = new Project("Use tabs.\n", { "b.md": "Use tabs.\n" });
    const { id } = adoptUnit(box.root, box.list()[0]);
    box.loseCache();
    assertNotEquals(box.list("b.md")[0].id, id);
    box.write({ "CLAUDE.md": "", "c.md": "# Style\nUse tabs.\n" });
    assertEquals(box.list("c.md")[0].rule.id, id);
  });

  it("keeps twins apart, and never hands on a removed id", () => {
    using box = new Project("# A\n- Same\n- Same\n# B\n- Same\n");
    const [first, ...others] = box.ids();
    assertEquals(new Set([first, ...others]).size, 3);
    box.remove(box.list()[0]);
    assertEquals(box.ids(), others);
    box.loseCache();
    assert(!box.ids().includes(first));
  });

  it("does not hand a deleted rule's id to a neighbour that reads like it", () => {
    const rule = (tool) => `- Run the ${tool} on every changed file before you open a pull request\n`;
    using box = new Project(rule("linter") + rule("formatter"));
    const [linter, formatter] = box.list();
    adoptUnit(box.root, linter);
    box.loseCache();
    assertEquals(box.ids(rule("formatter")), [formatter.id]);
  });

  it("does without a cache that cannot be written", () => {
    using box = new Project("Use tabs.\n");
    const ids = box.ids();
    setEnv({ TRIMWRIT_HOME: box.path("CLAUDE.md") });
    assertEquals(box.ids(), ids);
  });
});

describe("adoptUnit", () => {
  it("writes once, keeps a pin, and places the rules that have cases", () => {
    using box = new Project("# T\n- Use tabs\n- Be brief\n");
    const [tabs, brief] = box.list();
    const { id, origin, status, text, target, evals } = adoptUnit(box.root, tabs, { cases: ["tabs"] });
    assertEquals([origin, status, text, target, evals], ["adopted", "live", "- Use tabs", "CLAUDE.md", "evals"]);
    adoptUnit(box.root, brief);
    setPinned(box.root, id, true);
    const ledger = box.read(LEDGER);
    assertEquals([adoptUnit(box.root, tabs, { cases: ["tabs"] }).status, box.read(LEDGER)], ["pinned", ledger]);
    const placed = placeAdopted(readLedger(box.root), readRuleFiles(box.root, ["CLAUDE.md"]));
    assertEquals(placed.map(({ block }) => [block.cases, block.line, block.end]), [[["tabs"], 2, 2]]);
    assertEquals(replaceBlock(tabs.file.text, placed[0].block, "- No tabs"), "# T\n- No tabs\n- Be brief\n");
  });

  it("makes one rule of two branches' adoptions, and the pin of one holds", () => {
    using ours = new Project("Use tabs.\n");
    setPinned(ours.root, adoptUnit(ours.root, ours.list()[0]).id, true);
    using theirs = new Project("Use tabs.\n");
    adoptUnit(theirs.root, theirs.list()[0], { cases: ["tabs"] });
    ours.write({ [LEDGER]: ours.read(LEDGER) + theirs.read(LEDGER) });
    assertEquals(readLedger(ours.root).rules.map(({ status, cases }) => [status, cases]), [["pinned", ["tabs"]]]);
  });

  const PRIVATE = { "CLAUDE.local.md": "Call me Marmot", "~/mine.md": "Call me Marmot", "a.md": "password=Marmot42" };
  for (const [name, words] of Object.entries(PRIVATE)) {
    it(`keeps the private words of ${name} out of the ledger, and still restores them`, () => {
      const text = `- ${words}\n- Be brief`;
      using box = new Project("", { [name]: text });
      const home = Deno.env.get("TRIMWRIT_HOME");
      const path = box.path(name);
      const [secret, brief] = box.list(path);
      box.remove(secret, brief);
      box.loseCache();
      if (!name.startsWith("~")) assertThrows(() => restoreRule(box.root, secret.id), Refusal, "is private");
      setEnv({ TRIMWRIT_HOME: home });
      for (const { id } of [secret, brief]) restoreRule(box.root, id, path);
      assertEquals([box.read(name), box.read(LEDGER).includes("Marmot")], [text, false]);
    });
  }
});

describe("removing and restoring units", () => {
  it("leaves what removeBlocks gives, marker blocks included, and gives back every byte in any order", () => {
    const order = fc.array(fc.nat(9), { minLength: 7, maxLength: 7 });
    const live = [0, 1, 2, 3].map((n) => `${JSON.stringify({ kind: "promotion", rule: `R${n}` })}\n`).join("");
    fc.assert(
      fc.property(DOCUMENT, order, order, (original, rounds, ranks) => {
        using box = new Project(original, { [LEDGER]: live });
        const removed = new Set();
        for (const round of [0, 1]) {
          const ledger = readLedger(box.root);
          const [file] = readRuleFiles(box.root, ["CLAUDE.md"]);
          const chosen = (_, index) => rounds[index % 7] % 3 <= round;
          const placed = listUnits(ledger, [file]).filter(chosen).map((unit) => box.place(unit))
            .concat(round === 1 ? placeRules(ledger, [file]).own : []);
          removeRules(box.root, placed.map((one) => ({ placed: one, reason: "inert", ground: "named" })));
          assertEquals(box.read("CLAUDE.md"), removeBlocks(file.text, placed.map(({ block }) => block)));
          for (const { rule } of placed) removed.add(rule.id);
        }
        const ranked = [...removed].map((id, index) => [ranks[index % 7], id]).sort();
        for (const [, id] of ranked) restoreRule(box.root, id);
        assertEquals(box.read("CLAUDE.md"), original);
      }),
      { seed: 3, numRuns: 60 },
    );
  });

  const LIST = "# A\n\nIn tests:\n- Use fakes\n- Never sleep\n- Keep them quick\n\n# B\n\nLast.\n";
  const SINCE = {
    "into its list": [[1], (text) => text.replace("Use fakes", "Use stubs"), "nearby", LIST.replace("fakes", "stubs")],
    "with its lead-in": [
      [0, 1, 2],
      (text) => `${text}\nNew.\n`,
      "nearby",
      "# A\n\nIn tests:\n- Use fakes\n\n# B\n\nLast.\n\nNew.\n",
    ],
    "at the end of another file": [[1], () => "Other.\n", "end", "Other.\n\nIn tests:\n- Never sleep\n"],
    "nowhere when it was typed back": [[1], () => `${LIST}\nNew.\n`, "present", `${LIST}\nNew.\n`],
  };
  for (const [name, [cut, edit, landing, expected]] of Object.entries(SINCE)) {
    it(`puts an item back ${name}`, () => {
      using box = new Project(LIST);
      const units = box.list().filter((_, index) => cut.includes(index));
      box.remove(...units);
      box.ids(edit(box.read("CLAUDE.md")));
      assertEquals([restoreRule(box.root, units[0].id).blocks[0].landing, box.read("CLAUDE.md")], [landing, expected]);
      assert(box.ids().includes(units[0].id));
    });
  }
});

const UNMEASURED = { summaries: new Map(), verdicts: new Map() };
const states = (box) => box.list().map((unit) => statusOf(unit, [], UNMEASURED).state);

it("lets the owner overrule safety for one unit, until its words change", () => {
  using box = new Project("- Never call the old secrets helper by its first name.\n- Never force-push.\n");
  const [unit] = box.list();
  assertEquals(statusOf(unit, [], UNMEASURED).matched, ["never", "secrets"]);
  overruleSafety(box.root, unit.id, true);
  assertEquals(states(box), ["untested", "safety"]);
  overruleSafety(box.root, unit.id, false);
  assertEquals(states(box), ["safety", "safety"]);
  overruleSafety(box.root, unit.id, true);
  assertEquals(box.ids(box.read("CLAUDE.md").replace("name.", "name again."))[0], unit.id);
  assertEquals(states(box), ["safety", "safety"]);
});

describe("a unit that was adopted when its lines were split otherwise", () => {
  const TABLE = `| a | b |\n|---|---|${[..."1234567"].map((n) => `\n| job ${n} | ${n} |`).join("")}`;
  const FORMER = {
    "a member of a set": ["- `a` - First\n- `b` - Second\n- `c` - Third", 4, 4],
    "a label": ["**Web** (web/)\n- Serves pages\n- Holds forms", 3, 3],
    "a whole table": [TABLE, 3, 11],
  };
  for (const [name, [body, start, end]] of Object.entries(FORMER)) {
    const original = `# T\n\n${body}\n`;
    const text = original.split("\n").slice(start - 1, end).join("\n");
    const former = { id: "U00000a", line: start, end, text, headings: ["T"], lead: null };
    const { hash, section, copy } = fingerprints("CLAUDE.md", [former])[0];
    const adopted = (status) => {
      const box = new Project(original);
      const set = { status, text, details: { unit: { hash, section, copy } } };
      const [unit] = box.list();
      return [box, { ...former, file: unit.file, rule: adoptUnit(box.root, { ...unit, id: former.id }, set) }];
    };
    it(`keeps its pin: ${name}`, () => {
      using box = adopted("pinned")[0];
      assertEquals([...new Set(states(box))], ["pinned"]);
    });
    it(`is restored: ${name}`, () => {
      const [project, unit] = adopted("live");
      using box = project;
      removeRules(box.root, [{ placed: placeUnit(unit), reason: "inert", ground: "named" }]);
      assertNotEquals(box.read("CLAUDE.md"), original);
      restoreRule(box.root, former.id);
      assertEquals(box.read("CLAUDE.md"), original);
    });
  }
});
