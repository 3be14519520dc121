import { ARMS, bar, rates, score, timeline } from "./charts.js";
import { badge, data, h, isAlwaysOn, number, ofKind, opener, percent, set } from "./dom.js";
import { chip } from "./views.js";

const MEANINGS = {
  keep: "It passes more often with the rule.",
  harmful: "It passes less often with the rule.",
  inert: "It passes without the rule. trimwrit prune checks whether the rule can go.",
  "inert-fail": "It fails either way. Reword the rule, or mend the case.",
  undecided: "No verdict yet. trimwrit run --decide goes on measuring.",
  unmeasured: "An arm has no measured run, which is neither a pass nor a failure.",
};

const section = (title, ...children) => h("section", h("h3", title), children);
const facts = (pairs) => h("dl", pairs.map(([name, value]) => value && [h("dt", name), h("dd", value)]));

function armText(arm) {
  const range = arm.interval && `95% interval ${arm.interval.map(percent).join(" to ")}`;
  const lost = arm.unmeasured && `${arm.unmeasured} unmeasured`;
  return [arm.rate === null ? "no measured run" : score(arm), range, lost].filter(Boolean).join(", ");
}

function evidence(result) {
  const arms = ARMS.map((arm) => [h(`span.key.${arm}`, arm), armText(result[arm])]);
  return [
    section(
      badge(result.verdict),
      h("p", MEANINGS[result.verdict]),
      rates(result),
      facts([...arms, ["measured", result.date], ["model", result.model]]),
      result.caveats.map((caveat) => h("p.muted", caveat)),
    ),
    result.days.length > 0 && section("History", timeline(result.days)),
  ];
}

export function detail(item) {
  const { kind, name, text, tokens, from, to } = item;
  const cost = tokens > 0 && `about ${number(tokens)} ${isAlwaysOn(item) ? "in every request" : "when it is shown"}`;
  const plain = ["status", "delivery", "origin", "scope", "file", "tag", "incident", "consequence"];
  const sources = new Set([...from.flatMap((source) => source.from), ...from]);
  return [
    h("header", h("h2", `${kind} `, h("code", name)), set(h("button.tab", "Close"), { "data-close": "" })),
    text && h("blockquote", text),
    facts([
      ...plain.map((key) => [key, item[key]]),
      ["tokens", cost],
      ["said", item.at?.slice(0, 10)],
      ["graders", item.graders?.join(", ")],
    ]),
    item.result && evidence(item.result),
    item.actions && [section("What it did", facts(item.actions)), section("Why", facts(item.reasons))],
    sources.size > 0 && section("Comes from", [...sources].map(chip)),
    to.length > 0 && section("Leads to", to.map(chip)),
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
    section(
      "Pass rate by day, all cases",
      data.days.length ? timeline(data.days) : h("p.muted", "No case has been run."),
    ),
    section(
      "Refusals per gate, on this machine",
      gates.map(gateRow),
      h("p.muted", gates.length ? `Each bar starts with this project's, ${number(here)} in all.` : "None is recorded."),
    ),
  ];
}
