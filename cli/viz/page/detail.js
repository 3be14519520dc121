import { ARMS, bar, rates, score, timeline } from "./charts.js";
import { badge, data, h, isAlwaysOn, number, ofKind, opener, percent, placeOf, set } from "./dom.js";
import { costs } from "./savings.js";
import { chip } from "./views.js";

const MEANINGS = {
  keep: "It passes more often with the rule.",
  harmful: "It passes less often with the rule. Reword it, or remove it with trimwrit rule retire.",
  inert: "It passed without the rule.",
  "inert-fail": "It fails either way. Reword the rule, or mend the case.",
  undecided: "The runs so far do not decide it.",
  unmeasured: "It has not been run both with and without the rule, which is neither a pass nor a failure.",
};

const section = (title, ...children) => h("section", h("h3", title), children);
const facts = (pairs) => h("dl", pairs.map(([name, value]) => value && [h("dt", name), h("dd", value)]));

function armText(arm) {
  const range = arm.interval && `95% interval ${arm.interval.map(percent).join(" to ")}`;
  const lost = arm.unmeasured && `${arm.unmeasured} unmeasured`;
  return [arm.rate === null ? "no measured run" : score(arm), range, lost].filter(Boolean).join(", ");
}

function evidence(result) {
  const wasRun = result.days.length > 0 || ARMS.some((arm) => result[arm].rate !== null);
  const arms = ARMS.map((arm) => [h(`span.key.${arm}`, arm), armText(result[arm])]);
  return [
    section(
      badge(result.verdict),
      h("p", MEANINGS[result.verdict]),
      wasRun && [rates(result), facts([...arms, ["measured", result.date], ["model", result.model]])],
      result.caveats.map((caveat) => h("p.muted", caveat)),
    ),
    result.days.length > 0 && section("History", timeline(result.days)),
  ];
}

function reasons({ kind, ground, why, remedy }) {
  const title = { deletion: "Can go", kept: "Stays", finding: "To settle" }[kind] ?? "Can change";
  return section(`${title}: ${ground}`, h("p", why), h("p.muted", remedy));
}

export function detail(item) {
  const { kind, name = item.id, text, tokens, from, to } = item;
  const advice = item.ground ? item : item.advice;
  const when = item.ground ? "saved when the file loads" : isAlwaysOn(item) ? "on every request" : "when it is shown";
  const cost = tokens > 0 && `about ${number(tokens)} ${when}`;
  const plain = ["status", "delivery", "origin", "scope", "tag", "incident", "consequence"];
  const sources = new Set([...from.flatMap((source) => source.from), ...from]);
  return [
    h("header", h("h2", `${kind} `, h("code", name)), set(h("button.tab", "Close"), { "data-close": "" })),
    item.file && h("p.place", h("code", placeOf(item))),
    advice && reasons(advice),
    text && h("blockquote", text),
    facts([
      ...plain.map((key) => [key, item[key]]),
      ["tokens", cost],
      ["said", item.at?.slice(0, 10)],
      ["graders", item.graders?.join(", ")],
    ]),
    item.result && item.verdict !== "orphan" && evidence(item.result),
    item.actions && [section("What it did", facts(item.actions)), section("Why", facts(item.reasons))],
    sources.size > 0 && section("Comes from", [...sources].map(chip)),
    to.length > 0 && section(item.ground ? "Rule" : "Leads to", to.map(chip)),
  ];
}

export function overview() {
  const gates = ofKind("gate");
  const gateRow = (gate) =>
    opener(
      gate,
      ".gate",
      h("span.words", gate.name),
      bar([["here", gate.here], ["away", gate.refused - gate.here], ["rest", gates[0].refused - gate.refused]]),
      h("span.end", number(gate.refused)),
    );
  const here = gates.reduce((sum, gate) => sum + gate.here, 0);
  return [
    data.costs.length > 0 && section("Tokens by file and section", costs()),
    data.days.length > 0 && section("Pass rate by day, all cases", timeline(data.days)),
    gates.length > 0 && section(
      "Refusals per gate, on this machine",
      gates.map(gateRow),
      h("p.muted", `Each bar starts with this project's, ${number(here)} in all.`),
    ),
  ];
}
