export const data = JSON.parse(document.getElementById("data").textContent);

/** The nodes and the gates, each with its place, its neighbours and the words that a search looks in. */
export const items = [...data.nodes, ...data.gates].map((item, place) => {
  const { name, text, tag, file, incident, consequence, status, origin, delivery, result } = item;
  const words = [name, text, tag, file, incident, consequence, status, origin, delivery, result?.verdict];
  return { ...item, place, from: [], to: [], words: words.join(" ").toLowerCase() };
});
for (const [from, to] of data.links) {
  items[from].to.push(items[to]);
  items[to].from.push(items[from]);
}

export const ofKind = (kind, list = items) => list.filter((item) => item.kind === kind);
export const number = (value) => value.toLocaleString("en");
export const percent = (rate) => `${Math.round(rate * 100)}%`;
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const isInForce = ({ status }) => status === "live" || status === "pinned";
export const isAlwaysOn = (rule) => isInForce(rule) && rule.delivery === "always";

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
