import { dollars, rounded } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { host } from "../../core/host/registry.ts";
import { spendingUnit } from "../../core/host/runner.ts";
import { MOST_REQUESTS_TO_EARN_BACK, type Range, range } from "../../core/measure/shared/estimate.ts";
import type { Price } from "../../core/measure/trim/price.ts";

/** An estimate has two digits that mean anything. */
function about(value: number): string {
  return Number(Math.ceil(value).toPrecision(2)).toLocaleString("en-US");
}

function span({ low, high }: Range, show: (value: number) => string = about): string {
  return show(low) === show(high) ? show(low) : `${show(low)} to ${show(high)}`;
}

export function priceText({ units, runs, usd, seconds, tokens, requests, worth_it, prices }: Price): string {
  const [unit, length] = seconds.low >= 7200 ? ["hours", 3600] : ["minutes", 60];
  const time = `${span(seconds, (value) => about(value / length))} ${unit}`.replace(/^1 minutes/, "1 minute");
  const takes = `Measuring ${count(units, "unit")} takes about ${span(runs)} runs`;
  const saves = `It may save up to ${count(tokens, "token")} a request`;
  if (spendingUnit() === "tokens") return `${takes} and ${time}. ${host.title} reports no prices.\n${saves}.`;
  const basis = prices === "defaults" ? "assumed prices" : "the prices of your stored runs";
  const earning = requests ? `, which earns that back in ${span(requests)} requests` : "";
  const warning = `\nThat is likely over ${about(MOST_REQUESTS_TO_EARN_BACK)} requests: it may never pay for itself.`;
  return `${takes}, ${span(usd, dollars)} and ${time} (at ${basis}).\n${saves}${earning}.${worth_it ? "" : warning}`;
}

export function inCents<Priced extends { usd: Range }>(price: Priced): Priced {
  return { ...price, usd: range((end) => rounded(price.usd[end], 2)) };
}

export function priceJson(price: Price | null): Price | null {
  return price && spendingUnit() === "dollars" ? inCents(price) : null;
}
