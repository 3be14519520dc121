// The ledger's fold holds every correction's words. This one keeps one number for each, and so streams.
import * as v from "valibot";
import { IdTable } from "../../base/store/id_table.ts";
import type { Dated, Log } from "./log.ts";
import { correctionUid } from "../../rules/ledger/legacy.ts";

const text = v.nullish(v.string());
const any = v.optional(v.unknown());
const ROW = v.variant("kind", [
  v.object({
    kind: v.literal("correction"),
    ...{ uid: text, id: v.string(), at: any, text, tag: text, case: text, promoted: text },
  }),
  v.object({ kind: v.literal("amend"), uid: text, id: v.string(), ref: text, field: v.string(), value: text }),
  v.object({ kind: v.picklist(["promotion", "removal", "rule", "change", "edit", "undo"]) }),
]);

/** A correction's state is one number: these two bits, and above them its tag's number from 1. */
const FLAGS = { case: 1, promoted: 2 };
const TAG_SHIFT = 2;

export type CorrectionCounts = Dated & Record<"tagged" | "distinct_tags" | "cased" | "promoted" | "malformed", number>;

class States {
  #states = new Uint32Array(256);
  #count = 0;
  readonly #tags = new IdTable();
  #tagCount = 0;

  get all(): Uint32Array {
    return this.#states.subarray(0, this.#count);
  }

  /** Returns the new correction's index. */
  add(): number {
    const { length, buffer } = this.#states;
    if (this.#count === length) this.#states = new Uint32Array(buffer.transfer(buffer.byteLength * 2));
    return this.#count++;
  }

  amend(index: number, field: string, value: string | null | undefined): void {
    const state = this.#states[index]!;
    if (field === "case" || field === "promoted") {
      this.#states[index] = value ? state | FLAGS[field] : state & ~FLAGS[field];
    } else if (field === "tag") {
      if (value && this.#tags.get(value) === undefined) this.#tags.set(value, ++this.#tagCount);
      this.#states[index] = (value ? this.#tags.get(value)! << TAG_SHIFT : 0) | state % (1 << TAG_SHIFT);
    }
  }

  having(test: (state: number) => number): number {
    return this.all.reduce((sum, state) => sum + (test(state) ? 1 : 0), 0);
  }
}

/** What a ledger's corrections add up to, with every amendment applied. A line that a merge left twice counts once. */
export function countCorrections(log: Log): CorrectionCounts {
  const [byUid, byId, amends] = [new IdTable(), new IdTable(), new IdTable()];
  const states = new States();
  for (const row of log.rows(ROW)) {
    if (row.kind === "correction") {
      const uid = correctionUid(row);
      if (byUid.get(uid) !== undefined) continue;
      const index = states.add();
      byUid.set(uid, index);
      byId.set(row.id, index);
      for (const field of ["tag", "case", "promoted"] as const) states.amend(index, field, row[field]);
      log.addTime(row.at);
    } else if (row.kind === "amend" && (!row.uid || amends.set(row.uid))) {
      const index = row.ref ? byUid.get(row.ref) : byId.get(row.id);
      if (index !== undefined) states.amend(index, row.field, row.value);
    }
  }
  const tags = new Set<number>();
  for (const state of states.all) if (state >> TAG_SHIFT) tags.add(state >> TAG_SHIFT);
  return {
    ...log.dated(states.all.length),
    tagged: states.having((state) => state >> TAG_SHIFT),
    distinct_tags: tags.size,
    cased: states.having((state) => state & FLAGS.case),
    promoted: states.having((state) => state & FLAGS.promoted),
    malformed: log.malformed,
  };
}
