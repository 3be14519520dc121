import { assert, assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { DOCUMENT } from "../../../tools/testing/rule_documents.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { Refusal } from "../../base/errors.ts";
import { statOf } from "../../base/store/paths.ts";
import { openRoot } from "../../base/store/root.ts";
import { plainText, splitLines } from "../../base/text.ts";
import { openRuleFile } from "../../rules/files/rule_files.ts";
import { readLedger } from "../../rules/ledger/ledger.ts";
import { applyPlan, restoreChanges, restoredIds } from "./apply.ts";
import { planChanges, whyItDoesNotFit } from "./plan.ts";
import * as fc from "fast-check";

const FILE = "CLAUDE.md";
const PAGE = "docs/agent/page.md";
const change = (id, edit) => ({
  id,
  kind: "k",
  file: FILE,
  line: edit.line,
  end: edit.end ?? edit.line,
  evidence: "",
  edit,
});
const cut = (id, line, end = line) => change(id, { action: "cut", line, end });
const swap = (id, line, from, to) => change(id, { action: "replace", line, from, to });
const move = (id, line, end, leave = "") =>
  change(id, { action: "move", line, end, to: PAGE, head: "# Page\n\n", leave });

function plan(box, changes) {
  const files = new Map();
  const open = (name) => files.get(name) ?? files.set(name, openRuleFile(openRoot(box.dir), name)).get(name);
  const lines = splitLines(plainText(open(FILE).text));
  const worded = changes.map((one) => ({
    ...one,
    edit: { ...one.edit, text: lines.slice(one.line - 1, one.end).join("") },
  }));
  return planChanges(worded.filter((one) => !whyItDoesNotFit(one, lines, open)), open);
}
const apply = (box, ...changes) => applyPlan(openRoot(box.dir), plan(box, changes));
const restore = (box, id) => restoreChanges(openRoot(box.dir), id);

describe("a cut", () => {
  const TABLE = {
    "takes one gap along": ["a\n\nb\n\nc\n", [3], "a\n\nc\n"],
    "leaves no blank line at the top": ["a\n\nb\n", [1], "b\n"],
    "keeps a missing final line end, a BOM and CRLF": ["\uFEFFa\r\n\r\nb\r\n\r\nc", [1, 5], "\uFEFFb"],
    "keeps mixed line ends": ["a\r\nb\nc\r\nd\n", [3], "a\r\nb\nd\n"],
    "takes emptied headings": ["# T\n\nx\n\n## A\n\n### B\n\n- b\n\n## C\n\nc\n", [9], "# T\n\nx\n\n## C\n\nc\n"],
    "takes an underlined heading": ["x\n\nTitle\n-----\n\nb\n", [6], "x\n"],
    "leaves a heading that was empty before": ["# A\n# B\nb\nc\n", [3], "# A\n# B\nc\n"],
    "takes a label with its last item": ["x\n\n**Tools:**\n- a\n- b\n\ny\n", [4, 5], "x\n\ny\n"],
    "leaves a label that has an item": ["Tools:\n- a\n- b\n", [2], "Tools:\n- b\n"],
    "takes an item that only leads others": ["- Tools:\n  - a\n- b\n", [2], "- b\n"],
    "takes a table's header": ["x\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\ny\n", [5], "x\n\ny\n"],
    "takes an emptied fence and its lead-in": ["x\n\nRun:\n\n```sh\n# a\n\nb\n```\n\ny\n", [6, 8], "x\n\ny\n"],
    "leaves no blank line at the end of a fence": ["```\na\n\nb\n```\n", [4], "```\na\n```\n"],
    "gives a tree's corner to the entry above": [
      "```\ns/\n├── a\n├── b\n└── c\n```\n",
      [4, 5],
      "```\ns/\n└── a\n```\n",
    ],
    "does so in ASCII, with CRLF": ["```\r\n|-- a\r\n`-- b\r\n```\r\n", [3], "```\r\n`-- a\r\n```\r\n"],
    "takes the lines that led to a tree's last entries": [
      "```\n├── a/\n│   ├── b/\n│   │   └── c\n│   └── d\n└── e\n```\n",
      [5, 6],
      "```\n└── a/\n    └── b/\n        └── c\n```\n",
    ],
    "redraws nothing for an only child": ["```\n├── a/\n│   └── b\n└── c\n```\n", [3], "```\n├── a/\n└── c\n```\n"],
    "leaves one ruler of two": ["a\n\n---\n\nb\n\n---\n\nc\n", [5], "a\n\n---\n\nc\n"],
    "leaves no ruler on the first line": ["a\n\n---\n\nb\n", [1], "b\n"],
    "is blocked where a sentence would lead nowhere": ["It is slow. Run:\n\n- a\n", [3], "It is slow. Run:\n\n- a\n"],
  };
  for (const [name, [before, lines, after]] of Object.entries(TABLE)) {
    it(name, () => {
      using box = new Sandbox({ [FILE]: before });
      assertEquals(plan(box, lines.map((line) => cut(`${line}`, line))).edits[0]?.after ?? before, after);
    });
  }
});

describe("applying", () => {
  const TEXT = "# T\n\n## Release\n\nTag it with old.sh.\nPush the tag.\n\n## Style\n\n- one\n- two\n- three\n";

  it("draws a tree as it was when its last entry is restored", () => {
    const tree = "```\n├── a/\n│   ├── b\n│   └── c\n└── d\n```\n";
    using box = new Sandbox({ [FILE]: tree });
    apply(box, cut("c", 4), cut("d", 5));
    restore(box, "d");
    assertEquals(box.read(FILE), "```\n├── a/\n│   └── b\n└── d\n```\n");
    restore(box, "c");
    assertEquals(box.read(FILE), tree);
  });

  it("lets the outer change win, and a replacement travel with a move", () => {
    using box = new Sandbox({ [FILE]: TEXT });
    apply(box, swap("s", 5, "old", "$&new"), move("m", 3, 6, "See the page.\n"), cut("in", 11), cut("out", 10, 11));
    assertEquals(box.read(FILE), "# T\n\nSee the page.\n\n## Style\n\n- three\n");
    assertEquals(box.read(PAGE), "# Page\n\n## Release\n\nTag it with $&new.sh.\nPush the tag.\n");
    restore(box, "s");
    assert(box.read(PAGE).includes("old.sh"));
    restore(box, "out");
    assertEquals([...restoredIds(readLedger(openRoot(box.dir)))].sort(), ["in", "out", "s"]);
    assertThrows(() => restore(box, "s"), Refusal, "already");
  });

  it("leaves a false line, and its heading, out of moved text", () => {
    using box = new Sandbox({ [FILE]: TEXT });
    apply(box, move("m", 3, 12), cut("c", 5, 6));
    assertEquals(box.read(PAGE), "# Page\n\n## Style\n\n- one\n- two\n- three\n");
    restore(box, "m");
    assertEquals(box.read(FILE), TEXT);
  });

  it("writes nothing when a file changed or is read-only, and keeps links and modes", () => {
    using box = new Sandbox({ "real.md": TEXT });
    Deno.symlinkSync("real.md", box.path(FILE));
    const early = plan(box, [move("m", 3, 6)]);
    box.write({ "real.md": `${TEXT}- four\n` });
    assertThrows(() => applyPlan(openRoot(box.dir), early), Refusal, "changed since");
    Deno.chmodSync(box.path("real.md"), 0o444);
    assertThrows(() => apply(box, move("m", 3, 6)), Refusal, "read-only");
    assertEquals([statOf(box.path("docs")), statOf(box.path(".trimwrit"))], [null, null]);
    Deno.chmodSync(box.path("real.md"), 0o640);
    apply(box, cut("c", 10));
    assertEquals([Deno.lstatSync(box.path(FILE)).isSymlink, statOf(box.path(FILE)).mode & 0o777], [true, 0o640]);
  });

  it("keeps a secret out of the ledger, and still restores it", () => {
    const text = `a\nToken: ghp_${"a1B2".repeat(9)}\n`;
    using box = new Sandbox({ [FILE]: text });
    using _ = shareHome(box);
    apply(box, cut("c", 2));
    assert(!box.read(".trimwrit/ledger.jsonl").includes("ghp_"));
    restore(box, "c");
    assertEquals(box.read(FILE), text);
  });

  const EDITS = {
    "a new top": (text) => `Intro.\n\n${text}`,
    "a reworded neighbour": (text) => text.replace("- one", "- one, reworded"),
    "a reworded replaced line": (text) => text.replace("Tag it", "Always tag it"),
    "other line ends": (text) => text.replaceAll("\n", "\r\n"),
  };
  for (const [name, edit] of Object.entries(EDITS)) {
    it(`is undone after ${name}`, () => {
      using box = new Sandbox({ [FILE]: TEXT });
      const call = apply(box, cut("c", 11), swap("s", 5, "old", "new"));
      box.write({ [FILE]: edit(box.read(FILE)) });
      restore(box, call);
      assertEquals(box.read(FILE), edit(TEXT));
    });
  }

  it("puts back nothing that git has put back, and keeps what was added to a moved page", () => {
    using box = new Sandbox({ [FILE]: TEXT });
    const call = apply(box, move("m", 3, 6, "See the page.\n"), cut("c", 11), swap("s", 12, "three", "3"));
    box.write({ [FILE]: TEXT, [PAGE]: `${box.read(PAGE)}Mine.\n` });
    restore(box, call);
    assertEquals([box.read(FILE), box.read(PAGE)], [TEXT, "Mine.\n"]);
  });

  it("does not let a cloned ledger write outside the project", () => {
    using box = new Sandbox({ [FILE]: TEXT });
    apply(box, cut("c", 11));
    box.write({ ".trimwrit/ledger.jsonl": box.read(".trimwrit/ledger.jsonl").replaceAll(FILE, "../CLAUDE.md") });
    assertThrows(() => restore(box, "c"), Refusal, "no rule file of this project");
  });

  it("is undone to the byte in any order, over several calls and another edit", () => {
    const CALL = fc.array(fc.tuple(fc.nat(3), fc.nat(60), fc.nat(3)), { minLength: 1, maxLength: 5 });
    const calls = fc.array(CALL, { minLength: 1, maxLength: 3 });
    const order = fc.array(fc.nat(99), { minLength: 15, maxLength: 15 });
    const holds = (document, calls, order, edited) => {
      const top = (text) => text.replace(/^\uFEFF?/, `$&Top.${/\r\n/.test(document) ? "\r\n" : "\n"}`);
      using box = new Sandbox({ [FILE]: document });
      const ids = calls.flatMap((picks, call) => {
        const lines = splitLines(plainText(box.read(FILE)));
        const made = plan(
          box,
          picks.map(([action, at, more], n) => {
            const [id, line] = [`${call}-${n}`, 1 + at % Math.max(1, lines.length)];
            const end = Math.min(lines.length, line + more);
            if (action === 0) return swap(id, line, /[a-z]+/.exec(lines[line - 1] ?? "")?.[0] ?? "none", `<${id}>`);
            return action === 1 ? move(id, line, end, more % 2 ? `See ${id}.\n` : "") : cut(id, line, end);
          }),
        );
        if (made.edits.length === 0) return [];
        applyPlan(openRoot(box.dir), made);
        return made.changes.map(({ id }) => id);
      });
      edited &&= /\n/.test(box.read(FILE));
      if (edited) box.write({ [FILE]: top(box.read(FILE)) });
      for (const pick of order) if (ids.length > 0) restore(box, ids.splice(pick % ids.length, 1)[0]);
      // Where the first lines were cut, the new one may land on either side of them.
      assertEquals(edited ? box.read(FILE).replace(/Top\.\r?\n/, "") : box.read(FILE), document);
      assertEquals([edited && !box.read(FILE).includes("Top."), statOf(box.path("docs"))], [false, null]);
    };
    fc.assert(fc.property(DOCUMENT, calls, order, fc.boolean(), holds), {
      seed: 13,
      numRuns: 100,
    });
  });
});
