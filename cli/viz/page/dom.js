export const data = JSON.parse(document.getElementById("data").textContent);

/** The nodes, the gates and the advice, each with its place, its neighbours and the words that its row shows. */
export const items = [...data.nodes, ...data.gates, ...data.advice].map((item, place) => {
  const words = [item.name, item.text ?? item.incident, item.file, item.ground, item.why, item.remedy];
  return { ...item, place, from: [], to: [], verdict: item.result?.verdict, words: words.join(" ").toLowerCase() };
});
for (const [from, to] of data.links) {
  items[from].to.push(items[to]);
  items[to].from.push(items[from]);
}

export const ofKind = (kind, list = items) => list.filter((item) => item.kind === kind);
const reviewed = new Map([...ofKind("deletion"), ...ofKind("kept")].map((advice) => [advice.id, advice]));
for (const rule of ofKind("rule")) {
  const advice = reviewed.get(rule.name);
  if (advice?.file !== rule.file) continue;
  rule.advice = advice;
  advice.to.push(rule);
  if (advice.ground === "orphan") rule.verdict = "orphan";
}

export const isSaving = ({ kind }) => ["deletion", "fix", "suggestion"].includes(kind);
export const placeOf = ({ file, line, end }) => file && file + (line ? `:${line}` : "") + (end > line ? `-${end}` : "");
export const number = (value) => value.toLocaleString("en");
export const percent = (rate) => `${Math.round(rate * 100)}%`;
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const isInForce = ({ status }) => status === "live" || status === "pinned";
const laterFiles = new Set(data.costs.filter(({ always }) => !always).map(({ name }) => name));
export const isAlwaysOn = (rule) => isInForce(rule) && rule.delivery === "always" && !laterFiles.has(rule.file);

/** Adds children. A string becomes a text node, never markup. */
export function fill(element, ...children) {
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

/** `h("p.muted", "text")` */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.className = classes.join(" ");
  return fill(element, children);
}

export function set(element, attributes) {
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  return element;
}

export function svg(tag, attributes, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** A button that opens an item's detail. */
export const opener = (item, classes, ...children) => set(h(`button${classes}`, children), { "data-item": item.place });

export const badge = (verdict) => h(`span.verdict.${verdict}`, verdict);
