import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { amendRow, readLedger } from "../../core/rules/ledger/ledger.ts";
import { logCorrection } from "../../core/rules/ledger/corrections.ts";
import { removeRules } from "../../core/rules/remove/removal.ts";
import { placeRules, readRuleFiles } from "../../core/rules/files/rule_files.ts";
import { statOf } from "../../core/base/store/paths.ts";
import { openRoot } from "../../core/base/store/root.ts";
import { shareHome } from "../testing/env.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { appendRows } from "../../core/rules/ledger/append.ts";

const LEDGER = ".trimwrit/ledger.jsonl";
const MARKER = "<!-- trimwrit: R0001 case 0001, 2026-03-01: no emoji -->";
const END = "<!-- /trimwrit -->";
const integrate = (...more) => ["integrate", "0001", "--date", "2026-03-01", "--rule", "Never.", ...more];
const ledgerOf = (box) => readLedger(openRoot(box.dir));

/** A project whose first correction has a case. */
function project(files = {}, tags = ["emoji", "emoji"]) {
  const box = new Sandbox({ "evals/0001-no-emoji/prompt.md": "Write.", ...files });
  const root = openRoot(box.dir);
  const [first] = tags.map((tag) => logCorrection(root, { text: "no emoji", tag, source: "manual" }).correction);
  appendRows(root, [amendRow(first, "case", "0001")]);
  return box;
}

function removeAll(box) {
  const ledger = ledgerOf(box);
  const { own } = placeRules(ledger, readRuleFiles(ledger.root, ["CLAUDE.md"]));
  removeRules(ledger.root, own.map((placed) => ({ placed, reason: "inert", ground: "named" })));
}

describe("integrate", () => {
  it("adds a rule, then rewords it in place", async () => {
    using box = project({ "CLAUDE.md": "# Mine \u2014 all mine\n" });
    assertMatch(await box.ok(...integrate("--rule", "One.\n\nTwo.")), /^added R0001 in CLAUDE.md \(case 0001\)\n/);
    const [{ uid }] = ledgerOf(box).rules;
    box.write({ "CLAUDE.md": `${box.read("CLAUDE.md")}after\n` });
    assertEquals(await box.ok(...integrate()), "replaced R0001 in CLAUDE.md (case 0001)\n");
    assertEquals(box.read("CLAUDE.md"), `# Mine \u2014 all mine\n\n${MARKER}\nNever.\n${END}\nafter\n`);
    const { rules, corrections } = ledgerOf(box);
    assertEquals(rules.map((rule) => [rule.uid, rule.text, rule.status, rule.target, rule.evals]), [
      [uid, "Never.", "live", "CLAUDE.md", "evals"],
    ]);
    assertEquals(corrections.map(({ rule, promoted }) => [rule, promoted]), [["R0001", "R0001"], [null, "R0001"]]);
  });

  it("keeps the cases and the incident of a rule that it rewords, until others are given", async () => {
    using box = project({ "evals/0009-other/prompt.md": "Write." });
    await box.ok(...integrate("--rule", "Old.", "--case", "0001+0009", "--incident", "a client left"));
    await box.ok(...integrate());
    assertStringIncludes(box.read("CLAUDE.md"), "case 0001+0009, 2026-03-01: a client left -->\nNever.");
    await box.ok(...integrate("--case", "0001", "--incident", "no emoji"));
    assertEquals(box.read("CLAUDE.md"), `${MARKER}\nNever.\n${END}\n`);
  });

  it("ends a 0.x rule before the user's section, whatever end marker is left below", async () => {
    const rest = `\n## Deploy\n\nNotes.\n\nA later rule.\n${END}\n`;
    const before = `${MARKER}\nOld words.\n${rest}`;
    const ledger = `${JSON.stringify({ kind: "promotion", rule: "R0001" })}\n`;
    using box = project({ "CLAUDE.md": before, [LEDGER]: ledger });
    assertMatch(await box.ok("trim", "--list"), /Notes\./);
    removeAll(box);
    assertEquals(box.read("CLAUDE.md"), rest.slice(1));
    box.write({ "CLAUDE.md": `${box.read("CLAUDE.md")}\nMore.\n` });
    await box.ok("rule", "restore", "R0001");
    assertEquals(box.read("CLAUDE.md"), `${before}\nMore.\n`);
    await box.ok(...integrate());
    assertEquals(box.read("CLAUDE.md"), `${MARKER}\nNever.\n${END}\n${rest}\nMore.\n`);
  });

  it("shows the diff when it replaces words that were edited by hand", async () => {
    using box = project();
    await box.ok(...integrate());
    box.write({ "CLAUDE.md": box.read("CLAUDE.md").replace("Never.", "Never.\n\nMy note.") });
    assertMatch(await box.ok(...integrate()), /\n-My note\.\n/);
  });

  it("writes nothing until the route is earned, which an untagged correction can do", async () => {
    for (const tag of ["emoji", undefined]) {
      using box = project({}, [tag]);
      const before = box.read(LEDGER);
      for (const route of ["counter", "important"]) {
        assertEquals((await box.run(...integrate("--route", route))).code, 1);
      }
      assertEquals([box.read(LEDGER), statOf(box.path("CLAUDE.md"))], [before, null]);
      await box.ok(...integrate("--route", "important", "--incident", "it\nshipped --> twice"));
      assertStringIncludes(box.read("CLAUDE.md"), ": it shipped -- > twice -->\nNever.");
      assertEquals(ledgerOf(box).rules[0].status, "live");
    }
  });

  it("refuses bad input and changes nothing", async () => {
    const global = "<!-- trimwrit: R0001 case 0001, 2026-03-01: other -->\nTheirs.\n";
    const files = { "CLAUDE.md": "a\n", "open.md": "```\na\n", "a.json": "{}", "~/.claude/CLAUDE.md": global };
    using box = project({ ...files, "locked.md": "" });
    Deno.chmodSync(box.path("locked.md"), 0o444);
    const before = box.read(LEDGER);
    const TABLE = [
      ["--case", "0001+0009", "no case 0009"],
      ["--evals", "elsewhere", "no case 0001"],
      ["--rule", " ", "empty"],
      ["--rule", "a\n```sh\nb", "fence"],
      ["--rule", `a\n${END}`, "marker"],
      ["--rule", MARKER, "marker"],
      ["--rule", "<!-- a", "comment"],
      ["--rule-id", "R 1", "rule id"],
      ["--date", "2026-02-30", "YYYY-MM-DD"],
      ["--target", "a.json", "would break"],
      ["--target", "open.md", "fence"],
      ["--target", "locked.md", "read-only"],
      ["--target", "~/.claude/CLAUDE.md", "--rule-id"],
    ];
    for (const [flag, value, message] of TABLE) {
      const { code, stderr } = await box.run(...integrate(flag, value));
      assertEquals(code, 2, `${flag} ${value}`);
      assertStringIncludes(stderr, message);
    }
    assertEquals([box.read(LEDGER), ...Object.keys(files).map((name) => box.read(name))], [
      before,
      ...Object.values(files),
    ]);
  });

  it("uses # markers outside Markdown, and expands ~", async () => {
    using box = project();
    await box.ok(...integrate("--target", "~/.claude/rules.txt"));
    const expected = "# trimwrit: R0001 case 0001, 2026-03-01: no emoji\nNever.\n# /trimwrit\n";
    assertEquals(box.read("~/.claude/rules.txt"), expected);
    assertEquals(ledgerOf(box).rules.map(({ scope, target }) => [scope, target]), [["global", "~/.claude/rules.txt"]]);
  });

  it("takes over a block that 0.x left unpromoted, and keeps its words in the ledger", async () => {
    using box = project({ "CLAUDE.md": `${MARKER}\nOld words.\n\nafter\n` });
    await box.ok(...integrate());
    assertEquals(box.read("CLAUDE.md"), `${MARKER}\nNever.\n${END}\n\nafter\n`);
    assertStringIncludes(box.read(LEDGER), "Old words.");
  });
});

