// Everything the page shows of the life cycle: corrections, cases and rules, and the links between them.
import { join } from "@std/path";
import { PROMPT_FILE } from "../../cases/discover.ts";
import type { Correction } from "../../rules/ledger/ledger.ts";
import type { Catalog } from "../../rules/catalog.ts";
import { userPath } from "../../base/store/paths.ts";
import { privacyIn } from "../../base/store/private.ts";
import { type KnownCase, readCases, type Troubles } from "./cases.ts";
import { byDay, type DatedLine, type Day, deciding, type Result, resultOf } from "./result.ts";
import { readRules, type RuleFacts } from "./rules.ts";
import { memoized } from "../../base/memo.ts";

type Node =
  | { kind: "correction"; name: string } & Pick<Correction, "text" | "at" | "tag" | "consequence">
  | { kind: "case"; name: string; text: string | null; graders: string[]; result: Result }
  | { kind: "rule"; result: Result } & RuleFacts;

export interface Graph {
  nodes: Node[];
  /** Places in `nodes`. A correction leads straight to a rule only when none of its cases does. */
  links: [from: number, to: number][];
  days: Day[];
}

/**
 * The graph of the catalog's first ledger, which is the project's. `targets` are the rule files to read. A
 * `shared` graph has nothing of another ledger or of a private file.
 */
export function readGraph(catalog: Catalog, targets: readonly string[], troubles: Troubles, shared: boolean): Graph {
  const own = catalog.ledgers[0]!;
  const isHidden = shared ? privacyIn(own.root) : (): boolean => false;
  const shown = readRules(catalog, targets, troubles).filter(({ root, file }) =>
    root === own.root ? !(file && isHidden(userPath(root.dir, file))) : !shared
  );
  const isShown = ({ dir }: KnownCase): boolean => !isHidden(join(dir, PROMPT_FILE));
  const [nodes, links, rounds]: [Node[], Graph["links"], (readonly DatedLine[])[]] = [[], [], []];
  const placeCase = memoized((known: KnownCase): number => {
    const { name, prompt: text, graders } = known;
    rounds.push(known.rounds);
    return nodes.push({ kind: "case", name, text, graders, result: resultOf([known]) }) - 1;
  });
  for (const ledger of catalog.ledgers) {
    const rules = shown.filter(({ root }) => root === ledger.root);
    // Of a ledger that is not the project's own, only what leads to these rules is shown.
    if (ledger !== own && rules.length === 0) continue;
    const { all, cited, onTasks } = readCases(ledger.root, troubles);
    const casesOf = (items: readonly (string | null)[]): KnownCase[] => [
      ...new Set(items.flatMap((item) => item === null ? [] : cited.get(item)?.filter(isShown) ?? [])),
    ];
    const placeCorrection = memoized(({ id: name, text, at, tag, consequence, case: item }: Correction): number => {
      const place = nodes.push({ kind: "correction", name, text, at, tag, consequence }) - 1;
      for (const known of casesOf([item])) links.push([place, placeCase(known)]);
      return place;
    });
    const corrections = new Map(ledger.corrections.map((correction) => [correction.uid, correction]));
    for (const { root: _root, cases: items, corrections: behind, ...facts } of rules) {
      const cases = casesOf(items);
      const pools = Map.groupBy(cases, (known) => facts.origin === "adopted" ? "" : known.group ?? known);
      const results = [...pools.values()].map((pool) => {
        const result = resultOf(pool);
        // A case of a pool has no verdict of its own.
        for (const known of pool) Object.assign(nodes[placeCase(known)]!, { result });
        return result;
      });
      const place = nodes.push({ kind: "rule", ...facts, result: onTasks.get(facts.name) ?? deciding(results) }) - 1;
      for (const known of cases) links.push([placeCase(known), place]);
      for (const correction of behind.flatMap((uid) => corrections.get(uid) ?? [])) {
        const from = placeCorrection(correction);
        if (!casesOf([correction.case]).some((known) => cases.includes(known))) links.push([from, place]);
      }
    }
    if (ledger !== own) continue;
    ledger.corrections.filter((correction) => !(shared && correction.private)).forEach(placeCorrection);
    all.filter(isShown).forEach(placeCase);
  }
  return { nodes, links, days: byDay(rounds.flat()) };
}
