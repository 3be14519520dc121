// Everything the page shows of the life cycle: corrections, cases and rules, and the links between them.
import { join } from "@std/path";
import { PROMPT_FILE } from "../../cases/discover.ts";
import type { Correction, Ledger } from "../../rules/ledger/ledger.ts";
import type { Catalog } from "../../rules/catalog.ts";
import { userPath } from "../../base/store/paths.ts";
import { privacyIn } from "../../base/store/private.ts";
import { type KnownCase, readCases, type Troubles } from "./cases.ts";
import { byDay, type DatedLine, type Day, deciding, type Result, resultOf } from "./result.ts";
import { type LinkedRule, readRules, type RuleFacts } from "./rules.ts";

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

class Builder {
  readonly nodes: Node[] = [];
  readonly links: Graph["links"] = [];
  readonly rounds: (readonly DatedLine[])[] = [];
  readonly #places = new Map<object, number>();

  /** With `isPrivate`, what it says yes to is left out. */
  constructor(private readonly isPrivate?: (path: string) => boolean) {}

  /** The place of a record's node, which is made on first use. */
  place(record: object, make: (place: number) => Node): number {
    let place = this.#places.get(record);
    if (place === undefined) {
      this.#places.set(record, place = this.#places.size);
      this.nodes[place] = make(place);
    }
    return place;
  }

  /** Of a ledger that is not the project's own, only what leads to these rules is shown. */
  add(ledger: Ledger, rules: readonly LinkedRule[], whole: boolean, troubles: Troubles): void {
    const { all, cited, onTasks } = readCases(ledger.root, troubles);
    const isShown = ({ dir }: KnownCase): boolean => !this.isPrivate?.(join(dir, PROMPT_FILE));
    const casesOf = (items: readonly (string | null)[]): KnownCase[] => [
      ...new Set(items.flatMap((item) => item === null ? [] : cited.get(item)?.filter(isShown) ?? [])),
    ];
    const placeCase = (known: KnownCase): number =>
      this.place(known, () => {
        this.rounds.push(known.rounds);
        const { name, prompt: text, graders } = known;
        return { kind: "case", name, text, graders, result: resultOf([known]) };
      });
    const placeCorrection = (correction: Correction): number =>
      this.place(correction, (place) => {
        for (const known of casesOf([correction.case])) this.links.push([place, placeCase(known)]);
        const { id: name, text, at, tag, consequence } = correction;
        return { kind: "correction", name, text, at, tag, consequence };
      });

    const corrections = new Map(ledger.corrections.map((correction) => [correction.uid, correction]));
    for (const { root: _root, cases: items, corrections: behind, ...facts } of rules) {
      const cases = casesOf(items);
      const pools = Map.groupBy(cases, (known) => facts.origin === "adopted" ? "" : known.group ?? known);
      const result = deciding([...pools.values()].map((pool) => {
        const shared = resultOf(pool);
        // A case of a pool has no verdict of its own.
        for (const known of pool) Object.assign(this.nodes[placeCase(known)]!, { result: shared });
        return shared;
      }));
      const place = this.place(facts, () => ({ kind: "rule", ...facts, result: onTasks.get(facts.name) ?? result }));
      for (const known of cases) this.links.push([placeCase(known), place]);
      for (const correction of behind.flatMap((uid) => corrections.get(uid) ?? [])) {
        const from = placeCorrection(correction);
        if (!casesOf([correction.case]).some((known) => cases.includes(known))) this.links.push([from, place]);
      }
    }
    if (!whole) return;
    ledger.corrections.filter((correction) => !(this.isPrivate && correction.private)).forEach(placeCorrection);
    all.filter(isShown).forEach(placeCase);
  }
}

/**
 * The graph of the catalog's first ledger, which is the project's. `targets` are the rule files to read. A
 * `shared` graph has nothing of another ledger or of a private file.
 */
export function readGraph(catalog: Catalog, targets: readonly string[], troubles: Troubles, shared = false): Graph {
  const own = catalog.ledgers[0]!;
  const isPrivate = shared ? privacyIn(own.root) : undefined;
  const shown = readRules(catalog, targets, troubles).filter(({ root, file }) =>
    !isPrivate || (root === own.root && !(file && isPrivate(userPath(root.dir, file))))
  );
  const builder = new Builder(isPrivate);
  for (const ledger of catalog.ledgers) {
    const rules = shown.filter(({ root }) => root === ledger.root);
    if (ledger === own || rules.length > 0) builder.add(ledger, rules, ledger === own, troubles);
  }
  return { nodes: builder.nodes, links: builder.links, days: byDay(builder.rounds.flat()) };
}
