// Where a file and the ledger disagree.
import { excerpt } from "../../../base/text.ts";
import { brokenMarkers } from "../../files/broken_markers.ts";
import { pinClashes } from "../../ledger/pin.ts";
import { listUnits } from "../../units/units.ts";
import type { Check } from "../check.ts";
import type { Finding } from "../finding.ts";

export const brokenPairs: Check = {
  kinds: { "broken-marker": { summary: "A rule's marker that is damaged or lacks its pair", isAboutForm: true } },
  find: ({ documents, ledger }) =>
    documents.flatMap((document) =>
      brokenMarkers(ledger, document).map((fault) => ({ file: document.name, kind: "broken-marker", ...fault }))
    ),
};

/** Pins that hold nothing: another branch removed the rule, or its words are gone from the file. */
export const lostPins: Check = {
  kinds: { "lost-pin": { summary: "A pin that holds nothing" } },
  find({ documents, ledger }): Finding[] {
    const clashes = pinClashes(ledger).map(({ rule, ...fault }): Finding => (
      { file: rule.target ?? ".trimwrit/ledger.jsonl", line: 1, kind: "lost-pin", ...fault }
    ));
    const names = new Set(documents.map(({ name }) => name));
    const pinned = ledger.rules.filter(({ status, origin, target }) =>
      status === "pinned" && origin === "adopted" && names.has(target ?? "")
    );
    if (pinned.length === 0) return clashes;
    const inBlocks = new Set(listUnits(ledger, documents).flatMap(({ id, pinnedWith }) => [id, pinnedWith]));
    const isThere = (words: string | null): boolean => !!words && documents.some(({ text }) => text.includes(words));
    return clashes.concat(
      pinned.filter(({ id, text }) => !inBlocks.has(id) && !isThere(text)).map(({ id, target, text }) => ({
        file: target!,
        line: 1,
        kind: "lost-pin",
        message: `${id} is pinned, and nothing here reads like it any more${text ? `: "${excerpt(text, 60)}"` : ""}.`,
        remedy: `Pin the unit that took its place, if any, and run trimwrit rule pin --clear ${id}.`,
      })),
    );
  },
};
