import { ARMS, legend, rates, score } from "./charts.js";
import { badge, h, isAlwaysOn, isInForce, items, number, ofKind, opener, placeOf, set, svg } from "./dom.js";

export const VERDICTS = ["keep", "harmful", "inert", "orphan", "inert-fail", "undecided", "unmeasured"];

const URGENCY = ["harmful", "inert", "orphan", "inert-fail", "keep", "undecided", "unmeasured"];
const urgency = (rule) => URGENCY.indexOf(rule.verdict);
const cost = (rule) => isAlwaysOn(rule) ? rule.tokens : 0;

const ORDERS = {
  Rule: (a, b) => a.name.localeCompare(b.name),
  Place: (a, b) => (a.file ?? "").localeCompare(b.file ?? "") || a.line - b.line,
  Verdict: (a, b) => isInForce(b) - isInForce(a) || urgency(a) - urgency(b) || cost(b) - cost(a),
  Tokens: (a, b) => cost(b) - cost(a),
};

/** Without any, the columns of runs are left out. */
export const hasRuns = ofKind("rule").some(({ result }) => ARMS.some((arm) => result[arm].rate !== null));

function ruleRow(rule) {
  const { name, text, status, delivery, result, advice } = rule;
  const fate = advice && (advice.kind === "kept" ? "stays" : "can go");
  const notes = [status !== "live" && status, delivery !== "always" && delivery, fate];
  return opener(
    rule,
    isInForce(rule) ? ".row" : ".row.muted",
    h("code.id", name),
    set(h("code.place", h("bdi", placeOf({ ...rule, end: 0 }))), { title: placeOf(rule) ?? "" }),
    h("span.words", notes.map((note) => note && h("small", note)), text?.replace(/^[-*+] /, "") ?? rule.incident),
    hasRuns && [
      rates(result),
      ARMS.map((arm) => set(h(`span.end.${arm}`, score(result[arm])), { title: arm })),
      badge(rule.verdict),
    ],
    h("span.end", isAlwaysOn(rule) ? number(rule.tokens) : h("span.muted", `(${number(rule.tokens)})`)),
  );
}

export function ruleTable(matches, hasVerdict, { order, isReversed }) {
  const found = ofKind("rule").filter(matches);
  const rules = found.filter(hasVerdict).sort(ORDERS[order]);
  if (isReversed) rules.reverse();
  const sorter = (name, classes = "") => {
    const arrow = name === order && (isReversed ? " \u2191" : " \u2193");
    return set(h(`button${classes}`, name, arrow), { "data-order": name, "aria-pressed": !!arrow, title: "Sort" });
  };
  const runs = hasRuns && [h("span", "Pass rate"), legend(), sorter("Verdict")];
  const head = h(".row.head", sorter("Rule", ".id"), sorter("Place"), h("span"), runs, sorter("Tokens", ".end"));
  return { view: rules.length > 0 ? [h(hasRuns ? ".runs" : "", head, rules.map(ruleRow))] : [], found, noun: "rule" };
}

const KINDS = ["correction", "case", "rule"];
const ROW_HEIGHT = 30;

/** The sets of nodes that are linked to each other. Each is drawn alone, so the graph grows only downwards. */
function families() {
  const seen = new Set();
  return items.filter((item) => KINDS.includes(item.kind)).flatMap((item) => {
    if (seen.has(item)) return [];
    const family = new Set([item]);
    for (const member of family) {
      seen.add(member);
      for (const other of [...member.from, ...member.to]) family.add(other);
    }
    return [[...family]];
  });
}

export function chip(item) {
  const words = item.kind === "case" ? item.name : item.text ?? item.incident;
  const dot = item.verdict && set(h(`span.verdict.${item.verdict}`), { title: item.verdict });
  const classes = item.kind === "rule" && !isInForce(item) ? ".chip.muted" : ".chip";
  return opener(item, classes, dot, item.kind !== "case" && h("code", item.name), h("span.words", words));
}

function drawFamily(family) {
  const [corrections, cases, rules] = KINDS.map((kind) => ofKind(kind, family));
  // Corrections with a case come first, so that the others' lines pass under the cases.
  corrections.sort((a, b) => ofKind("case", b.to).length - ofKind("case", a.to).length);
  const columns = [corrections, cases, rules];
  const spots = new Map(columns.flatMap((list, column) => list.map((item, row) => [item, [column * 35, row + 0.5]])));
  const lines = family.flatMap((item) =>
    item.to.map((next) => {
      const [[left, y1], [x, y2]] = [spots.get(item), spots.get(next)];
      const lane = x - left > 35 ? Math.max(y1, cases.length + 0.1) : y1;
      const detour = x - left > 35 ? `C32.5 ${y1} 32.5 ${lane} 35 ${lane}H65` : "";
      return `M${left + 30} ${y1}${detour}C${x - 2.5} ${lane} ${x - 2.5} ${y2} ${x} ${y2}`;
    })
  );
  const rows = Math.max(...columns.map(({ length }) => length));
  const frame = { viewBox: `0 0 100 ${rows}`, preserveAspectRatio: "none", height: rows * ROW_HEIGHT };
  const links = svg("svg", { ...frame, "aria-hidden": true }, svg("path", { d: lines.join("") }));
  return h(".family", links, columns.map((list) => h("", list.map(chip))));
}

/** The words may be in one node of a chain, and the verdict in another. */
export function graph(matches, hasVerdict) {
  const found = families().filter((family) => family.some(matches));
  const shown = found.filter((family) => family.some(hasVerdict));
  const head = h(".family.head", ["Correction", "Case", "Rule"].map((title) => h("span", title)));
  return { view: shown.length > 0 ? [head, shown.map(drawFamily)] : [], found: found.flat(), noun: "node" };
}
