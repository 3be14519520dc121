import { bar } from "./charts.js";
import { detail, overview } from "./detail.js";
import { badge, count, data, fill, h, isAlwaysOn, isInForce, items, number, ofKind, set } from "./dom.js";
import { graph, ruleTable, VERDICTS } from "./views.js";

const rules = ofKind("rule");
const state = { view: rules.length ? "Rules" : "Graph", order: "Verdict", verdict: "", opener: null };
const search = set(h("input"), { type: "search", placeholder: "Search  /", "aria-label": "Search" });
const [list, side] = [h("main"), set(h("aside"), { tabindex: -1 })];
const tokensOf = (some) => some.filter(isAlwaysOn).reduce((sum, rule) => sum + rule.tokens, 0);

function summary() {
  const groups = VERDICTS.map((
    verdict,
  ) => [verdict, rules.filter((r) => isInForce(r) && r.result.verdict === verdict)]);
  const filter = ([verdict, { length }]) =>
    length > 0 && set(h("button.tab", badge(verdict), h("b", length)), { "data-verdict": verdict });
  const sizes = ["correction", "case"].map((kind) => count(ofKind(kind).length, kind));
  return h(
    ".summary",
    h(
      "p",
      h("strong", count(rules.filter(isInForce).length, "rule")),
      " in force, about ",
      h("strong", `${number(tokensOf(rules))} tokens`),
      " in every request",
      h("span.muted", sizes.join(", ")),
    ),
    set(bar(groups.map(([verdict, some]) => [verdict, tokensOf(some)])), { title: "Those tokens, by verdict" }),
    h(
      "nav",
      ["Rules", "Graph"].map((view) => set(h("button.tab", view), { "data-view": view })),
      search,
      groups.map(filter),
    ),
  );
}

function welcome() {
  const steps = [
    ['trimwrit log "WHAT YOU SAID" --tag TAG', "Record a correction that you gave Claude."],
    ["trimwrit mine scan", "Find corrections in your past sessions."],
    ["trimwrit demo", "See the whole life cycle, with no model call."],
  ];
  return h(
    ".empty",
    h("h2", "No corrections, cases or rules here yet"),
    h("p.muted", "A rule enters with a test, and leaves when the test passes without it."),
    steps.map(([command, purpose]) => h("p", h("code", command), purpose)),
  );
}

function draw() {
  const terms = search.value.toLowerCase().split(/\s+/);
  const matches = (item) =>
    terms.every((term) => item.words.includes(term)) &&
    (!state.verdict || (isInForce(item) && item.result.verdict === state.verdict));
  const view = state.view === "Rules" ? ruleTable(matches, state.order) : graph(matches);
  const nothing = set(h("p.empty", `Nothing under ${state.view} matches. Escape clears the search.`), {
    role: "status",
  });
  list.replaceChildren();
  fill(list, data.nodes.length ? view || nothing : welcome());
  // The list is one tab stop, and the arrows move within it.
  list.querySelectorAll("[data-item]").forEach((button, at) => button.tabIndex = at ? -1 : 0);
  for (const key of ["view", "verdict"]) {
    for (const tab of document.querySelectorAll(`[data-${key}]`)) tab.ariaPressed = tab.dataset[key] === state[key];
  }
}

function show(item) {
  const hadFocus = side.contains(document.activeElement);
  side.replaceChildren();
  fill(side, item ? detail(item) : overview()).classList.toggle("open", !!item);
  side.scrollTop = 0;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.querySelector(`[data-item="${item?.place}"]`)?.setAttribute("aria-current", true);
  if (hadFocus) (!item && state.opener?.isConnected ? state.opener : side).focus();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { item, close, view, order, verdict } = button.dataset;
  if (item && list.contains(button)) state.opener = button;
  if (item || close === "") return show(items[item]);
  if (verdict) state.verdict = state.verdict === verdict ? "" : verdict;
  state.view = view ?? state.view;
  state.order = order ?? state.order;
  draw();
  list.querySelector(`[data-order="${order}"]`)?.focus();
});

function move(step) {
  const buttons = [...list.querySelectorAll("[data-item]")];
  const at = buttons.indexOf(document.activeElement);
  const next = buttons[at < 0 ? 0 : at + step];
  if (!next) return;
  for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
  next.focus();
  if (side.classList.contains("open")) next.click();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target === search;
  if (event.ctrlKey || event.metaKey || event.altKey || (typing && key.length === 1)) return;
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
  if (key === "/") search.focus();
  else if (step && !side.contains(target)) move(step);
  else if (key !== "Escape") return;
  else if (side.classList.contains("open")) show();
  else {
    search.value = state.verdict = "";
    draw();
  }
  event.preventDefault();
});
search.addEventListener("input", draw);

document.title = `${data.name}: trimwrit`;
fill(
  document.body,
  h("header", h("h1", data.name), h("span.muted", `trimwrit, ${data.date}`)),
  data.unread > 0 && h("p.harmful", `Left out as unreadable: ${count(data.unread, "item")}. trimwrit viz names them.`),
  data.nodes.length > 0 && summary(),
  h(".columns", list, side),
);
draw();
show();
