// The one writer of the ledger. Private words and secrets stop here, whoever made the line.
import { localStamp } from "../../base/time.ts";
import { mapTexts, refuseSecrets, withoutSecrets } from "../../base/store/committed.ts";
import { appendJsonl, newUid } from "../../base/store/jsonl.ts";
import { userPath } from "../../base/store/paths.ts";
import { isInState, privacyIn } from "../../base/store/private.ts";
import { type Root, withRootLock } from "../../base/store/root.ts";
import { readLedger } from "./ledger.ts";
import type { NewRow } from "./rows.ts";
import { storePrivately } from "./private_fields.ts";
import { memoized } from "../../base/memo.ts";

/** What an undo puts back. These are exact, or they are left out. */
const NO_EXACT_WORDS = { text: undefined, lead: undefined, undo: undefined, stretches: undefined, replaced: undefined };

/** What a team may see of a line about a private file: ids, states, paths and hashes. */
export function publicPart(row: NewRow): NewRow {
  switch (row.kind) {
    case "correction":
      return { ...row, text: "[private]", consequence: null, tag: null };
    case "promotion":
      return { ...row, ...NO_EXACT_WORDS, tag: null, consequence: null };
    case "removal":
      return { ...row, ...NO_EXACT_WORDS, reason: "", numbers: undefined };
    case "change":
      return { ...row, reason: "" };
    case "edit":
      return { ...row, ...NO_EXACT_WORDS };
    case "rule": {
      const { text, incident, tag, cases, details } = row.set;
      const { unit, drafted_for, not_safety } = details ?? {};
      const set = {
        ...row.set,
        ...text && { text: null },
        ...incident && { incident: null },
        ...tag && { tag: null },
        cases: cases?.map((name) => name.split("-")[0]!),
        details: details && { unit, drafted_for, not_safety },
      };
      return { ...row, ...NO_EXACT_WORDS, set };
    }
    default:
      return row;
  }
}

/** The file that each of these lines is about, if any. */
export function sourcesOf(root: Root, rows: readonly NewRow[]): (string | undefined)[] {
  const set = new Map<string, string>();
  for (const row of rows) {
    if (row.kind !== "rule" || !row.set.target) continue;
    for (const uid of [row.ref, ...row.set.corrections ?? []]) set.set(uid, row.set.target);
  }
  let known: Map<string, string | null> | undefined;
  return rows.map((row) => {
    if ("target" in row && row.target) return row.target;
    if (row.kind === "correction") return set.get(row.uid ?? "");
    if (row.kind === "amend" || !("ref" in row) || row.ref === undefined) return undefined;
    return set.get(row.ref) ??
      (known ??= new Map(readLedger(root).rules.map(({ uid, target }) => [uid, target]))).get(row.ref) ?? undefined;
  });
}

/** The line as it is committed. Whatever an undo or this machine needs of the rest stays in the state folder. */
function committed(
  root: Root,
  row: NewRow & { uid: string },
  check: (text: string) => string,
  isPrivate: boolean,
  isFiled: boolean,
): NewRow {
  if (row.kind === "rule" && !isPrivate) {
    // A teammate's copy of these is the one in the ledger.
    const { text, origin, details } = row.set;
    if (text && !isFiled && origin !== "adopted" && check(text) !== text) {
      refuseSecrets(root.ledger, text, `the rule ${row.rule}`);
    }
    const { pattern = "" } = Object(details?.guard);
    if (pattern) refuseSecrets(root.ledger, pattern, `the guard of ${row.rule}`);
  }
  // Lines are checked together too, since a private key spans several.
  const joined = "stretches" in row ? row.stretches?.flatMap(({ lines = [] }) => lines).join("\n") ?? "" : "";
  const safe = mapTexts(isPrivate ? publicPart(row) : row, check);
  const [before, after] = [Object.entries(row), new Map(Object.entries(safe))];
  const changed = before.filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(after.get(key)));
  const inexact = row.kind !== "correction" &&
    (changed.some(([key]) => key in NO_EXACT_WORDS) || check(joined) !== joined);
  const kept = isPrivate
    ? changed
    : before.filter(([key]) => inexact && key in NO_EXACT_WORDS || key === "set" && changed.length > 0);
  if (kept.length === 0) return safe;
  storePrivately(row.uid, Object.fromEntries(kept));
  return { ...safe, ...inexact && NO_EXACT_WORDS, private: true } as NewRow;
}

/** Appends lines in one write, each with its time and a uid. They are on the disk when this returns. */
export function appendRows(root: Root, rows: readonly NewRow[]): void {
  const at = localStamp();
  withRootLock(root, () => {
    const stamped = rows.map((row) => ({ ...row, at: row.at ?? at, uid: row.uid ?? newUid() }));
    const isPrivate = privacyIn(root);
    // Most values recur from row to row.
    const check = memoized((text: string) => withoutSecrets(root.ledger, text));
    const lines = isInState(root.ledger)
      ? stamped
      : sourcesOf(root, stamped).map((source, index) =>
        committed(root, stamped[index]!, check, !!source && isPrivate(userPath(root.dir, source)), !!source)
      );
    appendJsonl(root.ledger, lines);
    const file = Deno.openSync(root.ledger, { append: true });
    try {
      file.syncSync();
    } finally {
      file.close();
    }
  });
}
