import { assertEquals } from "@std/assert";
import { it } from "@std/testing/bdd";
import * as v from "valibot";
import { foldRows } from "./fold.ts";
import { chooseIds, renumberRows, sharedIds } from "./renumber.ts";
import { ROW } from "./rows.ts";

const ledgerOf = (rows) => ({ ...foldRows(rows.map((row) => v.parse(ROW, row))), damage: [] });

/** The lines of a branch that took 0001, R0001 and Rx on that day. */
const branch = (name, at) => [
  { kind: "correction", uid: name, id: "0001", at, text: name, rule: "R0001", promoted: "R0001" },
  { kind: "rule", rule: "R0001", ref: `${name}-rule`, at, set: { corrections: [name] } },
  { kind: "rule", rule: "Rx", ref: `${name}-other`, at, set: {} },
];

it("renumbering moves the later branch's ids past every case, whichever side of the merge it is on", () => {
  const [early, late] = [branch("early", "2026-03-01"), branch("late", "2026-03-02")];
  for (const rows of [[...early, ...late], [...late, ...early]]) {
    const merged = ledgerOf(rows);
    assertEquals(sharedIds(merged), ["0001", "R0001", "Rx"]);
    const mended = ledgerOf([...rows, ...renumberRows(merged, chooseIds(merged, ["0002-taken"]))]);
    assertEquals(mended.corrections.map(({ uid, id, rule, promoted }) => [uid, id, rule, promoted]), [
      ["early", "0001", "R0001", "R0001"],
      ["late", "0003", "R0003", "R0003"],
    ]);
    assertEquals(mended.rules.map(({ uid, id }) => `${uid} ${id}`), [
      "early-rule R0001",
      "late-rule R0003",
      "early-other Rx",
      "late-other Rxb",
    ]);
  }
});
