import { dollars, rounded } from "../../core/base/numbers.ts";
import { count } from "../../core/base/text.ts";
import { MOST_REQUESTS_TO_EARN_BACK, type Range } from "../../core/measure/shared/estimate.ts";
import type { Price } from "../../core/measure/trim/price.ts";
import type { PriceJson } from "../json_measuring.ts";
import { host } from "../../core/host/registry.ts";
import { spendingUnit } from "../../core/host/runner.ts";

/** An estimate has two digits that mean anything. */
function about(value: number): string {
  return Number(Math.ceil(value).toPrecision(2)).toLocaleString("en-US");
}

function span({ low, high }: Range, show: (value: number) => string = about): string {
  return show(low) === show(high) ? show(low) : `${show(low)} to ${show(high)}`;
}

export function priceText({ units, runs, usd, seconds, tokens, requests, isWorthIt, priceFrom }: Price): string {
  const [unit, length] = seconds.low >= 7200 ? ["hours", 3600] : ["minutes", 60];
  const time = `${span(seconds, (value) => about(value / length))} ${unit}`.replace(/^1 minutes/, "1 minute");
  if (spendingUnit() === "tokens") {
    return `Measuring ${count(units, "unit")} takes about ${
      span(runs)
    } runs and ${time}. ${host.title} reports no prices.\n` +
      `It may save up to ${count(tokens, "token")} a request.`;
  }
  const earning = requests ? `, which earns that back in ${span(requests)} requests` : "";
  return [
    `Measuring ${count(units, "unit")} takes about ${span(runs)} runs, ${span(usd, dollars)} and ${time}` +
    ` (${priceFrom === "defaults" ? "at assumed prices" : "at the prices of your stored runs"}).`,
    `It may save up to ${count(tokens, "token")} a request${earning}.`,
    ...isWorthIt
      ? []
      : [`That is likely over ${about(MOST_REQUESTS_TO_EARN_BACK)} requests: it may never pay for itself.`],
  ].join("\n");
}

export function priceJson(price: Price | null): PriceJson | null {
  if (!price || spendingUnit() === "tokens") return null;
  const { units, runs, seconds, tokens, requests, isWorthIt, priceFrom } = price;
  const usd = { low: rounded(price.usd.low, 2), high: rounded(price.usd.high, 2) };
  return { units, runs, usd, seconds, tokens, requests, worth_it: isWorthIt, prices: priceFrom };
}
