import { bar } from "./charts.js";
import { count, data, h, isSaving, items, number, ofKind, opener, percent, placeOf, set } from "./dom.js";

const MOST_AT_FIRST = 8;

/** The tokens of every request, the part of them that can go, and what to run. */
export function headline() {
  const { tokens: { before, after }, hosts, next, name } = data;
  const saved = before - after;
  return h(
    ".summary",
    h(
      "p.total",
      h("strong", `About ${count(before, "token")}`),
      " on every request. ",
      saved > 0 && h("strong.inert", `${number(saved)} can go or move (${percent(saved / before)}).`),
    ),
    before > 0 && bar([["away", after], ["inert", Math.max(saved, 0)]]),
    hosts.length > 0 && h("p.muted", `${hosts.join(". ")}. The savings are those of the first.`),
    next && h("p.next", h("span", `Next, in ${name}:`), h("code", next.command), h("span.muted", next.purpose)),
  );
}

function adviceRow(item) {
  const { ground, why, remedy, tokens } = item;
  return opener(
    item,
    ".advice",
    h(isSaving(item) ? "b.inert" : ground === "harmful" ? "b.harmful" : "b", ground),
    h("code", placeOf(item)),
    h("span.end", isSaving(item) && number(tokens)),
    item.text && h("span.words", item.text),
    h("span.words.muted", `${why} ${remedy}`),
  );
}

/** What can go, and what is the owner's to settle. `opened` holds the titles of the groups that are shown whole. */
export function savings(matches, opened) {
  const needsRewording = ({ ground }) => ground === "harmful" || ground === "inert-fail";
  const groups = [
    ["Can go or move", items.filter(isSaving).sort((a, b) => b.tokens - a.tokens)],
    ["For you to settle", [...ofKind("kept").filter(needsRewording), ...ofKind("finding")]],
    ["Stays for now", ofKind("kept").filter((item) => !needsRewording(item))],
  ].map(([title, all]) => [title, all.filter(matches)]).filter(([, found]) => found.length > 0);
  const view = groups.map(([title, found]) => {
    const shown = opened.has(title) ? found : found.slice(0, MOST_AT_FIRST);
    const more = found.length - shown.length;
    return h(
      ".group",
      h("header.head", h("h2", `${title} (${found.length})`), isSaving(found[0]) && h("span", "Tokens")),
      shown.map(adviceRow),
      more > 0 && set(h("button.tab", `Show ${more} more`), { "data-more": title }),
    );
  });
  return { view, found: groups.flatMap(([, found]) => found), noun: "item" };
}

/** A change that spans sections is shared among them by its lines. One that holds a whole section takes all of it. */
function savedIn(section, changes) {
  return changes.reduce((saved, { line, end, tokens }) => {
    if (line <= section.line && section.end <= end) return saved + section.tokens;
    const shared = Math.min(end, section.end) - Math.max(line, section.line) + 1;
    return shared > 0 ? saved + tokens * shared / (end - line + 1) : saved;
  }, 0);
}

/** A bar for each file and section, on one scale for each file. The part that can go is marked. */
export function costs() {
  const byFile = Map.groupBy(items.filter(isSaving), ({ file }) => file);
  return data.costs.map(({ name, always, tokens, parts }, at) => {
    const largest = parts.toSorted((a, b) => b.tokens - a.tokens);
    const rows = largest.map((part) => {
      const going = Math.min(part.tokens, savedIn(part, byFile.get(name) ?? []));
      const shares = bar([["away", part.tokens - going], ["inert", going], ["rest", largest[0].tokens - part.tokens]]);
      const label = h("span.words", part.line && h("code.muted", `:${part.line} `), part.name);
      return set(h(".gate", label, shares, h("span.end", number(part.tokens))), { title: part.name });
    });
    const title = h(
      "summary",
      h("span.end", number(tokens)),
      h("code", name),
      !always && h("small", " not on every request"),
    );
    return Object.assign(h("details", title, rows), { open: at === 0 });
  });
}
