// Fits what there is to say into one text. An item is given whole or not at all.
import { count } from "../../base/text.ts";
import type { Delivered } from "../retrieval/stored.ts";
import { fingerprint } from "../../base/store/session.ts";

export interface Item {
  /** Tells it from every other item, and from itself once its words have changed. */
  key: string;
  text: string;
  rule?: Pick<Delivered, "id" | "uid">;
}

export interface Section {
  heading: string;
  items: Item[];
}

export interface Composed {
  /** Empty when there is nothing to say. */
  text: string;
  given: Item[];
  /** The floor's items that did not fit, of which the text tells. */
  left: Item[];
}

/** Room for the line that says how much of the floor is left out. */
const RESERVE = 150;

/** What the other sections may take when the floor is too long for one text anyway. */
const SHARE = 1 / 3;

/** The items that fit into `limit` characters, in order. A key that is in `taken` is passed over. */
function fill(sections: readonly Section[], limit: number, taken: ReadonlySet<string>): Composed {
  const keys = new Set(taken);
  const filled: Composed = { text: "", given: [], left: [] };
  for (const { heading, items } of sections) {
    let lead = `\n\n${heading}`;
    for (const item of items) {
      if (keys.has(item.key)) continue;
      keys.add(item.key);
      const more = `${lead}\n${item.text}`;
      if (filled.text.length + more.length > limit) filled.left.push(item);
      else {
        filled.text += more;
        filled.given.push(item);
        lead = "";
      }
    }
  }
  return filled;
}

/** The floor, then the sections in order, without what has been `seen`. `kind` is what the floor holds. */
export function compose(
  floor: Section | null,
  sections: readonly Section[],
  seen: ReadonlySet<string>,
  limit: number,
  kind = "always-on rule",
): Composed {
  const floors = floor ? [floor] : [];
  let first = fill(floors, limit, seen);
  const overflows = first.left.length > 0;
  const taken = new Set([...seen, ...floor?.items.map(({ key }) => key) ?? []]);
  const rest = fill(sections, overflows ? limit * SHARE : limit - first.text.length, taken);
  if (overflows) first = fill(floors, limit - rest.text.length - RESERVE, seen);
  const note = overflows
    ? `\n${count(first.left.length, `more ${kind}`)} did not fit. \`trimwrit rule constraints\` prints all.`
    : "";
  return {
    text: (first.text + note + rest.text).trimStart(),
    given: [...first.given, ...rest.given],
    left: first.left,
  };
}

const PROVISIONAL = "(provisional: proposed by an agent, not approved by the user) ";

/** Further lines are indented, so that none can pass for an item or a heading of ours. */
function bullet(text: string): string {
  return `- ${text.replace(/\n(?=.)/g, "\n  ")}`;
}

export function ruleItem({ id, uid, text, provisional }: Delivered): Item {
  const words = `${provisional ? PROVISIONAL : ""}${text}`;
  return { key: fingerprint(`${uid} ${words}`), text: bullet(`[${id}] ${words}`), rule: { id, uid } };
}

export function ruleSection(heading: string, rules: readonly Delivered[]): Section {
  return { heading, items: rules.map(ruleItem) };
}

export function fittingSection(rules: readonly Delivered[]): Section {
  return ruleSection("Rules that fit this request. Follow those that apply:", rules);
}

/** Names the rules without giving them, so none counts as shown. One that the model has had whole is left out. */
export function nearSection(rules: readonly Delivered[], seen: ReadonlySet<string>): Section {
  const notes = rules.filter((rule) => !seen.has(ruleItem(rule).key))
    .map(({ id, uid, when }) => ({ id: uid, text: `[${id}] ${when}` }));
  return noteSection("If this applies, read it with `trimwrit rule constraints ID`:", notes);
}

export function noteSection(heading: string, notes: readonly { id: string; text: string }[]): Section {
  return { heading, items: notes.map(({ id, text }) => ({ key: fingerprint(`${id} ${text}`), text: bullet(text) })) };
}

/** For a text that has its own layout. */
export function textSection(heading: string, text: string | null): Section {
  return { heading, items: text ? [{ key: fingerprint(text), text }] : [] };
}
