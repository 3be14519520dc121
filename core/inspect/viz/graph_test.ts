import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { shareHome } from "../../../tools/testing/env.ts";
import { Sandbox } from "../../../tools/testing/sandbox.ts";
import { openRoot } from "../../base/store/root.ts";
import { readCatalog } from "../../rules/catalog.ts";
import { readGraph } from "./graph.ts";

const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const correction = (id, more) => ({ kind: "correction", uid: `c${id}`, id, text: "no", ...more });
const rule = (id, set) => ({ kind: "rule", rule: id, ref: id, set: { text: "Be brief.", status: "live", ...set } });

function graphOf(shared) {
  using box = new Sandbox({
    "evals/0001-brief/prompt.md": "Write.",
    ".trimwrit/ledger.jsonl": lines(
      correction("0001", { case: "0001" }),
      correction("0002"),
      correction("0003", { private: true }),
      rule("R0001", { cases: ["0001"], corrections: ["c0001", "c0002"] }),
    ),
    "~/.claude/.trimwrit/ledger.jsonl": lines(
      correction("0008"),
      correction("0009"),
      rule("R0009", { corrections: ["c0009"] }),
    ),
  });
  using _home = shareHome(box);
  const { nodes, links } = readGraph(readCatalog(openRoot(box.dir)), [], { damage: [], problems: [] }, shared);
  const names = nodes.map(({ name }) => name);
  return { names: names.toSorted(), links: links.map(([from, to]) => `${names[from]} > ${names[to]}`).sort() };
}

describe("readGraph", () => {
  it("leads a correction to its rule through its case if it can, and shows of another ledger only what leads to a rule", () => {
    assertEquals(graphOf(false), {
      names: ["0001", "0001-brief", "0002", "0003", "0009", "R0001", "global:R0009"],
      links: ["0001 > 0001-brief", "0001-brief > R0001", "0002 > R0001", "0009 > global:R0009"],
    });
  });

  it("finds in its file a rule of which the ledger has neither the words nor the file", () => {
    using box = new Sandbox({
      "CLAUDE.md": "# Rules\n\n<!-- trimwrit: R0001 case 0002, 2026-01-01: too long -->\nBe brief.\n",
      "evals/0002-brief/prompt.md": "Write.",
      ".trimwrit/ledger.jsonl": lines({ kind: "promotion", rule: "R0001", route: "counter", corrections: [] }),
    });
    using _home = shareHome(box);
    const { nodes, links } = readGraph(
      readCatalog(openRoot(box.dir)),
      ["CLAUDE.md"],
      { damage: [], problems: [] },
      false,
    );
    const { text, file, line, end } = nodes.find(({ kind }) => kind === "rule");
    assertEquals({ text, file, line, end }, { text: "Be brief.", file: "CLAUDE.md", line: 3, end: 4 });
    assertEquals(links.map((link) => link.map((at) => nodes[at].name)), [["0002-brief", "R0001"]]);
  });

  it("shares nothing private, and nothing of another ledger", () => {
    assertEquals(graphOf(true).names, ["0001", "0001-brief", "0002", "R0001"]);
  });
});
