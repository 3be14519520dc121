import { count, h, percent, set, svg } from "./dom.js";

export const ARMS = ["with", "without"];

/** `9/12`, or a mean score where nothing was counted. */
export function score({ passes, measured, rate }) {
  return measured ? `${passes}/${measured}` : rate === null ? "?" : percent(rate);
}

/** The two pass rates on one scale from 0 to 100%. An arm with no measured run is a dashed hole, never a zero. */
export function rates(result) {
  const arms = ARMS.map((arm, row) => {
    const { rate, interval } = result[arm];
    const y = 9 + row * 10;
    const line = (kind, from, to) => svg("line", { class: kind, x1: percent(from), x2: percent(to), y1: y, y2: y });
    if (rate === null) return line("hole", 0, 1);
    const dot = svg("circle", { cx: percent(rate), cy: y, r: 3.2 });
    return svg("g", { class: arm }, interval && line("interval", ...interval), dot);
  });
  const grid = ["0", "50%", "100%"].map((x) => svg("line", { class: "grid", x1: x, x2: x, y1: 0, y2: "100%" }));
  return svg("svg", { class: "rates", "aria-hidden": true }, grid, arms);
}

export const legend = () => ARMS.map((arm) => h(`span.key.${arm}`, arm));

/**
 * Each day's pass rates. A line breaks where its arm has no measured run, and a cross marks the day.
 * The dots of `with` lie on the larger rings of `without`, so equal rates show both.
 */
export function timeline(days) {
  const [first, last] = [days[0].date, days.at(-1).date];
  const span = Date.parse(last) - Date.parse(first);
  const x = ({ date }) => span ? 40 + 272 * (Date.parse(date) - Date.parse(first)) / span : 176;
  const y = (rate) => 96 - 88 * rate;
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  const axis = [0, 0.5, 1].map((rate) => [
    svg("path", { class: "grid", d: `M36 ${y(rate)}H320` }),
    label(30, y(rate) + 3, "end", percent(rate)),
  ]);
  const lines = ARMS.map((arm, row) => {
    const has = (day) => day && day[arm].rate !== null;
    const d = days.map((day, at) => has(day) ? `${has(days[at - 1]) ? "L" : "M"}${x(day)} ${y(day[arm].rate)}` : "");
    const marks = days.map((day) => {
      const title = svg("title", {}, `${day.date} ${arm}: ${has(day) ? score(day[arm]) : "unmeasured"}`);
      return has(day)
        ? svg("circle", { cx: x(day), cy: y(day[arm].rate), r: row ? 4.4 : 2.4 }, title)
        : svg("path", { class: "cross", d: `M${x(day) - 2.5} ${103 + row * 7}l5 5m0-5l-5 5` }, title);
    });
    return svg("g", { class: arm }, svg("path", { class: "line", d: d.join("") }), marks);
  }).reverse();
  const dates = span ? [label(36, 128, "start", first), label(320, 128, "end", last)] : label(176, 128, "middle", last);
  const chart = svg("svg", { viewBox: "0 0 320 132", role: "img" }, axis, lines, dates);
  set(chart, { "aria-label": `Pass rates on ${count(days.length, "day")}, from ${first} to ${last}` });
  return h("figure", chart, h("figcaption", legend(), h("span", "\xd7 no measured run")));
}

/** A bar that shares its width among `[class, amount]` parts. */
export function bar(parts) {
  const shares = parts.filter(([, amount]) => amount).map(([kind, amount]) => {
    const share = h(`span.${kind}`);
    share.style.flexGrow = amount;
    return share;
  });
  return h("span.bar", shares);
}
