import { detail, overview } from "./detail.js";
import { badge, count, data, fill, h, isInForce, items, ofKind, set } from "./dom.js";
import { headline, savings } from "./savings.js";
import { graph, hasRuns, ruleTable, VERDICTS } from "./views.js";

const state = {
  view: "Savings",
  order: hasRuns ? "Verdict" : "Tokens",
  isReversed: false,
  verdict: "",
  opened: new Set(),
  opener: null,
};
const hasVerdict = (item) => !state.verdict || (isInForce(item) && item.verdict === state.verdict);
const VIEWS = {
  Savings: (matches) => savings(matches, state.opened),
  Rules: (matches) => ruleTable(matches, hasVerdict, state),
  Graph: (matches) => graph(matches, hasVerdict),
};
const search = set(h("input"), { type: "search", placeholder: "Search  /", "aria-label": "Search" });
const clear = set(h("button.tab", "Clear"), { "data-clear": "" });
const [tally, filters] = [set(h("span.muted"), { role: "status" }), h(".filters")];
const [list, side] = [h("main"), set(h("aside"), { tabindex: -1 })];
const tabs = Object.keys(VIEWS).map((view) => set(h("button.tab", view), { "data-view": view }));
const top = h(
  "",
  h("header", h("h1", data.name), h("span.muted", `trimwrit, ${data.date}`)),
  data.unread > 0 && h("p.harmful", `Left out as unreadable: ${count(data.unread, "item")}. trimwrit viz names them.`),
  headline(),
  h("nav", tabs, search, clear, tally, filters),
);
/** Here a detail covers the list. The style sheet has the same width. */
const narrow = matchMedia("(width < 1050px)");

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

function verdictFilters(found) {
  const groups = Map.groupBy(ofKind("rule", found).filter(isInForce), ({ verdict }) => verdict);
  return VERDICTS.filter((verdict) => groups.has(verdict) || verdict === state.verdict).map((verdict) =>
    set(h("button.tab", badge(verdict), h("b", groups.get(verdict)?.length ?? 0)), { "data-verdict": verdict })
  );
}

function nothing(isNarrowed) {
  if (isNarrowed) return h("p.empty", `Nothing under ${state.view} matches.`);
  if (data.nodes.length === 0) return welcome();
  return h("p.empty", state.view === "Savings" ? "Nothing is known that can go or move." : "There is no rule yet.");
}

function draw() {
  const terms = search.value.toLowerCase().match(/\S+/g) ?? [];
  const { view, found, noun } = VIEWS[state.view]((item) => terms.every((term) => item.words.includes(term)));
  const isNarrowed = terms.length > 0 || state.verdict !== "";
  clear.hidden = !isNarrowed;
  tally.textContent = terms.length > 0 ? count(found.length, noun) : "";
  filters.replaceChildren(...hasRuns && state.view !== "Savings" ? verdictFilters(found) : []);
  list.replaceChildren();
  fill(list, view.length > 0 ? view : nothing(isNarrowed));
  // The list is one tab stop, and the arrows move within it.
  list.querySelectorAll("[data-item]").forEach((button, at) => button.tabIndex = at ? -1 : 0);
  for (const key of ["view", "verdict"]) {
    for (const tab of document.querySelectorAll(`[data-${key}]`)) tab.ariaPressed = tab.dataset[key] === state[key];
  }
}

/** What a detail covers takes no key and no focus. */
function cover() {
  return top.inert = list.inert = narrow.matches && side.classList.contains("open");
}

function show(item) {
  const hadFocus = side.contains(document.activeElement);
  side.replaceChildren();
  fill(side, item ? detail(item) : overview()).classList.toggle("open", !!item);
  side.scrollTop = 0;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.querySelector(`[data-item="${item?.place}"]`)?.setAttribute("aria-current", true);
  if (cover() || hadFocus) (!item && state.opener?.isConnected ? state.opener : side).focus();
}

/** A detail that covers the list is one step in the browser's history, so that Back closes it. */
function openDetail(place) {
  if (narrow.matches) history[history.state ? "replaceState" : "pushState"]({ place }, "");
  show(items[place]);
}

function closeDetail() {
  if (history.state) history.back();
  show();
}

function clearSearch() {
  search.value = state.verdict = "";
  draw();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { item, close, view, order, verdict, more } = button.dataset;
  if (item && list.contains(button)) state.opener = button;
  if (item) return openDetail(item);
  if (close === "") return closeDetail();
  if (button === clear) {
    clearSearch();
    return search.focus();
  }
  const rowsBefore = [...list.querySelectorAll("button")].indexOf(button);
  if (more) state.opened.add(more);
  if (verdict) state.verdict = state.verdict === verdict ? "" : verdict;
  if (view === "Savings") state.verdict = "";
  if (order) Object.assign(state, { order, isReversed: order === state.order && !state.isReversed });
  state.view = view ?? state.view;
  draw();
  // Drawing replaced the button, so the focus goes to what stands in its place.
  (list.querySelectorAll("button")[rowsBefore] ?? filters.querySelector(`[data-verdict="${verdict}"]`))?.focus();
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
  else if (side.classList.contains("open")) closeDetail();
  else clearSearch();
  event.preventDefault();
});
search.addEventListener("input", draw);
narrow.addEventListener("change", cover);
addEventListener("popstate", () => show(items[history.state?.place]));

document.title = `${data.name}: trimwrit`;
fill(document.body, top, h(".columns", list, side));
draw();
show(items[history.state?.place]);