describe("rule restore and rule pin", () => {
  it("keep the BOM, line ends, link and mode through the whole life of a rule", async () => {
    const original = "\uFEFF# Mine\r\nno final line end";
    using box = project({ "~/dotfiles/rules.md": original });
    using _ = shareHome(box);
    Deno.chmodSync(box.path("~/dotfiles/rules.md"), 0o640);
    Deno.symlinkSync(box.path("~/dotfiles/rules.md"), box.path("CLAUDE.md"));
    await box.ok(...integrate("--rule", `a --> b\n\n\`\`\`\n${MARKER}\n\`\`\``));
    const written = `${original}\r\n\r\n${MARKER}\r\na --> b\r\n\r\n\`\`\`\r\n${MARKER}\r\n\`\`\`\r\n${END}`;
    assertEquals(box.read("CLAUDE.md"), written);
    const [rule] = ledgerOf(box).rules;

    removeAll(box);
    assertEquals(box.read("CLAUDE.md"), original);
    assertStringIncludes(await box.ok("log", "emoji are back", "--tag", "emoji"), "trimwrit rule restore R0001");
    assertStringIncludes((await box.run("rule", "pin", "R0001")).stderr, "rule restore R0001");

    assertMatch(await box.ok("rule", "restore", "R0001"), /^restored R0001 in CLAUDE.md/);
    assertEquals([box.read("CLAUDE.md"), ledgerOf(box).rules], [written, [rule]]);
    assertEquals(Deno.lstatSync(box.path("CLAUDE.md")).isSymlink, true);
    assertEquals(Deno.statSync(box.path("CLAUDE.md")).mode & 0o777, 0o640);
    const rows = box.read(LEDGER).trim().split("\n").map((line) => JSON.parse(line));
    assertEquals([rows.at(-1).kind, rows.at(-1).rule], ["promotion", "R0001"]);
    assertEquals(new Set(rows.flatMap(({ uid }) => uid ?? [])).size, rows.length);
    assertEquals((await box.run("rule", "restore", "R0001")).code, 2);
  });

  it("keep a pin through rewording, until it is cleared", async () => {
    using box = project();
    await box.ok(...integrate());
    await box.ok("rule", "pin", "R0001");
    await box.ok(...integrate("--rule", "Other words."));
    assertEquals(ledgerOf(box).rules[0].status, "pinned");
    assertEquals(JSON.parse(await box.ok("rule", "pin", "R0001", "--clear", "--json")).status, "live");
    assertEquals(ledgerOf(box).rules[0].status, "live");
  });
});
